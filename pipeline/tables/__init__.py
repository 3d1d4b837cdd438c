"""Reading what is published: SQL, the tables that span runs, and how two runs differ."""
