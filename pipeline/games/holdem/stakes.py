"""The rules in whole chips: all that a shard needs to know of them."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from pipeline.games.holdem.spec import Decision, Rules
from pipeline.notation.amounts import amount_text
from pipeline.notation.categories import CATEGORY_NAMES

FOLD, CHECK = "fold", "check"


@dataclass(frozen=True)
class Action:
    name: str
    bet: int


@dataclass(frozen=True)
class Stakes:
    ante: int
    ante_pays: tuple[int, ...]  # by category, on a win
    # Each street's actions, smallest stake first. Without a decision there is only a check.
    preflop: tuple[Action, ...]
    flop: tuple[Action, ...]
    turn: tuple[Action, ...]

    @classmethod
    def of(cls, rules: Rules) -> Self:
        ante, odds, pays = rules.unit(), Fraction(0), []
        for category in CATEGORY_NAMES:
            odds = rules.ante.pays.get(category, odds)
            pays.append(int(odds * ante))
        streets = (_actions(street, ante) for street in (rules.preflop, rules.flop, rules.turn))
        return cls(ante, tuple(pays), *streets)

    @property
    def orders(self) -> int:
        """How many of the kernel's deals are one, because no decision parts some board cards."""
        flop, turn = len(self.flop) > 1, len(self.turn) > 1
        return {(True, True): 1, (True, False): 2, (False, True): 4, (False, False): 20}[flop, turn]


def _actions(decision: Decision | None, ante: int) -> tuple[Action, ...]:
    if decision is None:
        return (Action(CHECK, 0),)

    def name(size: Fraction) -> str:
        digits = amount_text(size).replace(".", "_").replace("/", "_over_")
        return f"bet_{digits}" if len(decision.bet) > 1 else "bet"

    bets = (Action(name(size), int(size * ante)) for size in decision.bet)
    return Action(decision.otherwise, 0), *bets
