"""The Prefect flow: one task for each stage, and one to publish.

A Prefect task for each shard would cost a hundred times what a Dask future does.
"""

import logging
import os
from collections.abc import Callable

from distributed import Client
from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.exceptions import TerminationSignal

from flows.dispatch import solve_jobs
from pipeline.job import Job
from pipeline.progress import Observer, progress_of
from pipeline.run import Run


def run_flow(run: Run, client: Client, observer: Observer) -> None:
    # The run is reached by closure: Prefect would copy an argument, and send it to its server.
    def solve(stage: str, jobs: list[Job]) -> None:
        observer.advance(progress_of(run.ledger, stage))
        for job, outcome, attempts in solve_jobs(client, jobs):
            run.record(job, outcome, attempts)
            observer.advance(progress_of(run.ledger, stage))

    @flow(name="edgebook", flow_run_name=_literal(f"{run.config.name} {run.manifest.run_id}"))
    def solve_and_publish(name: str, run_id: str) -> None:
        for stage, jobs in run.stages():
            _as_task("solve", stage, solve, stage, jobs)
        observer.announce(f"{name}: assembling the tables")
        _as_task("publish", "publish", run.publish)

    # Errors reach the user as one line; Prefect would print each as a traceback too.
    consoles = [h for h in _prefect_handlers() if isinstance(h, logging.StreamHandler)]
    levels = [console.level for console in consoles]
    if "PREFECT_LOGGING_LEVEL" not in os.environ:
        for console in consoles:
            console.setLevel(logging.CRITICAL)
    try:
        solve_and_publish(run.config.name, run.manifest.run_id)
    except TerminationSignal:
        raise KeyboardInterrupt from None
    finally:
        for console, level in zip(consoles, levels, strict=True):
            console.setLevel(level)


def _as_task(kind: str, name: str, function: Callable[..., None], *arguments: object) -> None:
    @task(name=kind, task_run_name=_literal(name), cache_policy=NO_CACHE, persist_result=False)
    def step() -> None:
        function(*arguments)

    step()


def _literal(text: str) -> Callable[[], str]:
    """Prefect would read braces in a plain string as a template."""
    return lambda: text


def _prefect_handlers() -> set[logging.Handler]:
    names = ("", "prefect", "prefect.flow_runs", "prefect.task_runs")
    handlers = {handler for name in names for handler in logging.getLogger(name).handlers}
    return {handler for handler in handlers if type(handler).__module__.startswith("prefect")}
