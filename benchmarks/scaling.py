"""What a second worker gains, and what the pipeline spends on each shard."""

import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.empty import Empty
from benchmarks.measure import Outcome, measure_run
from flows.launch import launch
from flows.runtime import Runtime
from pipeline.config.model import restore_config
from pipeline.games import GAMES
from pipeline.progress import Observer
from pipeline.run import Run
from pipeline.store.folder import Store

_PAYTABLES = 7  # of the game with a seen card, at 10 to 15 CPU-seconds each
_FLAT = 1.25


def outcomes(results: Path) -> Iterator[Outcome]:
    yield from _second_worker(results)
    yield _overhead(results)


class _Times(NamedTuple):
    kernel_cpu_s: float
    solving_s: float  # from handing out the first shard to hearing of the last
    command_s: float


def _second_worker(results: Path) -> Iterator[Outcome]:
    measure_run("holdem-bonus", results)  # compile
    one, two = (_time_sweep(results, workers) for workers in (1, 2))
    work_s, ratio = one.kernel_cpu_s, one.solving_s / two.solving_s
    yield Outcome("the job is a minute or more of kernel work", f"{work_s:.0f} s", work_s >= 60)
    measured = f"{ratio:.2f} times ({two.solving_s:.1f} s against {one.solving_s:.1f})"
    yield Outcome("two workers: solving at least 1.8 times as fast as one", measured, ratio >= 1.8)
    ratio = one.command_s / two.command_s
    measured = f"{ratio:.2f} times ({two.command_s:.1f} s against {one.command_s:.1f})"
    yield Outcome("two workers: the whole command, with start-up and assembly", measured, True)


def _time_sweep(results: Path, workers: int) -> _Times:
    arguments = ["holdem-bonus-exposed", f"--set=sweep.rules.ante.pays.flush=1..{_PAYTABLES}"]
    arguments += ["--fresh", "--json", f"--workers={workers}", f"--results={results}"]
    began = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "edgebook", "run", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as command:
        lines = [(time.perf_counter(), line) for line in command.stdout or ()]
    if command.returncode:
        raise SystemExit(f"the sweep failed: {lines[-1][1]}")
    progress = [moment for moment, line in lines if re.search(r"\d/[\d,]+ shards", line)]
    work_s = sum(json.loads(line)["kernel_cpu_s"] for _, line in lines if line.startswith("{"))
    return _Times(work_s, progress[-1] - progress[0], time.perf_counter() - began)


def _overhead(results: Path) -> Outcome:
    GAMES["empty"] = Empty.import_path()
    with Runtime() as runtime:

        def seconds(shards: int, attempt: int) -> float:
            began, store = time.perf_counter(), Store(results / f"empty-{shards}-{attempt}")
            run = Run(restore_config({"game": "empty", "name": "empty", "shards": shards}), store)
            launch([run], runtime, Observer())
            run.checked_result()
            return time.perf_counter() - began

        seconds(50, 0)  # start Prefect and Dask
        fixed, few, many = (
            statistics.median(seconds(shards, attempt) for attempt in range(5))
            for shards in (1, 500, 5000)
        )
    few_ms, many_ms = 1000 * (few - fixed) / 499, 1000 * (many - fixed) / 4999
    return Outcome(
        f"overhead a shard: at 5,000 shards within {_FLAT} times that at 500",
        f"{many_ms / few_ms:.2f} times ({many_ms:.2f} ms against {few_ms:.2f})",
        many_ms <= _FLAT * few_ms,
    )
