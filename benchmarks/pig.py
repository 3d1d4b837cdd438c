"""Pig's solving time against value iteration, how it grows, and the memory at target 1000."""

import math
import time
from collections.abc import Iterator
from pathlib import Path

import polars as pl

import edgebook
from benchmarks.measure import Outcome, measure_run, memory, speed_up
from benchmarks.plain_pig import first_player_win


def outcomes(results: Path) -> Iterator[Outcome]:
    costs = {
        target: measure_run(
            "pig", results, "policies={}", f"name=pig{target}", f"rules.target={target}"
        )
        for target in (200, 500, 1000)
    }
    first_player_win(2)  # compile
    began = time.process_time()
    plain = first_player_win(200)
    baseline_s = time.process_time() - began
    if (
        abs(plain - edgebook.scan("pig200", "summary", results=results).collect()["value"][0])
        > 1e-12
    ):
        raise SystemExit("pig and its baseline disagree")
    yield speed_up("pig to 200", baseline_s, costs[200].kernel_cpu_s, 30)

    smaller, larger = costs[500].kernel_cpu_s, costs[1000].kernel_cpu_s
    power = math.log2(larger / smaller)
    measured = f"power {power:.2f} ({smaller:.3g} and {larger:.3g} CPU-seconds)"
    yield Outcome("pig from 500 to 1000: time grows no faster than the cube", measured, power <= 3)
    yield memory("pig to 1000, a worker", costs[1000].worker_bytes, 1000)
    yield memory("pig to 1000, the command", costs[1000].command_bytes, 1000)
    yield Outcome("pig to 1000, the whole command", f"{costs[1000].wall_s:.1f} s", True)

    # Far ahead, a player still banks at about the usual total. Noise would scatter these.
    certain = edgebook.scan("pig1000", "scores", results=results).filter(
        pl.col("win") == 1, pl.col("bank") < 900
    )
    holds = certain.collect()["first_hold"].to_list()
    sane = bool(holds) and None not in holds and min(holds) >= 10 and max(holds) <= 20
    measured = f"{len(holds):,} pairs, first holds {sorted(set(holds), key=str)}"
    yield Outcome("pig to 1000: where the win chance is 1.0, holds at 10 to 20", measured, sane)
