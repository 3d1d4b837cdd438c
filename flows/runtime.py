"""The Prefect server and the Dask cluster that a command's runs share, started on first need."""

from __future__ import annotations

import gc
import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from flows.child import Child
from kernels.cache import cache_root
from pipeline.config.model import Config
from pipeline.errors import EdgebookError
from pipeline.progress import Observer

if TYPE_CHECKING:
    from distributed import Client

_NO_TELEMETRY = {"DO_NOT_TRACK": "1", "PREFECT_SERVER_ANALYTICS_ENABLED": "false"}
_DRAIN_TIMEOUT_S = 3

# Prefect's event and log workers belong to the process, so its threads' runs take turns.
_ONE_AT_A_TIME = threading.RLock()


class Runtime(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self.enter_context(_ONE_AT_A_TIME)
        self._has_prefect = False
        self._cluster = self.enter_context(ExitStack())
        self._client: Client | None = None
        self._workers: int | None = None

    def client_for(self, config: Config, observer: Observer) -> Client:
        """Have Prefect ready for a flow, and connect to a cluster of the config's size."""
        workers = config.heading.cluster.workers
        if self._client and self._client.status == "running" and self._workers == workers:
            return self._client
        observer.announce(f"{config.family_name}: starting Prefect and Dask")
        self._cluster.close()
        self._client = None

        # Both children start before the slow imports here, so that all three overlap.
        server = None if self._has_prefect else self._start_server()
        game = f"{type(config.game).__module__}:{type(config.game).__name__}"
        arguments = ["flows.local_cluster", str(workers or 0), game]
        cluster = Child("Dask cluster", arguments, _environment())
        self._cluster.callback(cluster.stop)
        with _importing():
            from distributed import Client

            if not self._has_prefect:
                self.enter_context(_prefect_api(server))
                self._has_prefect = True
        client = Client(cluster.address(), set_as_default=False)
        self._cluster.callback(client.close, timeout=2)
        self._client, self._workers = client, workers
        return client

    def _start_server(self) -> Child | None:
        for variable, value in _NO_TELEMETRY.items():
            os.environ.setdefault(variable, value)
        if os.environ.get("PREFECT_API_URL"):
            return None
        inherited = {k: v for k, v in _environment().items() if not k.startswith("PREFECT_")}
        server = Child("Prefect server", ["flows.local_server"], inherited | _NO_TELEMETRY)
        self.callback(server.stop)
        return server


def _environment() -> dict[str, str]:
    return {**os.environ, "EDGEBOOK_CACHE": str(cache_root())}


@contextmanager
def _importing() -> Iterator[None]:
    """Collections during Prefect's import find nothing and cost a third of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def _prefect_api(own_server: Child | None) -> Iterator[None]:
    """Point Prefect at the user's server if a profile names one, else at ours."""
    from prefect import settings
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    import flows.flow  # noqa: F401 - while the server is still starting

    with ExitStack() as stack:
        if own_server and not settings.PREFECT_API_URL.value():
            stack.enter_context(_no_proxy_for_loopback())
            # If our own server is gone it will not come back, so there is little to wait for.
            ours: dict[Any, object] = {
                settings.PREFECT_API_URL: own_server.address(),
                settings.PREFECT_CLIENT_MAX_RETRIES: 1,
            }
            stack.enter_context(settings.temporary_settings(ours))
        else:
            _require_server(settings.PREFECT_API_URL.value())
        try:
            yield
        finally:
            # Left running, they would retry against a server that is gone.
            # From a thread, because under a notebook's event loop this would only make a coroutine.
            with ThreadPoolExecutor() as threads:
                for worker in (EventsWorker, APILogWorker):
                    threads.submit(worker.drain_all, timeout=_DRAIN_TIMEOUT_S)


def _require_server(url: str) -> None:
    from prefect import get_client

    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            place = url.rpartition("@")[2]
            raise EdgebookError(
                f"the Prefect server at {place} does not answer ({error}); "
                "start it, or unset PREFECT_API_URL to use a private one"
            )


@contextmanager
def _no_proxy_for_loopback() -> Iterator[None]:
    variable = "no_proxy" if "no_proxy" in os.environ else "NO_PROXY"
    before = os.environ.get(variable)
    if before != "*":
        os.environ[variable] = ",".join(filter(None, [before, "127.0.0.1"]))
    try:
        yield
    finally:
        if before is None:
            os.environ.pop(variable, None)
        else:
            os.environ[variable] = before
