"""Regrets and average strategies for a game or a part of it, and the passes that use them."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np

from kernels.limit.betting import betting_of, lines_into
from kernels.limit.boards import CARD_SLOTS, Part, layout_of
from kernels.limit.choices import LEARN, PLAY, RESPOND, Floats
from kernels.limit.passes import (
    ROUND,
    SPAN,
    Scratch,
    Step,
    Tree,
    ascend,
    descend,
    later_rounds,
    whole_passes,
)
from kernels.limit.rules import Rules
from kernels.limit.symmetry import first_hands
from kernels.simd import LANES, aligned_zeros

Algorithm = Literal["cfr+", "dcfr"]
LaterRounds = Callable[[Step, Floats], Floats]  # from the opponent's reach to the hero's values


def learning_steps(algorithm: Algorithm, iteration: int) -> list[Step]:
    """Each seat in turn. A pass averages the play of the seat that was updated just before it."""
    if algorithm == "cfr+":
        return [Step(hero, LEARN, float(iteration - 1 + hero), 1.0, 0.0) for hero in (0, 1)]
    # Brown and Sandholm's discounts, with alpha 1.5, beta 0 and gamma 2.
    past = (iteration - 1) ** 1.5
    return [Step(h, LEARN, float(iteration - 1 + h) ** 2, past / (past + 1), 0.5) for h in (0, 1)]


@dataclass
class Piece:
    """The whole game; or its first round alone, with no `part`; or one part of the later rounds."""

    rules: Rules
    part: Part | None
    regret: Floats
    average: Floats

    def iterate(
        self, algorithm: Algorithm, iterations: range, later: LaterRounds | None = None
    ) -> None:
        self._passes([step for n in iterations for step in learning_steps(algorithm, n)], later)

    def values(self, later: LaterRounds | None = None) -> tuple[float, float, float]:
        """For the first seat under the average strategies: its worst case, its value, its best."""
        best, play, worst = (
            self._value(Step(hero, mode, 0.0, 0.0, 0.0), later)
            for hero, mode in ((0, RESPOND), (0, PLAY), (1, RESPOND))
        )
        return -worst, play, best

    def later_rounds(self, step: Step, reach: Floats) -> Floats:
        """This part's share of the hero's values at the end of the first round."""
        tree, weights, average, scratch = self._arguments(step)
        scratch.onward_reach[: len(reach)], scratch.onward_value[: len(reach)] = reach, 0
        later_rounds(tree, weights, average, scratch, step)
        return scratch.onward_value[: len(reach)].copy()

    def _value(self, step: Step, later: LaterRounds | None) -> float:
        own, copies = _ranges(self.rules)[step.hero], layout_of(self.rules, None).hands["copies"]
        worth = self._passes([step], later)[: len(own)]
        return float((own * copies * worth).sum() / _joint_weight(self.rules))

    def _passes(self, steps: list[Step], later: LaterRounds | None) -> Floats:
        """Of one mode. Returns the last one's values, starting with those of the first hands."""
        tree, weights, average, scratch = self._arguments(steps[0])
        ranges = _ranges(self.rules)
        if later is None:
            whole_passes(tree, weights, average, scratch, ranges, np.array(steps, np.float64))
            return scratch.value
        size = ranges.shape[1] * tree.rounds[0]["onward_lines"]
        for step in steps:
            scratch.reach[: ranges.shape[1]] = ranges[1 - step.hero]
            descend(tree, 0, weights, average, scratch, step)
            scratch.onward_value[:size] = later(step, scratch.onward_reach[:size].copy())
            ascend(tree, 0, weights, scratch, step)
        return scratch.value

    def _arguments(self, step: Step) -> tuple[Tree, Floats, Floats, Scratch]:
        """Values are always worked out in double precision."""
        average = (
            self.average if step.mode == LEARN else self.average.astype(np.float64, copy=False)
        )
        weights = self.regret if step.mode == LEARN else average
        kind = average.dtype.name
        return (
            _tree(self.rules, self.part, kind),
            weights,
            average,
            _scratch(self.rules, kind, threading.get_ident()),
        )


@cache
def _ranges(rules: Rules) -> Floats:
    """[seat, class of hands]"""
    return np.ascontiguousarray(first_hands(rules)[1][:, layout_of(rules, None).boards[0].rows])


@cache
def _joint_weight(rules: Rules) -> float:
    """Of all the pairs of hands that share no card."""
    hands, weights = first_hands(rules)
    sets = (1 << hands).sum(axis=1)
    return float((weights[0][:, None] * weights[1] * (sets[:, None] & sets == 0)).sum())


@cache
def _rounds(rules: Rules) -> Any:
    """With one more row, which says where the last round's things end."""
    most_hands, depths = len(first_hands(rules)[0]), len(rules.rounds)
    lines = [len(lines_into(rules, depth)) for depth in range(depths)] + [0, 0]
    rounds, chips, rows, onward = np.zeros(depths + 1, ROUND), 0, 0, 0
    for depth in range(depths + 1):
        # A vector past the end is spare, and an odd count of them keeps rows apart in the cache.
        stride, size = (
            ((most_hands * lines[d] // LANES + 2) | 1) * LANES for d in (depth, depth + 1)
        )
        rounds[depth] = (lines[depth], chips, rows, stride, onward, lines[depth + 1], size)
        if depth < depths:
            rows += stride * (betting_of(rules, depth)[0].edges + 1)
            chips, onward = chips + lines[depth] + LANES, onward + size
    return rounds


@lru_cache(maxsize=512)
def _tree(rules: Rules, part: Part | None, kind: str) -> Tree:
    depths = range(len(rules.rounds))
    chips = [[chips for _, chips in lines_into(rules, depth)] + [0] * LANES for depth in depths]
    spans, choices, endings = np.zeros((2, len(depths) + 1), SPAN), list[Any](), list[Any]()
    for hero in (0, 1):
        for depth in depths:
            walk = betting_of(rules, depth)[1][hero]
            first, start = sum(map(len, choices)), sum(map(len, endings))
            spans[hero, depth] = (first, first + len(walk.theirs), start, start + len(walk.endings))
            choices += [walk.theirs, walk.ours]
            endings.append(walk.endings)
        spans[hero, -1]["theirs"] = sum(map(len, choices))
    layout = layout_of(rules, part)
    flat: Any = (
        np.concatenate(chips).astype(kind),
        spans,
        np.concatenate(choices),
        np.concatenate(endings),
    )
    return Tree(layout.table, layout.hands, _rounds(rules), *flat)


@lru_cache(maxsize=64)
def _scratch(rules: Rules, kind: str, _thread: int) -> Scratch:
    end, spare = _rounds(rules)[-1], (CARD_SLOTS + len(first_hands(rules)[0])) * LANES
    sizes = (end["rows"], end["rows"], end["onward"], end["onward"], spare)
    return Scratch(*(aligned_zeros(size, kind) for size in sizes))
