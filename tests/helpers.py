import os
import subprocess
import sys
import time
from pathlib import Path

from pipeline.config.model import load_config, restore_config
from pipeline.job import perform
from pipeline.run import Run

ROOT = Path(__file__).parents[1]


def toy_config(**keys):
    return restore_config({"game": "toy", "name": "toy"} | keys)


def solve_here(config, store, overrides=None, **options):
    """A whole run in this process, for tests of what is solved and not of how it is scheduled."""
    if isinstance(config, str | Path):
        config = load_config(config, overrides)
    run = Run(config, store, **options)
    if run.is_already_published():
        return run.result()
    run.begin()
    for _, jobs in run.stages():
        for job in jobs:
            run.record(job, perform(job), 1)
    if not run.has_ended:
        run.publish()
    return run.checked_result()


def start_command(*arguments, program=("-m", "tests.toy"), **environment):
    return subprocess.Popen(
        [sys.executable, *program, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(ROOT)} | environment,
    )


def command(*arguments, **options):
    """The exit status, standard output and standard error of edgebook as a process of its own."""
    process = start_command(*arguments, **options)
    out, err = process.communicate(timeout=240)
    return process.returncode, out, err


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}
