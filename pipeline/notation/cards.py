"""Cards: `AsTd`, `as, 10D` and `A♠ T♦` are all the same two."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

from pydantic import PlainValidator

from pipeline.errors import InputError

RANK_LETTERS = "23456789TJQKA"
SUIT_LETTERS = "shdc"
CARD_NAMES = [rank + suit for rank in RANK_LETTERS for suit in SUIT_LETTERS]

# Suit signs, and the selectors that phones put after them.
_SIGNS = str.maketrans("♠♥♦♣♤♡♢♧", 2 * SUIT_LETTERS, "\ufe0e\ufe0f")
_SEPARATORS = re.compile(r"""[\s,;/|\-\[\](){}'"\u200b\ufeff]+""")
_CARDS = {name.lower(): card for card, name in enumerate(CARD_NAMES)}


def parse_cards(typed: object) -> tuple[int, ...]:
    if isinstance(typed, list | tuple):
        typed = " ".join(map(str, typed))
    text = unicodedata.normalize("NFKC", str(typed)).translate(_SIGNS)
    cards: list[int] = []
    for word in _SEPARATORS.split(text):
        for token in re.findall(r"10.?|..?", word):
            card = _CARDS.get(token.lower().replace("10", "t"))
            if card is None:
                unknown = word if len(word) <= 3 else token
                raise InputError(
                    f"{unknown!r} is not a card; write a rank and a suit, as in As or 10d"
                )
            if card in cards:
                raise InputError(f"{CARD_NAMES[card]} is given twice")
            cards.append(card)
    return tuple(cards)


Cards = Annotated[tuple[int, ...], PlainValidator(parse_cards)]


def require_distinct(options: Mapping[str, Sequence[int]]) -> None:
    holder: dict[int, str] = {}
    for option, cards in options.items():
        for card in cards:
            if holder.setdefault(card, option) != option:
                raise InputError(f"{CARD_NAMES[card]} is in both {holder[card]} and {option}")


def cards_text(cards: Iterable[int]) -> str:
    return " ".join(CARD_NAMES[card] for card in cards)
