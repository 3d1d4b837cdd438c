"""Questions that a game answers about its rules: `advise` and `evaluate`."""
