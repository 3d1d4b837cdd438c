"""Configs, plans, the result store, assembly and queries."""
