"""Solve one stage's jobs as plain Dask futures, retrying those that fail."""

from collections.abc import Iterator
from uuid import uuid4

from distributed import Client, Future, KilledWorker, as_completed

from pipeline.errors import EdgebookError, one_line
from pipeline.job import Failure, Job, perform
from pipeline.store.manifest import ShardFile

ATTEMPTS = 3

# In a wide stage, neighbouring shards share a future, and whatever their solver has cached.
_FUTURES_A_WORKER = 12
_LARGEST_BATCH = 8

Outcome = ShardFile | Failure


class _Batch:
    """Not a list or a dataclass, which Dask would search for futures and take apart."""

    def __init__(self, jobs: list[Job], attempt: int) -> None:
        self.jobs, self.attempt = jobs, attempt

    def perform(self) -> list[Outcome]:
        return [perform(job) for job in self.jobs]


def solve_jobs(client: Client, jobs: list[Job]) -> Iterator[tuple[Job, Outcome, int]]:
    """Each job with its last outcome and the attempts it took, as they finish."""
    running: dict[Future[list[Outcome]], _Batch] = {}
    finishing = as_completed(loop=client.loop, with_results=True, raise_errors=False)

    def submit(batches: list[_Batch]) -> None:
        submission = uuid4().hex
        keys = [f"shards-{submission}-{n}" for n in range(len(batches))]
        futures = client.map(_Batch.perform, batches, key=keys)
        running.update(zip(futures, batches, strict=True))
        finishing.update(futures)

    workers = max(1, len(client.nthreads()))
    size = min(_LARGEST_BATCH, max(1, len(jobs) // (workers * _FUTURES_A_WORKER)))
    submit([_Batch(jobs[start : start + size], 1) for start in range(0, len(jobs), size)])
    for future, outcomes in finishing:
        batch, status = running.pop(future), future.status
        future.release()  # a future still held would be solved again if its worker were lost
        if status == "error" and len(batch.jobs) > 1:  # any of them may be to blame
            submit([_Batch([job], batch.attempt) for job in batch.jobs])
            continue
        if status == "error":
            outcomes = [_as_failure(outcomes[1])]
        elif not isinstance(outcomes, list):
            raise EdgebookError("lost the Dask cluster")
        for job, outcome in zip(batch.jobs, outcomes, strict=True):
            if isinstance(outcome, Failure) and not outcome.bad_input and batch.attempt < ATTEMPTS:
                submit([_Batch([job], batch.attempt + 1)])
            else:
                yield job, outcome, batch.attempt


def _as_failure(error: BaseException) -> Failure:
    if isinstance(error, KilledWorker):
        return Failure("its worker died; it may have run out of memory")
    return Failure(one_line(error))
