"""What a worker does: solve one shard and write its file."""

import errno
import os
import socket
import traceback
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pipeline.cpu_clock import cpu_clock
from pipeline.errors import InputError, one_line, without_secrets
from pipeline.game import Game, Shard
from pipeline.store.manifest import ShardFile
from pipeline.store.reader import ShardReader
from pipeline.store.shards import write_shard


@dataclass(frozen=True)
class Job:
    game: Game[Any, Any]
    shard: Shard
    key: str
    run_id: str
    inputs: ShardReader


@dataclass(frozen=True)
class Failure:
    error: str
    traceback: str | None = None
    # Another attempt would not help if the rules are at fault, or the store is full.
    cause: Literal["unknown", "bad input", "no space"] = "unknown"


def perform(job: Job) -> ShardFile | Failure:
    try:
        return _solve_and_write(job)
    except Exception as error:
        trace = without_secrets(traceback.format_exc())
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            return Failure(f"no space is left in {job.inputs.folder}", trace, "no space")
        if isinstance(error, InputError):
            return Failure(one_line(error), trace, "bad input")
        return Failure(one_line(error), trace)


@cache
def load_libraries() -> None:
    """These load much of themselves on first use: a worker's start-up, not a shard's cost."""
    import numpy.ma  # noqa: F401
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows, sink = pa.table({"a": pa.ListArray.from_arrays([0, 1], [0.0])}), pa.BufferOutputStream()
    pq.write_table(rows.filter([True]), sink, compression="zstd")
    pq.ParquetFile(sink.getvalue()).read(use_threads=False)


def _solve_and_write(job: Job) -> ShardFile:
    from kernels.jit import watch_compiler

    load_libraries()
    solve = job.game.solver()
    worker = f"{socket.gethostname()}:{os.getpid()}"
    with watch_compiler() as compilations, cpu_clock() as elapsed_s:

        def cpu_s() -> float:
            return round(max(0, elapsed_s() - compilations.cpu_s), 6)

        rows = solve(job.shard.task, job.inputs)
        return write_shard(rows, job.inputs.folder, job.key, job.run_id, worker, cpu_s)
