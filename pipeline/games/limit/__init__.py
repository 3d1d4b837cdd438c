"""Two-player limit poker, from an ACPC game definition.

Values are chips a hand for seat 1, the first entry of `blind`. The strategy is an approximate
equilibrium, and exact best responses to it bound the game's value from both sides.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pipeline.figures import Advice, Figure
from pipeline.game import Game, Plan, Results, Solved, Stage
from pipeline.games.limit import plan as planning
from pipeline.games.limit.spec import Position, Spec
from pipeline.store.reader import ShardReader

if TYPE_CHECKING:
    import polars as pl

    from pipeline.game import Solver, Tables


class Limit(Game[Spec, Position]):
    revision = 1
    spec = Spec
    position = Position

    def plan(self, spec: Spec) -> Plan:
        return planning.plan(spec)

    def extend(self, spec: Spec, solved: ShardReader) -> Sequence[Stage]:
        return planning.extend(spec, solved)

    def solver(self) -> Solver:
        from pipeline.games.limit.solve import solve

        return solve

    def assemble(self, spec: Spec, solved: ShardReader) -> Results:
        from pipeline.games.limit.assemble import assemble

        return assemble(spec, solved)

    def check(self, spec: Spec, summary: Mapping[str, Figure], tables: Tables) -> None:
        from pipeline.games.limit.assemble import check

        check(spec, summary, tables)

    def advise(self, spec: Spec, position: Position, solved: Solved[Spec]) -> Advice:
        from pipeline.games.limit.advise import advise

        return advise(spec, position, solved)

    def evaluate(self, spec: Spec, strategy: pl.DataFrame, otherwise: str | None) -> list[Figure]:
        from pipeline.games.limit.evaluate import evaluate

        return evaluate(spec, strategy, otherwise)
