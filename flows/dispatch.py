"""Solve one stage's jobs as plain Dask futures, retrying those that fail."""

from collections.abc import Iterator

from distributed import Client, Future, KilledWorker, as_completed

from pipeline.errors import EdgebookError, one_line
from pipeline.job import Failure, Job, perform
from pipeline.store.manifest import ShardFile

ATTEMPTS = 3


def solve_jobs(client: Client, jobs: list[Job]) -> Iterator[tuple[Job, ShardFile | Failure, int]]:
    """Each job with its last outcome and the attempts it took, as they finish."""
    running: dict[Future[ShardFile | Failure], tuple[Job, int]] = {}
    finishing = as_completed(loop=client.loop, with_results=True, raise_errors=False)

    def submit(batch: list[Job], attempt: int) -> None:
        keys = [f"shard-{job.key}-{job.run_id}-{attempt}-{n}" for n, job in enumerate(batch)]
        futures = client.map(_perform, [_Opaque(job) for job in batch], key=keys)
        running.update(zip(futures, ((job, attempt) for job in batch), strict=True))
        finishing.update(futures)

    submit(jobs, 1)
    for future, outcome in finishing:
        job, attempt = running.pop(future)
        if future.status == "error":
            outcome = _as_failure(outcome[1])
        elif not isinstance(outcome, ShardFile | Failure):
            raise EdgebookError("lost the Dask cluster")
        # A future still held would be solved again if its worker were lost.
        future.release()
        if isinstance(outcome, Failure) and not outcome.bad_input and attempt < ATTEMPTS:
            submit([job], attempt + 1)
        else:
            yield job, outcome, attempt


class _Opaque:
    """Keeps Dask from searching a job's fields for futures and taking them apart."""

    def __init__(self, job: Job) -> None:
        self.job = job


def _perform(wrapped: _Opaque) -> ShardFile | Failure:
    return perform(wrapped.job)


def _as_failure(error: BaseException) -> Failure:
    if isinstance(error, KilledWorker):
        return Failure("its worker died; it may have run out of memory")
    return Failure(one_line(error))
