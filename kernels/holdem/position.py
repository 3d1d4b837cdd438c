"""The deals that follow one board, counted one by one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kernels.deck import CARD_BIT, CARDS, card_set
from kernels.evaluator import strength
from kernels.holdem import FLOP, LOSE, RIVER, TIE, WIN
from kernels.jit import kernel
from kernels.ranking import CATEGORIES, CATEGORY_SHIFT


def count_from(hand: Sequence[int], board: Sequence[int], seen: int | None) -> NDArray[np.int64]:
    """[bets a turn still to come, the player's category, result]: deals under the best play."""
    counts = np.zeros((2, CATEGORIES, 3), np.int64)
    dealer = [] if seen is None else [seen]
    if len(board) == RIVER:
        _settle(card_set(hand), card_set(board), card_set(dealer), counts[0])
        return counts
    for card in set(range(CARDS)) - {*hand, *board, *dealer}:
        after = count_from(hand, [*board, card], seen)[0]
        counts[int(len(board) == FLOP and lead(after) > 0)] += after
    return counts


def lead(counts: NDArray[np.int64]) -> int:
    return int(counts[..., WIN].sum() - counts[..., LOSE].sum())


@kernel
def _settle(hand: int, board: int, seen: int, counts: NDArray[np.int64]) -> None:
    mine = strength(hand | board)
    for second in range(CARDS):
        for first in range(second):
            holding = CARD_BIT[first] | CARD_BIT[second]
            if holding & (hand | board) == 0 and holding & seen == seen:
                theirs = strength(holding | board)
                result = WIN if mine > theirs else TIE if mine == theirs else LOSE
                counts[mine >> CATEGORY_SHIFT, result] += 1
