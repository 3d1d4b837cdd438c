"""A lockstep stage for each checkpoint: the subgames, and a leader that holds the trunk.

Checkpoints fall on iterations that depend on the game alone. So a tighter target finds the earlier
ones already solved, and goes on from the last.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from kernels.limit.rules import Rules
from kernels.limit.sizes import round_sizes
from pipeline.errors import InputError
from pipeline.game import Lockstep, Plan, Shard, Stage
from pipeline.games.limit.spec import MAX_ITERATIONS, Spec
from pipeline.store.reader import ShardReader

_MOST_UNSPLIT = 3_000_000  # regret entries; below this, an exchange costs more than an iteration
_ENTRIES_A_PART = 750_000
_MOST_PARTS, _LARGEST_PART_BYTES = 64, 200e6  # more parts only to keep them this small
_WORKER_BYTES = 300_000_000
_BYTES_A_ROW = 12  # of a strategy table
_MOST_ROWS_UNASKED = 1_000_000

# A checkpoint costs about as much as 20 iterations, and should come every minute or two.
_USUAL_GAP, _LEAST_GAP, _ENTRIES_A_GAP = 64, 16, 3e10
# Of the pot: nearer than this to an equilibrium, rounding takes over.
_FINEST = {4: 1e-6, 8: 1e-12}


class Shape(NamedTuple):
    entries: int
    is_split: bool  # into a trunk and subgames
    parts: int
    float_bytes: int


@dataclass(frozen=True)
class Checkpoint:
    rules: Rules
    algorithm: str
    first: int  # iteration
    last: int
    part: int | None  # none for the leader


@lru_cache(maxsize=16)
def shape_of(rules: Rules) -> Shape:
    sizes = round_sizes(rules)
    entries = sum(size.edges * size.distinct_hands for size in sizes)
    if entries <= _MOST_UNSPLIT or len(sizes) == 1:
        return Shape(entries, False, 1, 8)
    parts = max(
        min(_MOST_PARTS, entries // _ENTRIES_A_PART), ceil(8 * entries / _LARGEST_PART_BYTES)
    )
    return Shape(entries, True, min(parts, sizes[1].distinct_boards), 4)


def plan(spec: Spec) -> Plan:
    shape, sizes = shape_of(spec.game), round_sizes(spec.game)
    finest = _FINEST[shape.float_bytes] * sum(spec.game.stakes)
    if spec.target and spec.target < finest:
        raise InputError(f"rounding keeps this game from a target below {finest:.2g} chips")
    rows = sum(
        sizes[depth].decisions * sizes[depth].distinct_hands for depth in tabled_rounds(spec)
    )
    state_bytes = 2 * shape.float_bytes * shape.entries
    return Plan(
        [_stage(spec, 0)],
        _WORKER_BYTES + 3 * state_bytes // shape.parts,
        3 * state_bytes + _BYTES_A_ROW * rows,
        open_ended=True,
        sizes={
            "information sets": sum(size.decisions * size.hands for size in sizes),
            "up to swapping suits": sum(size.decisions * size.distinct_hands for size in sizes),
            "regret entries": shape.entries,
            "subgame shards": shape.parts * shape.is_split,
        },
    )


def extend(spec: Spec, solved: ShardReader) -> list[Stage]:
    (report,) = solved.read(solved.names[-1], ["iteration", "lower", "upper"]).to_pylist()
    reached = spec.target and (report["upper"] - report["lower"]) / 2 <= spec.target
    if reached or report["iteration"] >= (spec.solve.iterations or MAX_ITERATIONS):
        return []
    return [_stage(spec, report["iteration"])]


def tabled_rounds(spec: Spec) -> dict[int, str]:
    (first, name), *later = spec.streets().items()
    sizes, wanted = round_sizes(spec.game), spec.output.later_rounds

    def is_listed(depth: int) -> bool:
        small = sizes[depth].decisions * sizes[depth].distinct_hands <= _MOST_ROWS_UNASKED
        return small if wanted is None else wanted

    return {first: name} | {depth: street for depth, street in later if is_listed(depth)}


def leader_name(iteration: int) -> str:
    return f"iteration {iteration}"


def member_name(iteration: int, part: int) -> str:
    return f"iteration {iteration}, part {part + 1}"


def _stage(spec: Spec, done: int) -> Stage:
    shape = shape_of(spec.game)
    gap = min(max(_USUAL_GAP, done // 3), max(_LEAST_GAP, int(_ENTRIES_A_GAP / shape.entries)))
    last = min(done + gap, spec.solve.iterations or MAX_ITERATIONS)

    def shard(part: int | None) -> Shard:
        names = [leader_name(n) if part is None else member_name(n, part) for n in (last, done)]
        task = Checkpoint(spec.game, spec.solve.algorithm, done + 1, last, part)
        return Shard(names[0], task, names[1:] if done else [], work=last - done)

    members = list(map(shard, range(shape.parts)))
    # A checkpoint that `iterations` cuts short is no step to any other, so the one before stays.
    drops = [name for member in members for name in member.needs] if last == done + gap else []
    member_bytes = 2 * shape.float_bytes * shape.entries // shape.parts
    return Stage(leader_name(last), [*members, shard(None)], Lockstep(member_bytes, drops))
