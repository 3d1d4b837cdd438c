"""Keeping stored results trustworthy: `verify`, `diff`, `gc` and the nightly's list and record."""
