"""Cards, hands and odds, as people write them."""
