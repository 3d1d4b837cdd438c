"""`odds`: exact chances for one hand, at once and with no store."""
