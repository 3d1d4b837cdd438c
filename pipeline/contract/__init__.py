"""What a game must give, and what it builds that from."""
