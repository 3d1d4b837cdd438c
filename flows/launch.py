"""Carry a planned run to its end, starting Prefect and Dask only if a shard needs solving."""

from contextlib import suppress

from flows.runtime import Runtime
from pipeline.errors import InputError, RunError, one_line
from pipeline.progress import Observer
from pipeline.run import Run, RunResult


def launch(run: Run, runtime: Runtime, observer: Observer) -> RunResult:
    """Raises `RunError` if the run fails, after recording why."""
    if result := run.already_published():
        return result
    run.begin()
    try:
        if run.has_work():
            client = runtime.client_for(run.config, observer)
            from flows.flow import run_flow

            run_flow(run, client, observer)
        else:
            run.publish()
    except BaseException as error:
        interrupted = not isinstance(error, Exception)
        if not run.is_published:
            with suppress(OSError):  # a full disk must not hide the first error
                run.end(*(("interrupted", None) if interrupted else ("failed", one_line(error))))
        if interrupted or isinstance(error, InputError):
            raise
        if not run.is_published:
            raise RunError(run.result()) from error
    return run.result()
