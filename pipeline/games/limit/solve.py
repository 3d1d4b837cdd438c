"""A checkpoint's members and its leader. A small game is all in one member."""

from dataclasses import dataclass
from functools import cache, partial
from typing import Any, cast

import numpy as np
import pyarrow as pa

from kernels.limit.boards import WHOLE, Part, layout_of
from kernels.limit.choices import Floats
from kernels.limit.passes import Step
from kernels.limit.rules import Rules
from kernels.limit.solver import Algorithm, Piece
from kernels.simd import aligned_zeros
from pipeline.game import Exchange
from pipeline.games.limit.plan import Checkpoint, shape_of
from pipeline.store.reader import ShardReader
from pipeline.store.shards import UNCOMPRESSED

_STATE = ("regret", "average")


def solve(task: Checkpoint, inputs: ShardReader) -> Any:
    return partial(_lead, task, inputs) if task.part is None else _Member(task, _load(task, inputs))


@dataclass
class _Member:
    task: Checkpoint
    piece: Piece

    def step(self, message: tuple[Step, Floats] | None) -> Any:
        return (
            self.piece.later_rounds(*message) if message else _advance(self.task, self.piece, None)
        )

    def save(self) -> pa.Table:
        kind = pa.from_numpy_dtype(self.piece.regret.dtype)
        schema = pa.schema([pa.field(name, kind, nullable=False) for name in _STATE], UNCOMPRESSED)
        return pa.table([getattr(self.piece, name) for name in _STATE], schema=schema)


def _lead(task: Checkpoint, inputs: ShardReader, exchange: Exchange) -> pa.Table:
    def later_rounds(step: Step, reach: Floats) -> Any:
        total = np.zeros(len(reach))
        for values in exchange((step, reach)):  # in one order, whichever workers hold them
            total += values
        return total

    trunk = {}
    if shape_of(task.rules).is_split:
        piece = _load(task, inputs)
        lower, value, upper = _advance(task, piece, later_rounds)
        trunk = {name: [getattr(piece, name)] for name in _STATE}
    else:
        ((lower, value, upper),) = exchange(None)
    report = {"iteration": [task.last], "lower": [lower], "value": [value], "upper": [upper]}
    return pa.table(report | trunk)


def _advance(task: Checkpoint, piece: Piece, later_rounds: Any) -> tuple[float, float, float]:
    piece.iterate(cast(Algorithm, task.algorithm), range(task.first, task.last + 1), later_rounds)
    return piece.values(later_rounds)


def part_of(rules: Rules, part: int | None) -> Part | None:
    shape = shape_of(rules)
    return None if part is None else Part(part, shape.parts) if shape.is_split else WHOLE


def stored(solved: ShardReader, shard: str, column: str) -> Floats:
    values = solved.read(shard, [column])[column].combine_chunks()
    return (values.flatten() if pa.types.is_list(values.type) else values).to_numpy()  # type: ignore[no-any-return]


def _load(task: Checkpoint, inputs: ShardReader) -> Piece:
    rules, part = _the_one(task.rules), part_of(task.rules, task.part)
    kind = np.float32 if shape_of(rules).float_bytes == 4 else np.float64
    state = [aligned_zeros(layout_of(rules, part).entries, kind) for _ in _STATE]
    for shard in inputs.names:
        for array, column in zip(state, _STATE, strict=True):
            array[:] = stored(inputs, shard, column)
    return Piece(rules, part, *state)


@cache
def _the_one(rules: Rules) -> Rules:
    """So that caches find equal rules by identity, without comparing their ranges."""
    return rules
