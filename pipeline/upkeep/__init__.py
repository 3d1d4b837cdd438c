"""Keeping stored results trustworthy: `verify`, `gc` and the nightly's list."""
