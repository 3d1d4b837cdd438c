"""Keys and words, in any case and with any separator."""

import re


def plain_word(text: str) -> str:
    """`Full House` and `full-house` are both `full_house`."""
    return re.sub(r"[\s_-]+", "_", text.strip().lower())
