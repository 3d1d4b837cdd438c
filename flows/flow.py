"""The Prefect flow: one task for each stage, and one to publish.

A Prefect task for each shard would cost a hundred times what a Dask future does.
"""

import logging
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import zip_longest

from distributed import Client
from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.exceptions import TerminationSignal

from flows.dispatch import solve_jobs
from pipeline.job import Job
from pipeline.progress import Observer, progress_of
from pipeline.run import Run


def run_flow(runs: Sequence[Run], client: Client, observer: Observer) -> None:
    """A sweep's runs go in step, so that one's narrow stage does not leave workers idle."""
    # Runs are reached by closure: Prefect would copy an argument, and send it to its server.
    name, ledgers = runs[0].config.family_name, [run.ledger for run in runs]

    def solve(stage: str, wanted: dict[str, list[tuple[Run, Job]]]) -> None:
        observer.advance(progress_of(name, stage, ledgers))
        for job, outcome, attempts in solve_jobs(client, [same[0][1] for same in wanted.values()]):
            for n, (run, own_job) in enumerate(wanted[job.key]):
                run.record(own_job, outcome, 0 if n else attempts)
            observer.advance(progress_of(name, stage, ledgers))

    def publish() -> None:
        for run in runs:
            if not run.has_ended:
                observer.announce(f"{run.config.name}: assembling the tables")
                run.finish()
        for run in runs:
            if run.error:
                raise run.error  # so that Prefect shows the flow as failed

    @flow(name="edgebook", flow_run_name=_literal(f"{name} {runs[0].manifest.run_id}"))
    def solve_and_publish(name: str, run_id: str) -> None:
        for step in zip_longest(*(run.stages() for run in runs)):
            due = [(run, stage) for run, stage in zip(runs, step, strict=True) if stage]
            wanted = defaultdict(list)  # by key: points can have shards in common
            for run, stage in due:
                for job in stage.jobs:
                    wanted[job.key].append((run, job))
            _as_task("solve", due[0][1].name, solve, due[0][1].name, wanted)
        _as_task("publish", "publish", publish)

    # Errors reach the user as one line; Prefect would print each as a traceback too.
    consoles = [h for h in _prefect_handlers() if isinstance(h, logging.StreamHandler)]
    levels = [console.level for console in consoles]
    if "PREFECT_LOGGING_LEVEL" not in os.environ:
        for console in consoles:
            console.setLevel(logging.CRITICAL)
    try:
        solve_and_publish(name, runs[0].manifest.run_id)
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
