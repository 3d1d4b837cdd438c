"""A run: from its plan, through its shards, to published tables."""
