"""A simple strategy as users write it: for each street, the SQL condition under which to bet."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from kernels.holdem.stakes import Stakes
from pipeline.config.section import Section, SectionError, Sql
from pipeline.errors import InputError, suggest
from pipeline.games.holdem.rules import STREETS
from pipeline.notation.words import plain_word

if TYPE_CHECKING:
    import polars as pl

# For each street: actions by their place, each with its condition; None leaves it to the best play.
Conditions = tuple[tuple[tuple[int, str], ...] | None, ...]


@cache
def columns(street: int) -> pl.Schema:
    import polars as pl

    always = {"hand": str, "high": int, "low": int, "pair": bool, "suited": bool, "dealer": int}
    later = {"made": str, "category": int, "improves": bool, "pair_rank": int, "overcards": int}
    later |= {"straight_draw": int, "flush_draw": bool, "staked": float}
    return pl.Schema(always | (later if street else {"shown": int}))


class Strategy(Section):
    preflop: Sql | dict[str, Sql] | None = None
    flop: Sql | dict[str, Sql] | None = None
    turn: Sql | dict[str, Sql] | None = None
    river: Sql | dict[str, Sql] | None = None

    def conditions(self, stakes: Stakes) -> Conditions:
        if all(written is None for _, written in self):
            raise SectionError((), f"give a condition for one or more of {', '.join(STREETS)}")
        return tuple(self._of_street(stakes, n) for n in range(len(STREETS)))

    def _of_street(self, stakes: Stakes, n: int) -> tuple[tuple[int, str], ...] | None:
        from pipeline.notation.sql import require_condition

        if (written := getattr(self, STREETS[n])) is None:
            return None
        if not stakes.streets[n].decides:
            raise SectionError((STREETS[n],), "these rules have no decision there")
        names = [action.name for action in stakes.streets[n].actions]
        by_action = written if isinstance(written, dict) else {names[-1]: written}
        if not by_action:
            raise SectionError((STREETS[n],), 'should not be empty; "false" never bets')
        for name, text in by_action.items():
            try:
                if plain_word(name) not in names[1:]:
                    raise InputError(f"there is no bet {name!r:.30}; {suggest(name, names[1:])}")
                require_condition(text, columns(n))
            except InputError as error:
                raise SectionError((STREETS[n],), str(error)) from None
        return tuple((names.index(plain_word(name)), text) for name, text in by_action.items())
