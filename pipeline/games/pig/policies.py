"""A policy as the kernels take it, from its condition or from a shard's hold intervals."""

from functools import lru_cache

import numpy as np
import pyarrow as pa

from kernels.pig.policy import Policy, edges_of
from pipeline.errors import InputError
from pipeline.games.pig.conditions import COLUMNS

MAX_INTERVALS = 50_000_000


@lru_cache(maxsize=6)  # a worker meets the same few opponents in every shard
def from_condition(text: str, target: int) -> Policy:
    """Evaluated a bank at a time, and only along the columns that the condition reads."""
    import polars as pl

    from pipeline.notation.sql import condition, expression

    parsed = expression(text, COLUMNS)
    used = set(parsed.meta.root_names())
    opponents = target if "opponent" in used else 1
    counts, edges, intervals = [], [], 0
    for bank in range(target):
        if bank == 0 or "bank" in used:
            turns = np.arange(1, target - bank)
            states = pl.DataFrame(
                {
                    "opponent": np.arange(opponents).repeat(len(turns)),
                    "turn": np.tile(turns, opponents),
                }
            ).with_columns(bank=pl.lit(bank, pl.Int64), target=pl.lit(target, pl.Int64))
            holds = (
                condition(parsed, states, text)
                .to_numpy(writable=True)
                .reshape(opponents, len(turns))
            )
        found = edges_of(holds, target - bank)
        counts.append(np.tile(np.diff(found.offsets), target // opponents))
        edges.append(np.tile(found.edges, target // opponents))
        if (intervals := intervals + len(edges[-1]) // 2) > MAX_INTERVALS:
            raise InputError(
                f"{text!r:.80} holds on more than {MAX_INTERVALS:,} separate intervals"
            )
    return Policy(np.append(0, np.concatenate(counts).cumsum()), np.concatenate(edges))


def interval_columns(policy: Policy) -> dict[str, pa.Array]:
    offsets = pa.array(policy.offsets // 2, pa.int32())
    ends = {"first_turn": policy.edges[::2].copy(), "last_turn": policy.edges[1::2] - 1}
    return {name: pa.ListArray.from_arrays(offsets, turns) for name, turns in ends.items()}


def from_intervals(rows: pa.Table) -> Policy:
    first, last = (rows[name].combine_chunks() for name in ("first_turn", "last_turn"))
    edges = np.column_stack([first.flatten().to_numpy(), last.flatten().to_numpy() + 1]).ravel()
    return Policy(2 * np.append(0, first.value_lengths().to_numpy().cumsum()), edges)
