"""Regrets and average strategies for a game or a part of it, and the passes that use them."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

import numpy as np

from kernels.limit.boards import layout_of
from kernels.limit.choices import LEARN, PLAY, RESPOND, Floats
from kernels.limit.passes import (
    Scratch,
    Step,
    Tree,
    ascend,
    descend,
    hand_down,
    hand_up,
    later_rounds,
    whole_passes,
)
from kernels.limit.rules import FIRST_ROUND, Rules
from kernels.limit.symmetry import first_hands
from kernels.limit.tree import new_scratch, onward

Algorithm = Literal["cfr+", "dcfr", "linear"]
# From the opponent's reach to the hero's values: [hand, line] for each of a trunk's last boards.
LaterRounds = Callable[[Step, list[Floats]], list[Floats]]


def learning_steps(algorithm: Algorithm, iteration: int) -> list[Step]:
    """Each seat in turn. A pass averages the play of the seat that was updated just before it."""
    done = iteration - 1
    if algorithm == "cfr+":
        return [Step(hero, LEARN, float(done + hero), 1.0, 0.0) for hero in (0, 1)]
    if algorithm == "linear":
        # Sampled losses must not be forgotten, and early play is mostly noise.
        keep, power = (done / iteration,) * 2, 4
    else:  # Brown and Sandholm's discounts, with alpha 1.5, beta 0 and gamma 2
        keep, power = (done**1.5 / (done**1.5 + 1), 0.5), 2
    return [Step(hero, LEARN, float(done + hero) ** power, *keep) for hero in (0, 1)]


@dataclass
class Piece:
    """The whole game; or a trunk, whose passes need `later`; or a part of the later rounds."""

    rules: Rules
    tree: Tree
    regret: Floats
    average: Floats

    def iterate(
        self, algorithm: Algorithm, iterations: range, later: LaterRounds | None = None
    ) -> None:
        self._passes([step for n in iterations for step in learning_steps(algorithm, n)], later)

    def values(self, later: LaterRounds | None = None) -> tuple[float, float, float]:
        """For the first seat under the average strategies: its worst case, its value, its best."""
        best, play = self.value(0, RESPOND, later), self.value(0, PLAY, later)
        return -self.value(1, RESPOND, later), play, best

    def value(self, hero: int, mode: int, later: LaterRounds | None) -> float:
        own, copies = _ranges(self.rules)[hero], layout_of(self.rules, FIRST_ROUND).hands["copies"]
        worth = self._passes([Step(hero, mode, 0.0, 0.0, 0.0)], later)[: len(own)]
        return float((own * copies * worth).sum() / _joint_weight(self.rules))

    def reach_against(self, hero: int) -> Floats:
        """[hand, line]: the opponent's at the end of the first round, in the average strategy."""
        step = Step(hero, PLAY, 0.0, 0.0, 0.0)
        tree, weights, average, scratch = self._arguments(step)
        scratch.reach[: tree.boards[0]["hands"]] = _ranges(self.rules)[1 - hero]
        descend(tree, 0, weights, average, scratch, step)
        return onward(tree, 0, scratch.onward_reach).copy()

    def later_rounds(self, step: Step, reach: Floats) -> Floats:
        """This part's share of the hero's values at the end of the first round."""
        tree, weights, average, scratch = self._arguments(step)
        values = onward(tree, 0, scratch.onward_value)
        onward(tree, 0, scratch.onward_reach)[:], values[:] = reach, 0
        later_rounds(tree, weights, average, scratch, step)
        return values.copy()

    def _passes(self, steps: list[Step], later: LaterRounds | None) -> Floats:
        """Of one mode. Returns the last one's values, starting with those of the first hands."""
        tree, weights, average, scratch = arguments = self._arguments(steps[0])
        ranges = _ranges(self.rules)
        if later is None:
            whole_passes(tree, weights, average, scratch, ranges, np.array(steps, np.float64))
            return scratch.value
        for step in steps:
            scratch.reach[: ranges.shape[1]] = ranges[1 - step.hero]
            descend(tree, 0, weights, average, scratch, step)
            if len(tree.boards) > 1:
                _second_round(*arguments, step, later)
            else:
                (values,) = later(step, [onward(tree, 0, scratch.onward_reach).copy()])
                onward(tree, 0, scratch.onward_value)[:] = values
            ascend(tree, 0, weights, scratch, step)
        return scratch.value

    def _arguments(self, step: Step) -> tuple[Tree, Floats, Floats, Scratch]:
        """Values are always worked out in double precision."""
        average = (
            self.average if step.mode == LEARN else self.average.astype(np.float64, copy=False)
        )
        weights = self.regret if step.mode == LEARN else average
        tree = self.tree._replace(chips=self.tree.chips.astype(average.dtype))
        scratch = _scratch(self.rules, average.dtype.name, threading.get_ident())
        return tree, weights, average, scratch


def _second_round(
    tree: Tree, weights: Floats, average: Floats, scratch: Scratch, step: Step, later: LaterRounds
) -> None:
    """Of a trunk. Its boards share their scratch rows, so each is walked down again to go up."""

    def reach_after(n: int, step: Step) -> Floats:
        hand_down(tree, n, scratch)
        descend(tree, n, weights, average, scratch, step)
        return onward(tree, n, scratch.onward_reach)

    boards = range(1, len(tree.boards))
    values = later(step, [reach_after(n, step).copy() for n in boards])
    for n, value in zip(boards, values, strict=True):
        reach_after(n, step._replace(importance=0.0))
        onward(tree, n, scratch.onward_value)[:] = value
        ascend(tree, n, weights, scratch, step)
        hand_up(tree, n, scratch)


@cache
def _ranges(rules: Rules) -> Floats:
    """[seat, class of hands]"""
    rows = layout_of(rules, FIRST_ROUND).boards[0].rows
    return np.ascontiguousarray(first_hands(rules)[1][:, rows])


@cache
def _joint_weight(rules: Rules) -> float:
    """Of all the pairs of hands that share no card."""
    hands, weights = first_hands(rules)
    sets = (1 << hands).sum(axis=1)
    return float((weights[0][:, None] * weights[1] * (sets[:, None] & sets == 0)).sum())


@lru_cache(maxsize=64)
def _scratch(rules: Rules, kind: str, _thread: int) -> Scratch:
    return new_scratch(rules, kind)
