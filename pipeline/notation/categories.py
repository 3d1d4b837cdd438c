"""The names of poker hands."""

from pipeline.notation.words import plain_word

CATEGORY_NAMES = [
    "high_card",
    "pair",
    "two_pair",
    "three_of_a_kind",
    "straight",
    "flush",
    "full_house",
    "four_of_a_kind",
    "straight_flush",
    "royal_flush",
]

_ALIASES = {
    "one_pair": "pair",
    "two_pairs": "two_pair",
    "2_pair": "two_pair",
    "trips": "three_of_a_kind",
    "set": "three_of_a_kind",
    "3_of_a_kind": "three_of_a_kind",
    "boat": "full_house",
    "quads": "four_of_a_kind",
    "4_of_a_kind": "four_of_a_kind",
    "royal": "royal_flush",
} | {name.replace("_", ""): name for name in CATEGORY_NAMES}


def category_name(typed: str) -> str:
    word = plain_word(typed)
    return _ALIASES.get(word, word)
