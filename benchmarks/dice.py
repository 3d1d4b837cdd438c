"""Dice against plain fractions, and its cost and memory as the game grows."""

import time
from collections.abc import Iterator
from pathlib import Path

import edgebook
from benchmarks.measure import Outcome, measure_run, memory, speed_up
from benchmarks.plain_dice import Sequential

LARGER = {6: [4, 6, 8, 10, 12, 20], 8: [2, 3, 4, 6, 8, 10, 12, 20]}


def outcomes(results: Path) -> Iterator[Outcome]:
    def figure(name: str, metric: str) -> str:
        exact: str = (
            edgebook.scan(name, "summary", results=results)
            .filter(metric=metric)
            .collect()["exact"][0]
        )
        return exact

    cost = measure_run("dice-sequential", results)
    began = time.process_time()
    plain = max(Sequential((4, 6, 8, 12, 20), 21, passing=True).opening_values().values())
    baseline_s = time.process_time() - began
    if str(plain) != figure("dice-sequential", "value"):
        raise SystemExit("dice-sequential and its baseline disagree")
    yield speed_up("dice-sequential", baseline_s, cost.kernel_cpu_s, 100)

    per_state = {}
    for count, dice in LARGER.items():
        name = f"dice{count}"
        cost = measure_run(
            "dice-sequential", results, f"name={name}", f"rules.dice={dice}", "output.moves=false"
        )
        states = int(figure(name, "states"))
        per_state[count] = cost.kernel_cpu_s / states * 1e9
        yield memory(f"{count} dice, {states:,} states, a worker", cost.worker_bytes, 2000)
        yield Outcome(f"{count} dice, the whole command", f"{cost.wall_s:.1f} s", True)
    ratio = per_state[8] / per_state[6]
    measured = f"{ratio:.2f} times ({per_state[8]:.0f} and {per_state[6]:.0f} ns)"
    yield Outcome("a state of 8 dice: at most twice the cost of one of 6", measured, ratio <= 2)
