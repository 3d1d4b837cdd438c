"""The 52-card deck, and the symmetry of its suits.

A card is `4 * rank + suit`, with ranks from 0 (deuce) to 12 (ace). A *card set* is an integer with
one 16-bit lane for each suit and one bit in the lane for each rank.
"""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

RANKS = 13
SUITS = 4
CARDS = RANKS * SUITS
LANE = 16
ALL_RANKS = (1 << RANKS) - 1

CARD_BIT = np.array([1 << (LANE * (card % SUITS) + card // SUITS) for card in range(CARDS)])


def card_set(cards: Iterable[int]) -> int:
    return sum(int(CARD_BIT[card]) for card in cards)


def ranks_by_suit(cards: Iterable[int]) -> tuple[int, ...]:
    """For each suit, the mask of the ranks among `cards`."""
    lanes = card_set(cards)
    return tuple(lanes >> (LANE * suit) & ALL_RANKS for suit in range(SUITS))


@cache
def combinations(items: int, size: int) -> NDArray[np.uint8]:
    """[subset, position]: each subset of `range(items)`, ascending, in colexicographic order."""
    if size == 0:
        return np.zeros((1, 0), np.uint8)
    smaller = combinations(items, size - 1)
    lengths = [np.count_nonzero((smaller < last).all(axis=1)) for last in range(items)]
    heads = np.concatenate([smaller[:length] for length in lengths])
    return np.column_stack([heads, np.repeat(np.arange(items, dtype=np.uint8), lengths)])


def distinct_deals(
    size: int, suit_roles: Sequence[object]
) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """One of each class of `size` cards, when suits with equal roles can be swapped.

    Returns the cards [class, position] and how many deals each class stands for.
    """
    deals = combinations(CARDS, size)
    lanes = sum(CARD_BIT.take(column) for column in deals.T)
    ranks = np.asarray(lanes, "<i8").view("<u2").reshape(-1, SUITS).T
    canonical = np.ones(len(deals), bool)
    swaps, idle_swaps = 1, np.ones(len(deals), np.uint8)
    for suit in range(SUITS):
        twins = [other for other in range(suit) if suit_roles[other] == suit_roles[suit]]
        equal_twins = np.ones(len(deals), np.uint8)
        for twin in twins:
            canonical &= ranks[twin] >= ranks[suit]
            equal_twins += ranks[twin] == ranks[suit]
        swaps *= len(twins) + 1
        idle_swaps *= equal_twins
    chosen = np.flatnonzero(canonical)
    return deals.take(chosen, axis=0), np.uint8(swaps) // idle_swaps.take(chosen)


def multisets(kinds: int, size: int) -> NDArray[np.int64]:
    """[multiset, position]: each choice of `size` kinds with repeats, in colexicographic order."""
    return combinations(kinds + size - 1, size) - np.arange(size)


@cache
def multiset_counts(kinds: int, size: int) -> NDArray[np.int64]:
    """[multiset, kind]: how many of that kind each of `multisets` has."""
    counts: NDArray[np.int64] = (multisets(kinds, size)[..., None] == np.arange(kinds)).sum(axis=1)
    return counts
