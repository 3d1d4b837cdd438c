"""A real run, measured from outside, and a figure held against its target."""

import json
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

import edgebook


@dataclass(frozen=True)
class Outcome:
    claim: str
    measured: str
    met: bool


@dataclass(frozen=True)
class Cost:
    kernel_cpu_s: float
    wall_s: float
    worker_bytes: int  # the largest worker's peak
    command_bytes: int


def measure_run(config: str, results: Path, *settings: str) -> Cost:
    arguments = ["run", config, "--fresh", "--json", "--results", str(results)]
    arguments += [f"--set={setting}" for setting in settings]
    peaks: defaultdict[int, int] = defaultdict(int)
    with psutil.Popen(
        [sys.executable, "-m", "edgebook", *arguments], stdout=subprocess.PIPE
    ) as command:
        while command.poll() is None:
            with suppress(psutil.Error):
                for process in (command, *command.children(recursive=True)):
                    peaks[process.pid] = max(peaks[process.pid], process.memory_info().rss)
            time.sleep(0.05)
        if command.returncode:
            raise SystemExit(f"{config} failed")
        run = json.load(command.stdout)
    sql = f"SELECT DISTINCT worker FROM shards WHERE run_id = '{run['run_id']}'"
    workers = edgebook.query(sql, results=results)["worker"]
    worker_bytes = max(peaks[int(worker.rpartition(":")[2])] for worker in workers)
    return Cost(run["kernel_cpu_s"], run["wall_s"], worker_bytes, peaks[command.pid])


def speed_up(what: str, baseline_s: float, ours_s: float, target: float) -> Outcome:
    ratio = baseline_s / ours_s
    measured = f"{ratio:.1f} times ({ours_s:.3g} against {baseline_s:.3g} CPU-seconds)"
    return Outcome(f"{what}: at least {target:g} times the baseline", measured, ratio >= target)


def memory(what: str, peak_bytes: int, limit_mb: int) -> Outcome:
    peak_mb = peak_bytes / 1e6
    return Outcome(f"{what}: under {limit_mb} MB", f"{peak_mb:.0f} MB", peak_mb < limit_mb)
