"""What solving a block of states yields, and a lone player's choice among moves."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from kernels.dice.positions import Numbers, Positions

MIXED = -1
FLOAT_TIE = 1e-13  # in floats, values this close are taken to be equal

# The solved states of two lists of positions, with the other holding or not.
Deeper = Callable[[Positions, Positions, bool], Numbers]


@dataclass
class Decisions:
    best: Numbers  # [quantity, mover, other]
    values: Numbers  # [move, mover, other]; meaningless where the move is not available
    choice: NDArray[np.int8]  # [mover, other]: a move, or MIXED
    mixes: dict[tuple[int, int], Numbers] = field(default_factory=dict)  # chances by move
    gap: float = 0.0  # in floats, how far from optimal a listed strategy may be


def tie_margin(mover: Positions, other: Positions) -> Numbers | int:
    return FLOAT_TIE * np.outer(mover.scale, other.scale) if mover.dtype == float else 0


def decide(
    mover: Positions, other: Positions, holding: Numbers, throws: list[Numbers]
) -> Decisions:
    """Of equally good moves, choose that with the fewest draws, and then the first."""
    best, margins = holding.copy(), tie_margin(mover, other)
    values = np.zeros((len(mover.available), *best.shape[1:]), best.dtype)
    values[0] = best[0]
    choice = np.zeros(best.shape[1:], np.int8)
    for throw, thrown in zip(mover.throws, throws, strict=True):
        so_far = best[:, throw.rows]
        gain, margin = thrown[0] - so_far[0], 0 if isinstance(margins, int) else margins[throw.rows]
        better, as_good = gain > margin, gain >= -margin
        for quantity, prefers in zip(range(1, len(best)), (np.less, np.greater), strict=False):
            taken = better | as_good & prefers(thrown[quantity], so_far[quantity])
            best[quantity, throw.rows] = np.where(taken, thrown[quantity], so_far[quantity])
            if quantity == 1:
                choice[throw.rows] = np.where(taken, throw.move, choice[throw.rows])
        values[throw.move, throw.rows] = thrown[0]
        best[0, throw.rows] = np.maximum(thrown[0], so_far[0])
    return Decisions(best, values, choice)
