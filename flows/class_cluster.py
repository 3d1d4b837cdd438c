"""The cluster class that a config names, as a child process.

From here it cancels its jobs or pods even if the command is killed.
"""

import re
import threading
from collections.abc import Iterator
from pkgutil import resolve_name
from typing import Any

from flows.child import Parent
from pipeline.config.cluster import Cluster
from pipeline.errors import SECRET_NAME, EdgebookError, InputError, one_line


def serve(parent: Parent) -> None:
    settings: Cluster = parent.orders
    try:
        cluster = _class_named(str(settings.class_name))(**settings.arguments or {})
        parent.wind_up = cluster.close
        if settings.workers:
            cluster.scale(settings.workers)
        parent.announce((cluster.scheduler_address, getattr(cluster, "security", None)))
    except Exception as error:
        cause = one_line(error)
        for secret in _secrets(settings.arguments):
            cause = cause.replace(secret, "***")
        kind = InputError if isinstance(error, InputError | TypeError) else EdgebookError
        parent.announce(kind(f"{settings.class_name} did not start: {cause}"))
    threading.Event().wait()


def _class_named(name: str) -> Any:
    from distributed.deploy.cluster import Cluster as DaskCluster

    try:
        found = resolve_name(name)
    except (ImportError, AttributeError) as error:
        raise InputError(str(error)) from error
    # SSHCluster is a function, and Dask Gateway's class has no base.
    if not (
        name.endswith("Cluster") or (isinstance(found, type) and issubclass(found, DaskCluster))
    ):
        raise InputError("it is not a Dask cluster class")
    return found


def _secrets(value: object, key: str = "") -> Iterator[str]:
    """Text under a key such as `password`, or after one, as in `export TOKEN=...`."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _secrets(item, f"{key} {name}")
    elif isinstance(value, list):
        for item in value:
            yield from _secrets(item, key)
    elif isinstance(value, str) and value.strip():
        if SECRET_NAME.search(key):
            yield " ".join(value.split())
        for name, text in re.findall(r"(\w+)=['\"]?([^\s'\"]+)", value):
            if SECRET_NAME.search(name):
                yield text


if __name__ == "__main__":
    serve(Parent())
