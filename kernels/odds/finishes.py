"""Every way to finish a hand, counted without dealing it.

If suits did not count, all draws with the same ranks would be alike, and 6,188 classes would stand
for 1.5 million draws of five. At most one suit can make a flush, so for each suit the draws that do
are taken back out of their rank class and put in again with their true strength.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernels.deck import LANE, RANKS, SUITS, multiset_counts, ranks_by_suit
from kernels.ranking import CATEGORIES, CATEGORY_SHIFT, flush_strength, rank_strength

Integers = NDArray[np.int64]

_FLUSH_SIZE = 5
_RANK_BIT = 1 << np.arange(RANKS)
_WAYS = np.array([[comb(copies, taken) for taken in range(6)] for copies in range(SUITS + 1)])
_STACKED = np.array([sum(1 << LANE * suit for suit in range(count)) for count in range(SUITS + 1)])

_rank_strength, _flush_strength = cache(rank_strength), cache(flush_strength)


class Finishes(NamedTuple):
    """Classes of draws. Some have negative ways, so only sums over them mean anything."""

    strengths: Integers  # [hand, class]
    ways: Integers  # [class]

    def by_category(self) -> list[int]:
        """Of the first hand."""
        counts = np.zeros(CATEGORIES, np.int64)
        np.add.at(counts, self.strengths[0] >> CATEGORY_SHIFT, self.ways)
        return list(map(int, counts))

    def against(self, strength: int | Integers) -> Integers:
        """How often the first hand is stronger than this, as strong, and weaker."""
        lead = self.strengths[0] - strength
        return np.array([self.ways[case].sum() for case in (lead > 0, lead == 0, lead < 0)])


def finishes(hands: Sequence[Sequence[int]], unseen: Sequence[int], size: int) -> Finishes:
    """Each hand's strength once the same `size` of the unseen cards are added to them all."""
    own_counts, copies = [_rank_counts(hand) for hand in hands], _rank_counts(unseen)

    def by_rank(drawn: Integers) -> Integers:
        as_card_sets = (_STACKED[drawn + own] @ _RANK_BIT for own in own_counts)
        return np.array([_each(_rank_strength, cards) for cards in as_card_sets])

    drawn, ways = _rank_draws(copies, size)
    classes = [(by_rank(drawn), ways)]
    for suit in range(SUITS):
        own_ranks = [ranks_by_suit(hand)[suit] for hand in hands]
        needed = _FLUSH_SIZE - max(ranks.bit_count() for ranks in own_ranks)
        in_suit = _rank_counts([card for card in unseen if card % SUITS == suit])
        for suited, drawn, ways in _flush_draws(copies, in_suit, size, needed):
            plain = by_rank(drawn)
            flushes = [_each(_flush_strength, suited | ranks) for ranks in own_ranks]
            classes += [(plain, -ways), (np.maximum(plain, flushes), ways)]
    strengths, every_way = zip(*classes, strict=True)
    return Finishes(np.concatenate(strengths, axis=1), np.concatenate(every_way))


def strength_of(cards: Sequence[int]) -> int:
    stacked = int(_STACKED[_rank_counts(cards)] @ _RANK_BIT)
    return max(_rank_strength(stacked), *map(_flush_strength, ranks_by_suit(cards)))


def _rank_counts(cards: Sequence[int]) -> Integers:
    return np.bincount(np.array(cards, np.int64) // SUITS, minlength=RANKS)


def _rank_draws(copies: Integers, size: int) -> tuple[Integers, Integers]:
    """[class, rank]: the cards drawn of each rank; and [class]: the ways to draw them."""
    drawn = multiset_counts(RANKS, size)
    ways = _WAYS[copies, drawn].prod(axis=1)
    return drawn[ways > 0], ways[ways > 0]


def _flush_draws(
    copies: Integers, in_suit: Integers, size: int, needed: int
) -> Iterator[tuple[Integers, Integers, Integers]]:
    """Draws with `needed` or more of a suit: the mask of its ranks, then as `_rank_draws`."""
    for count in range(max(0, needed), size + 1):
        suited, _ = _rank_draws(in_suit, count)
        others, ways = _rank_draws(copies - in_suit, size - count)
        drawn = (suited[:, None] + others).reshape(-1, RANKS)
        yield np.repeat(suited @ _RANK_BIT, len(others)), drawn, np.tile(ways, len(suited))


def _each(function: Callable[[int], int], values: Integers) -> Integers:
    distinct, places = np.unique(values, return_inverse=True)
    return np.array(list(map(function, distinct.tolist())), np.int64)[places]
