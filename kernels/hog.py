"""Hog: a turn is one throw of as many dice as the player likes, and any 1 scores nothing.

With `win[a, b]` the chance of the player who is to throw, on `a` points against `b`,

    win[a, b] = max over dice of sum over points of chance[dice, points] * (1 - win[b, a + points])

Scores never fall, so a pair needs only pairs with a larger sum, and its own mirror image after a 1.
"""

import numpy as np
from numpy.typing import NDArray

from kernels.jit import kernel

Floats = NDArray[np.float64]


def throw_chances(die: int, most_dice: int, target: int) -> Floats:
    """[dice - 1, points]. The last column is the target or more."""
    face, scoring = np.array([0, 0, *[1 / die] * (die - 1)]), np.ones(1)
    chances = np.zeros((most_dice, target + 1))
    for row in chances:
        scoring = np.convolve(scoring, face)
        np.add.at(row, np.arange(len(scoring)).clip(max=target), scoring)
        row[0] = 1 - scoring.sum()
    return chances


@kernel
def after_scoring(chances: Floats, win: Floats, score: int, opponent: int) -> Floats:
    """[dice - 1]: the chance of scoring and going on to win."""
    values = np.zeros(len(chances))
    for dice in range(len(chances)):
        for points in range(1, chances.shape[1]):
            total = score + points
            values[dice] += chances[dice, points] * (
                1 - win[opponent, total] if total < len(win) else 1
            )
    return values


@kernel
def solve_diagonal(chances: Floats, win: Floats, dice: NDArray[np.int32], total: int) -> float:
    """Fill in the pairs with this sum. Returns how much rounding may have added to their error."""
    busts, error = chances[:, 0], 0.0
    for a in range(max(0, total - len(win) + 1), total // 2 + 1):
        b = total - a
        ours, theirs = after_scoring(chances, win, a, b), after_scoring(chances, win, b, a)
        # Each answer raises the next, so the floats climb to their fixed point and stop.
        before, now = -1.0, 0.0
        while now > before:
            before = now
            m, reply = _best(theirs, busts, before)
            n, now = _best(ours, busts, reply)
        win[b, a], dice[b, a], win[a, b], dice[a, b] = reply, m + 1, now, n + 1
        rounding = (chances.shape[1] + 4 * (max(m, n) + 2)) * np.finfo(np.float64).eps
        error = max(error, 2 * rounding / (1 - busts[m] * busts[n]))
    return error


@kernel
def _best(scoring: Floats, busts: Floats, opponent_wins: float) -> tuple[int, float]:
    """Of equally good throws, the first."""
    choice, best = 0, -1.0
    for n in range(len(scoring)):
        value = scoring[n] + busts[n] * (1 - opponent_wins)
        if value > best:
            choice, best = n, value
    return choice, best
