"""A Dask cluster on loopback, as a child process: `python -m flows.local_cluster WORKERS GAME`.

Started from here, workers never import the user's script, so it needs no `__main__` guard.
"""

import asyncio
import logging
import sys
from collections.abc import Callable

from flows.child import become_child

_DASK_SETTINGS = {
    # With a queue on each worker, a shard that kills it would take its neighbour down too.
    "distributed.scheduler.worker-saturation": 1.0,
    "distributed.scheduler.allowed-failures": 0,  # attempts are counted in `flows.dispatch`
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.worker.memory.monitor-interval": "1s",
    # Dask would have glibc return memory at once, and kernels would page it in again each time.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 64 << 20,
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 16 << 20,
}


async def serve(workers: int, game: str, announce: Callable[[str], object]) -> None:
    import dask

    dask.config.set(_DASK_SETTINGS)
    from dask.system import CPU_COUNT
    from distributed import LocalCluster

    async with LocalCluster(
        n_workers=workers or CPU_COUNT,
        threads_per_worker=1,
        memory_limit=0,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.WARNING,
        preload=[f"from flows.local_cluster import warm_up\nwarm_up({game!r})"],
        asynchronous=True,
    ) as cluster:
        announce(cluster.scheduler_address)
        await asyncio.Event().wait()


def warm_up(game: str) -> None:
    """In a worker: import the solver while the command is still waiting for Prefect."""
    import gc
    from pkgutil import resolve_name

    from pipeline.job import load_libraries

    load_libraries()
    resolve_name(game)().solver()
    gc.freeze()  # or each collection walks every imported module


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1]), sys.argv[2], become_child()))
