"""What one roll can do."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Roll(NamedTuple):
    bust: float  # the chance of losing the turn total
    wipe: float  # the chance of losing the bank too
    points: NDArray[np.int64]  # ascending, from 1
    chances: NDArray[np.float64]  # of each of those
