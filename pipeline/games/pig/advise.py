"""Both moves' chances in one state."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from pipeline.errors import InputError
from pipeline.figures import PROBABILITY, Advice, Move
from pipeline.game import Stage
from pipeline.games.pig.optimal import read_scores
from pipeline.games.pig.plan import bands, search_stage, tile_name, tile_stages
from pipeline.games.pig.solve import solve
from pipeline.games.pig.spec import Position, Spec
from pipeline.games.pig.states import turn_at
from pipeline.store.reader import ShardReader

MAX_TARGET_WITHOUT_A_RUN = 200


def advise(spec: Spec, position: Position, solved: Callable[[], ShardReader]) -> Advice:
    target, (bank, opponent, turn) = (
        spec.rules.target,
        (position.bank, position.opponent, position.turn),
    )
    for option, score in (
        ("--opponent", opponent),
        ("--bank", bank),
        ("--bank plus --turn", bank + turn),
    ):
        if score >= target:
            raise InputError(f"{option} is {score}, so the game to {target} is already won")

    band = next(band for band in bands(target) if opponent < band[1])
    tiles = [tile_name(band, other) for other in bands(target)]
    scores = read_scores(
        _tiles(spec, solved), tiles, ["win", "lose", "first_turn", "last_turn", "error"]
    )
    theirs = scores.filter(pc.field("bank") == opponent)
    (ours,) = scores.filter(
        (pc.field("bank") == bank) & (pc.field("opponent") == opponent)
    ).to_pylist()

    values = turn_at(
        bank,
        opponent,
        theirs["win"].to_numpy(),
        theirs["lose"].to_numpy(),
        spec.rules.throw().roll(),
    )
    options = [("roll", values.rolling[turn]), ("hold", values.holding[turn])][: 2 if turn else 1]
    if any(a <= turn <= b for a, b in zip(ours["first_turn"], ours["last_turn"], strict=True)):
        options.reverse()
    moves = [
        Move(action, float(values.base + value), details={"lose": float(1 - values.base - value)})
        for action, value in options
    ]
    error = max(pc.max(scores["error"]).as_py(), sys.float_info.epsilon)
    return Advice(position.model_dump(), moves, PROBABILITY, spec.rules.method(), error)


def _tiles(spec: Spec, solved: Callable[[], ShardReader]) -> ShardReader:
    try:
        return solved()
    except InputError:
        if spec.rules.target > MAX_TARGET_WITHOUT_A_RUN:
            raise
    tables: dict[str, pa.Table] = {}

    def solve_here(stage: Stage) -> None:
        for shard in stage.shards:
            tables[shard.name] = solve(shard.task, _InMemory.of(tables, shard.needs))

    while spec.rules.throw().wipe and all(table["error"].null_count for table in tables.values()):
        solve_here(search_stage(spec, list(tables)))
    for stage in tile_stages(spec, list(tables)[-1:]):
        solve_here(stage)
    return _InMemory.of(tables, list(tables))


@dataclass(frozen=True)
class _InMemory(ShardReader):
    tables: dict[str, pa.Table]

    @classmethod
    def of(cls, tables: dict[str, pa.Table], names: Sequence[str]) -> "_InMemory":
        return cls(Path(), dict.fromkeys(names, ""), tables)

    def read(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        return self.tables[name].select(columns) if columns else self.tables[name]
