"""Solve a small game in this process, for advice that needs no earlier run."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.config.section import Section
from pipeline.game import Game
from pipeline.store.disk import DiskPlace
from pipeline.store.reader import ShardReader

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class _InMemory(ShardReader):
    tables: dict[str, pa.Table]

    def columns(self, name: str) -> list[str]:
        return list(self.tables[name].column_names)

    def read(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        return self.tables[name] if columns is None else self.tables[name].select(columns)


def solve_in_memory(game: Game[Any, Any], spec: Section) -> ShardReader:
    solve, tables = game.solver(), dict[str, Any]()

    def reader(names: Iterable[str]) -> ShardReader:
        return _InMemory(DiskPlace(Path()), dict.fromkeys(names, ""), tables)

    stages = game.plan(spec).stages
    while stages:
        for shard in (shard for stage in stages for shard in stage.shards):
            tables[shard.name] = solve(shard.task, reader(shard.needs))
        stages = game.extend(spec, reader(tables))
    return reader(tables)
