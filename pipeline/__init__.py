"""Configs, games, the result store, runs, queries and reports."""
