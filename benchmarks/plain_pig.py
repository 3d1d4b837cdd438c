"""The baseline for Pig: compiled value iteration over every state, with one six-sided die.

It updates in place from the highest scores down, which is the kindest order for it.
"""

import numpy as np

from benchmarks.jit import compiled

TOLERANCE = 1e-14


@compiled
def first_player_win(target: int) -> float:
    win = np.ones((target, target, target + 6))  # [bank, opponent, bank + turn]
    win[:, :, :target] = 0.0
    start = np.zeros((target, target))
    change = 1.0
    while change > TOLERANCE:
        change = 0.0
        for bank in range(target - 1, -1, -1):
            for opponent in range(target - 1, -1, -1):
                row, bust = win[bank, opponent], 1 - start[opponent, bank]
                for total in range(target - 1, bank - 1, -1):
                    value = bust
                    for face in range(6, 1, -1):
                        value += row[total + face]
                    value /= 6
                    if total > bank:
                        value = max(value, 1 - start[opponent, total])
                    change = max(change, abs(value - row[total]))
                    row[total] = value
                start[bank, opponent] = row[bank]
    return float(start[0, 0])
