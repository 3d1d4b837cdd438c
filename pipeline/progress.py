"""What a run tells whoever is watching."""

from dataclasses import dataclass

from pipeline.ledger import Ledger


@dataclass(frozen=True)
class Progress:
    name: str
    stage: str
    shards: int
    shards_done: int
    failed: int
    work: float  # of the shards that this run has to solve
    work_done: float


class Observer:
    """Silent unless overridden."""

    def announce(self, message: str) -> None:
        pass

    def advance(self, progress: Progress) -> None:
        pass


def progress_of(ledger: Ledger, stage: str) -> Progress:
    counts, work = ledger.counts, ledger.work
    done = work["solved"] + work["failed"]
    shards_done = counts["solved"] + counts["reused"]
    name = ledger.config.name
    return Progress(
        name,
        stage,
        len(ledger.entries),
        shards_done,
        counts["failed"],
        done + work["pending"],
        done,
    )
