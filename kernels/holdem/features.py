"""What a person sees in a hand on a board, as one code for each place."""

from functools import cache, lru_cache

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from kernels.deck import ALL_RANKS, LANE, RANKS, SUITS, card_set
from kernels.evaluator import rank_strength, strength, with_rank
from kernels.holdem import RIVER
from kernels.holdem.board_types import board_types, in_rank_view
from kernels.holdem.cells import Cells, Integers
from kernels.holdem.strengths import strengths
from kernels.jit import kernel
from kernels.ranking import CATEGORIES, CATEGORY_SHIFT, FLUSH, STRAIGHT, STRAIGHT_TOP

Codes = NDArray[np.uint16]

# How many values each has, from the code's highest digit to its lowest.
FEATURES = {
    "made": CATEGORIES,
    "improves": 2,
    "straight_draw": 3,
    "flush_draw": 2,
    "pair_rank": RANKS + 1,
    "overcards": 3,
}
CODES = int(np.prod(list(FEATURES.values())))
DETAILS = FEATURES["pair_rank"] * FEATURES["overcards"]  # codes that a summary does not tell apart
_DRAWS = FEATURES["straight_draw"] * FEATURES["flush_draw"]
_SIZE = np.bitwise_count(np.arange(ALL_RANKS + 1))


def codes_of_boards(hand: tuple[int, int], known: int, boards: Integers, ranks: Codes) -> Codes:
    """`boards` are card sets of three or four, and `ranks` their types in the rank view."""
    by_rank = _by_rank(hand[0] // SUITS, hand[1] // SUITS, known)
    lanes = LANE * (hand[0] % SUITS), LANE * (hand[1] % SUITS)
    return _with_suits(card_set(hand), lanes, boards, ranks, by_rank)


def codes_of_cells(hand: tuple[int, int], cells: Cells) -> Codes:
    by_rank = _by_rank(hand[0] // SUITS, hand[1] // SUITS, RIVER) % DETAILS
    made = cells.strength >> CATEGORY_SHIFT
    kind = 2 * made + (made > _board_categories().take(cells.types))
    return kind * (_DRAWS * DETAILS) + by_rank.take(in_rank_view(RIVER)).take(cells.types)  # type: ignore[no-any-return]


@cache
def _rank_sets(known: int) -> Integers:
    """[type in the rank view]: as a card set."""
    types = board_types(known)
    return _as_sets(types.kinds[: types.rank_types])


@cache
def _board_categories() -> NDArray[np.uint16]:
    """[river type]"""
    by_rank = np.array([rank_strength(cards) for cards in _rank_sets(RIVER)])[in_rank_view(RIVER)]
    return np.maximum(by_rank, strengths().by_flush[-1]) >> CATEGORY_SHIFT  # type: ignore[no-any-return]


@lru_cache(maxsize=6)
def _by_rank(first: int, second: int, known: int) -> Codes:
    return _rank_codes(first, second, _rank_sets(known))


@kernel
def _as_sets(types: NDArray[np.uint8]) -> Integers:
    sets = np.zeros(len(types), np.int64)
    for n, ranks in enumerate(types):
        for rank in ranks:
            sets[n] = with_rank(sets[n], rank)
    return sets


@kernel
def _rank_codes(first: int, second: int, boards: Integers) -> Codes:
    codes = np.empty(len(boards), np.uint16)
    for n, board in enumerate(boards):
        cards, shown = with_rank(with_rank(board, first), second), board & ALL_RANKS
        made = rank_strength(cards) >> CATEGORY_SHIFT
        improves = made > rank_strength(board) >> CATEGORY_SHIFT
        outs = pair_rank = overcards = 0
        for rank in range(RANKS if made < STRAIGHT else 0):
            outs += STRAIGHT_TOP[cards & ALL_RANKS | 1 << rank] > STRAIGHT_TOP[shown | 1 << rank]
        for rank in (first, second):
            pair_rank = max(pair_rank, (1 + rank) * (cards >> LANE >> rank & 1))
            overcards += 1 << rank > shown
        kind = (2 * made + improves) * _DRAWS + 2 * min(2, outs)
        codes[n] = kind * DETAILS + 3 * pair_rank + overcards
    return codes


@kernel
def _with_suits(
    hand: int, lanes: tuple[int, int], boards: Integers, ranks: Codes, by_rank: Codes
) -> Codes:
    codes = np.empty(len(boards), np.uint16)
    for n, board in enumerate(boards):
        code, cards = int(by_rank[ranks[n]]), hand | board
        suited = max(
            _SIZE[uint64(cards >> lanes[0] & ALL_RANKS)],
            _SIZE[uint64(cards >> lanes[1] & ALL_RANKS)],
        )
        if suited > 4:
            made = strength(cards) >> CATEGORY_SHIFT
            code = (2 * made + 1) * _DRAWS * DETAILS + code % DETAILS
        codes[n] = code + DETAILS * ((suited == 4) & (code < 2 * FLUSH * _DRAWS * DETAILS))
    return codes


@kernel
def tally_decisions(
    codes: Codes, reach: Integers, gain: NDArray[np.signedinteger], scale: float
) -> NDArray[np.float64]:
    """By kind of hand: deals; those that bet; and what never betting, and always, would lose.

    `gain` is what the best bet has over a check or fold, and `scale` makes it antes a deal.
    """
    tally = np.zeros((CODES // DETAILS, 4))
    for n, code in enumerate(codes):
        kind, weight, edge = uint64(code // DETAILS), float(reach[n]), gain[n] * scale
        tally[kind, 0] += weight
        tally[kind, 1] += weight * (edge > 0)
        tally[kind, 2] += weight * max(edge, 0.0)
        tally[kind, 3] -= weight * min(edge, 0.0)
    return tally
