"""A side bet's keys, and how often each line of its paytable comes."""

import re
from fractions import Fraction
from itertools import combinations, pairwise
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from kernels.deck import CARDS
from pipeline.config.fields import Amount
from pipeline.config.section import Section, SectionError, Word
from pipeline.errors import InputError
from pipeline.games.holdem.rules import least_hand, least_strength
from pipeline.notation.ranges import parse_range

CARDS_COUNTED = {"flop": 5, "final": 7}
LOSES = "loses"

_HANDS = list(combinations(range(CARDS), 2))


class Line(NamedTuple):
    name: str
    pays: Fraction
    deals: int


class SideBet(Section):
    on: Annotated[Literal["hole", "flop", "final"], Word]
    pays: Annotated[dict[str, Amount], Field(min_length=1, max_length=200)]

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        meanings: dict[object, str] = {}
        for line in self.pays:
            try:
                meaning = np.array(_ranges(line)).tobytes() if self.on == "hole" else _least(line)
            except InputError as error:
                raise SectionError(("pays", line), str(error)) from None
            if meanings.setdefault(meaning, line) != line:
                raise SectionError(("pays", line), f"is the same line as {meanings[meaning]!r}")
        return self


def lines_of_hole_cards(bet: SideBet) -> list[Line]:
    """Over both players' hands. Of the lines that match, the one that pays most holds."""
    sets = np.array([1 << first | 1 << second for first, second in _HANDS])
    left, lines = sets[:, None] & sets == 0, []
    for name, pays in sorted(bet.pays.items(), key=lambda line: -line[1]):
        matches = left & np.outer(*_ranges(name))
        lines.append(Line(name, pays, int(matches.sum())))
        left &= ~matches
    return [*lines, Line(LOSES, Fraction(-1), int(left.sum()))]


def lines_by_strength(bet: SideBet, counts: NDArray[np.int64]) -> list[Line]:
    """A line holds up to the next, as in any paytable. `counts` is of hands, by strength."""
    steps = [(LOSES, Fraction(-1)), *sorted(bet.pays.items(), key=lambda line: _least(line[0]))]
    floors = [0, *(_least(name) for name, _ in steps[1:]), len(counts)]
    sums = (int(counts[floor:ceiling].sum()) for floor, ceiling in pairwise(floors))
    return [Line(*step, deals) for step, deals in zip(steps, sums, strict=True)][::-1]


def _least(line: str) -> int:
    return least_strength(least_hand(line))


def _ranges(line: str) -> list[NDArray[np.bool_]]:
    """The player's and the dealer's, from `AKs` or `AA v AA`."""
    ours, theirs, *_ = *re.split(r"\s+vs?\.?\s+", line, maxsplit=1, flags=re.IGNORECASE), "100%"
    if ":" in line:
        raise InputError("a paytable's hands have no weights")
    return [np.array([hand in one for hand in _HANDS]) for one in map(parse_range, (ours, theirs))]
