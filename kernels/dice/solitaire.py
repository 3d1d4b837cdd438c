"""One player's whole hand, with no sight of the other. All of it is exact.

Only the final score matters to the opponent, so a strategy comes down to its *distribution*: the
chance of each final score, with a bust as score 0. A *payoff* gives each final score a worth.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import lcm, prod
from typing import NamedTuple

import numpy as np

from kernels.dice.rules import Hand, Rules, without
from kernels.linear import Numbers

Position = tuple[Hand, int]
Move = tuple[int, ...]  # the dice to throw: two to open, then one, or none to hold
Strategy = Callable[[Position], Move]


@dataclass(frozen=True)
class Response:
    value: Fraction
    moves: Mapping[Position, Mapping[Move, int]]  # every move's worth, times `scale` of the hand
    unit: int

    def __call__(self, position: Position) -> Move:
        """Of equally good moves, hold; then throw the smallest dice."""
        return max(self.moves[position], key=self.moves[position].__getitem__)

    def worth(self, position: Position, move: Move) -> Fraction:
        return Fraction(self.moves[position][move], self.unit * prod(position[0]))


class Play(NamedTuple):
    distribution: Numbers
    reach: dict[tuple[Position, Move], Fraction]  # the chance of making each move


def against(distribution: Numbers) -> Numbers:
    """The payoff against a player with this distribution."""
    payoff: Numbers = 2 * distribution.cumsum() - distribution - distribution.sum()
    return payoff


def value_against(ours: Numbers, theirs: Numbers) -> Fraction:
    return Fraction(ours.dot(against(theirs)))


def draw_chance(ours: Numbers, theirs: Numbers) -> Fraction:
    return Fraction(ours.dot(theirs))


def start(rules: Rules) -> Position:
    return rules.dice, 0


def has_safe_opening(rules: Rules) -> bool:
    return sum(rules.dice[:2]) <= rules.limit


def best_response(rules: Rules, payoff: Numbers, *, safe: bool = False) -> Response:
    """With `safe`, the best among strategies that never risk a bust."""
    unit = lcm(*(Fraction(worth).denominator for worth in payoff))
    final = [int(worth * unit) for worth in payoff]
    moves: dict[Position, dict[Move, int]] = {}
    totals: dict[Hand, list[int]] = {}  # running sums of the best worths, from score 0

    def throwing(rest: Hand, score: int, die: int) -> int:
        top, sums = min(score + die, rules.limit), totals.get(rest)
        staying = sums[top] - sums[score] if sums and top > score else 0
        return staying + (die - max(top - score, 0)) * final[0] * prod(rest)

    for thrown in reversed(rules.throw_counts()):
        for hand in rules.hands(thrown):
            rests, best = {die: without(hand, die) for die in hand}, [0] * thrown
            for score in rules.scores(hand):
                worths = moves[hand, score] = {(): final[score] * prod(hand)}
                for die, rest in rests.items():
                    if not safe or score + die <= rules.limit:
                        worths[die,] = throwing(rest, score, die)
                best.append(max(worths.values()))
            totals[hand] = list(accumulate(best))

    opening = moves[start(rules)] = {
        (a, b): sum(throwing(without(rules.dice, a, b), face, b) for face in range(1, a + 1))
        for a, b in rules.openings()
        if not safe or a + b <= rules.limit
    }
    return Response(Fraction(max(opening.values()), unit * prod(rules.dice)), moves, unit)


def play(rules: Rules, strategy: Strategy) -> Play:
    throws = prod(rules.dice)
    ways, reach = [0] * (rules.limit + 1), {}
    layer: Mapping[Position, int] = {start(rules): throws}
    while layer:
        onward: defaultdict[Position, int] = defaultdict(int)
        for (hand, score), count in layer.items():
            move = strategy((hand, score))
            reach[(hand, score), move] = Fraction(count, throws)
            rest, each = without(hand, *move), count // prod(move)
            for total in _totals(score, move):
                if move and total <= rules.limit:
                    onward[rest, total] += each
                else:
                    ways[0 if move else total] += each
        layer = onward
    return Play(np.array([Fraction(count, throws) for count in ways]), reach)


def _totals(score: int, dice: Move) -> Iterator[int]:
    if not dice:
        yield score
        return
    for face in range(1, dice[0] + 1):
        yield from _totals(score + face, dice[1:])
