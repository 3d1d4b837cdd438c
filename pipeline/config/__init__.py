"""Configs: found by path or bundled name, read forgivingly, validated strictly."""
