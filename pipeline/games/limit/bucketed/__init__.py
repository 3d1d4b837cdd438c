"""Hold'em in card buckets: build them, learn a strategy, then measure it in the real game."""
