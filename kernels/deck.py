"""The 52-card deck, and the symmetry of its suits.

A card is `4 * rank + suit`, with ranks from 0 (deuce) to 12 (ace). A *card set* is an integer with
one 16-bit lane for each suit and one bit in the lane for each rank.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from math import comb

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


def suit_roles(*groups: Iterable[int]) -> tuple[int, ...]:
    """For each suit, the first suit that has the same ranks in every group of cards."""
    ranks = list(zip(*map(ranks_by_suit, groups), strict=True))
    return tuple(map(ranks.index, ranks))


@cache
def combinations(items: int, size: int) -> NDArray[np.uint8]:
    """[subset, position]: each subset of `range(items)`, ascending, in colexicographic order."""
    if size == 0:
        return np.zeros((1, 0), np.uint8)
    smaller = combinations(items, size - 1)
    lengths = [comb(last, size - 1) for last in range(items)]
    heads = np.concatenate([smaller[:length] for length in lengths])
    return np.column_stack([heads, np.repeat(np.arange(items, dtype=np.uint8), lengths)])


@lru_cache(maxsize=32)
def distinct_deals(
    size: int, roles: tuple[int, ...]
) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """One of each class of `size` cards, when suits with equal roles can be swapped.

    Returns the cards [class, position] and how many deals each class stands for.
    """
    deals = combinations(CARDS, size)
    ranks = _ranks_by_suit_of_each(size)
    canonical = np.ones(len(deals), bool)
    swaps, idle_swaps = 1, np.ones(len(deals), np.uint8)
    for suit in range(SUITS):
        twins = [other for other in range(suit) if roles[other] == roles[suit]]
        equal_twins = np.ones(len(deals), np.uint8)
        for twin in twins:
            canonical &= ranks[twin] >= ranks[suit]
            equal_twins += ranks[twin] == ranks[suit]
        swaps *= len(twins) + 1
        idle_swaps *= equal_twins
    chosen = np.flatnonzero(canonical)
    return deals.take(chosen, axis=0), np.uint8(swaps) // idle_swaps.take(chosen)


@cache
def _ranks_by_suit_of_each(size: int) -> NDArray[np.uint16]:
    """[suit, row of `combinations`]"""
    deals = combinations(CARDS, size)
    lanes = sum((CARD_BIT.take(column) for column in deals.T), np.zeros(len(deals), "<i8"))
    return np.ascontiguousarray(lanes.view("<u2").reshape(-1, SUITS).T)


def multisets(kinds: int, size: int) -> NDArray[np.int64]:
    """[multiset, position]: each choice of `size` kinds with repeats, in colexicographic order."""
    return combinations(kinds + size - 1, size) - np.arange(size)


@cache
def multiset_counts(kinds: int, size: int) -> NDArray[np.int64]:
    """[multiset, kind]: how many of that kind each of `multisets` has."""
    counts: NDArray[np.int64] = (multisets(kinds, size)[..., None] == np.arange(kinds)).sum(axis=1)
    return counts
