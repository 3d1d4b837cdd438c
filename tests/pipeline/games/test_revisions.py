"""A solver whose output changes needs a new revision, or stale shards would be reused."""

import hashlib

import polars as pl
import pytest

from pipeline.config.model import load_config
from pipeline.games import GAMES
from pipeline.job import perform
from pipeline.run import Run

# game: (revision, bundled config, overrides, digest of the shards)
GOLDEN = {
    "holdem": (
        1,
        "holdem-bonus-exposed",
        {"output.strategy": ["flop", "turn"], "output.hands": "AA"},
        "76632e4c94f91e85",
    ),
}


@pytest.mark.parametrize("game", sorted(set(GAMES) - {"toy"}))
def test_a_revision_keeps_its_output(game, store):
    revision, name, overrides, expected = GOLDEN[game]
    run, digest = Run(load_config(name, overrides), store), hashlib.sha256()
    run.begin()
    for _, jobs in run.stages():
        needed = {need for entry in run.ledger.entries.values() for need in entry.shard.needs}
        for job in (job for n, job in enumerate(jobs) if n < 3 or job.shard.name in needed):
            run.record(job, stored := perform(job), 1)
            rows = pl.read_parquet(run.ledger.folder / stored.file)
            digest.update(rows.write_csv(float_precision=9).encode())
    assert (run.config.game.revision, digest.hexdigest()[:16]) == (revision, expected)
