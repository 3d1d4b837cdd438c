"""What the kernel's counts of deals are worth."""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from kernels.holdem import LOSE, WIN
from pipeline.games.holdem.stakes import FOLD, Action, Stakes


def later_bets(stakes: Stakes) -> NDArray[np.int64]:
    """[bets the flop, bets the turn]. A bet worth making is worth making as large as it can be."""
    return np.add.outer([0, stakes.flop[-1].bet], [0, stakes.turn[-1].bet])


def nets(stakes: Stakes, staked: NDArray[np.int64]) -> NDArray[np.int64]:
    """[..., category, result]: the chips won with these play bets."""
    won = np.zeros((*staked.shape, len(stakes.ante_pays), 3), np.int64)
    won[..., WIN] = staked[..., None] + stakes.ante_pays
    won[..., LOSE] = -staked[..., None] - stakes.ante
    return won


def value_of(
    action: Action, stakes: Stakes, other_bets: NDArray[np.int64], deals: NDArray[np.int64]
) -> Fraction:
    """In antes. `other_bets` has the shape of `deals` before its category and result."""
    if action.name == FOLD:
        return Fraction(-1)
    won = nets(stakes, other_bets + action.bet).astype(object) * deals.astype(object)
    return Fraction(won.sum(), int(deals.sum()) * stakes.ante)


def best_first(
    actions: tuple[Action, ...],
    stakes: Stakes,
    other_bets: NDArray[np.int64],
    deals: NDArray[np.int64],
) -> list[tuple[Action, Fraction]]:
    """The sort is stable, so of equally good actions the smallest stake comes first."""
    values = [(action, value_of(action, stakes, other_bets, deals)) for action in actions]
    return sorted(values, key=lambda pair: -pair[1])
