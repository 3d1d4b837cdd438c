"""Starting hands and seen dealer cards, up to swapping suits."""

from functools import cache
from typing import NamedTuple

from kernels.deck import RANKS, SUITS
from pipeline.notation.cards import CARD_NAMES, RANK_LETTERS


class Hand(NamedTuple):
    cards: tuple[int, int]  # the higher first, in the lowest suits, as the kernel likes them
    copies: int


class Start(NamedTuple):
    """What the player knows at the first decision."""

    seen: int | None
    copies: int  # of the hand and the seen card together

    @property
    def dealer_card(self) -> str | None:
        return None if self.seen is None else CARD_NAMES[self.seen]


@cache
def hands() -> dict[str, Hand]:
    """The 169, from AA down to 22."""
    found = {}
    for high in reversed(range(RANKS)):
        found[2 * RANK_LETTERS[high]] = Hand((SUITS * high, SUITS * high + 1), 6)
        for low in reversed(range(high)):
            ranks = RANK_LETTERS[high] + RANK_LETTERS[low]
            found[ranks + "s"] = Hand((SUITS * high, SUITS * low), 4)
            found[ranks + "o"] = Hand((SUITS * high, SUITS * low + 1), 12)
    return found


def starts(hand: Hand, dealer_seen: bool) -> list[Start]:
    if not dealer_seen:
        return [Start(None, hand.copies)]
    first, second = hand.cards
    if first % SUITS == second % SUITS:
        suits = {0: 1, 1: 3}
    elif first // SUITS == second // SUITS:
        suits = {0: 2, 2: 2}
    else:
        suits = {0: 1, 1: 1, 2: 2}
    return [
        Start(card, hand.copies * copies)
        for rank in reversed(range(RANKS))
        for suit, copies in suits.items()
        if (card := SUITS * rank + suit) not in hand.cards
    ]


def shared_suit(hand: Hand, seen: int | None) -> str | None:
    """Which of the player's cards have the seen card's suit."""
    if seen is None:
        return None
    high, low = (card % SUITS == seen % SUITS for card in hand.cards)
    if high == low:
        return "both" if high else "neither"
    is_pair = hand.cards[0] // SUITS == hand.cards[1] // SUITS
    return "one" if is_pair else "high" if high else "low"
