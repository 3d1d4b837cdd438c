"""Count one hand's deals by the bets made, the final hand and the result."""

from math import comb

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from kernels.deck import CARDS
from kernels.holdem import RIVER
from kernels.holdem.cells import Integers
from kernels.holdem.lines import LINE_BITS, river_lines
from kernels.holdem.play import Counted
from kernels.holdem.stakes import FOLD, UNQUALIFIED, Stakes, fold_totals, nets, totals
from kernels.holdem.views import Changes, views_of
from kernels.jit import kernel
from kernels.ranking import CATEGORIES, CATEGORY_SHIFT

_EVEN_LINES = 0x0000_FFFF_0000_FFFF


def play_by_lead(
    stakes: Stakes, hand: tuple[int, int], seen: int | None
) -> tuple[Integers, Counted]:
    """Each first action's value, and the counts after the best, as `Play` would give them."""
    deals, (preflop, flop, turn, _) = count_deals(hand, seen), stakes.streets
    later = [a + b for a in (0, flop.actions[-1].bet) for b in (0, turn.actions[-1].bet)]
    showdowns = np.zeros((len(preflop.actions), *nets(stakes).shape), np.int64)
    folds = np.zeros((len(preflop.actions), len(fold_totals(stakes))), np.int64)
    for n, action in enumerate(preflop.actions):
        if action.name == FOLD:
            folds[n, 0] = deals.sum()
            continue
        for more, line in zip(later, deals.reshape(len(later), CATEGORIES, -1), strict=True):
            showdowns[n, totals(stakes)[-1].index(action.bet + more), :, :UNQUALIFIED] += line
    values = (showdowns * nets(stakes)).sum(axis=(1, 2, 3)) - stakes.forced * folds[:, 0]
    return values, Counted(showdowns[values.argmax()], folds[values.argmax()], {})


def count_deals(hand: tuple[int, int], seen: int | None = None) -> NDArray[np.int64]:
    """[bets the flop, bets the turn, the player's category, result]: deals under the best play.

    A deal is a flop, a turn card, a river card and the dealer's hidden cards. It is fastest when
    the known cards take the lowest suits.
    """
    known = [*hand] if seen is None else [*hand, seen]
    holdings = comb(CARDS - len(known) - RIVER, 4 - len(known))
    views = views_of(hand, seen)
    tally = np.zeros((2, CATEGORIES, holdings + 1, 2), np.uint64)
    for view, lines in zip(views, river_lines(views, known), strict=True):
        _tally(view.river, lines, tally)

    boards = tally.view("<u4")  # [by wins or by losses, category, that many holdings, line]
    wins, losses = np.arange(holdings + 1) @ boards
    ties = np.full(holdings + 1, holdings) @ boards[0] - wins - losses
    # The tally holds the even lines first, so the turn's axis comes before the flop's.
    return np.array([wins, ties, losses]).reshape(3, CATEGORIES, 2, 2).T


@kernel
def _tally(river: Changes, lines: NDArray[np.uint64], tally: NDArray[np.uint64]) -> None:
    """Add each type's boards under its wins and under its losses, widening lines to 32 bits."""
    for t in range(len(lines)):
        if lines[t]:  # a type that cannot be dealt has meaningless wins and losses
            even = lines[t] & uint64(_EVEN_LINES)
            odd = lines[t] >> uint64(LINE_BITS) & uint64(_EVEN_LINES)
            category = uint64(river.strength[t] >> CATEGORY_SHIFT)
            for side, holdings in enumerate((river.wins[t], river.losses[t])):
                tally[side, category, uint64(holdings), 0] += even
                tally[side, category, uint64(holdings), 1] += odd
