"""Dask schedulers and workers as a user would start them, each a process of its own."""

from contextlib import contextmanager

from tests.helpers import background, is_listening, wait_until


@contextmanager
def scheduler(port, *options, host="127.0.0.1", **keywords):
    listening = ["--host", host, "--port", port, "--dashboard-address", f"{host}:0"]
    with background("distributed.cli.dask_scheduler", *listening, *options, **keywords) as process:
        wait_until(lambda: is_listening(port, host))
        yield process


def worker(address, *options, host="127.0.0.1", threads=1, **keywords):
    listening = ["--host", host, "--no-dashboard", "--dashboard-address", f"{host}:0"]
    arguments = [address, *listening, "--nthreads", threads, *options]
    return background("distributed.cli.dask_worker", *arguments, **keywords)


class RefusingCluster:
    def __init__(self, login):
        raise TypeError(f"wrong password {login['password']} for {login['user']}")
