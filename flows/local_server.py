"""A private Prefect server on loopback, as a child process: `python -m flows.local_server`.

Prefect's own temporary server outlives a killed command, and two first runs at once corrupt its
database. Here each run gets a copy of a database that is migrated once. The store, not Prefect, is
the record of what was done, so the copy is thrown away.
"""

import asyncio
import gc
import os
import shutil
import socket
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from importlib import metadata
from pathlib import Path

from flows.child import become_child
from kernels.cache import cache_root
from pipeline.store.files import replacing


async def serve(announce: Callable[[str], object]) -> None:
    database = Path.cwd() / "prefect.db"
    template = cache_root() / "prefect" / f"{metadata.version('prefect')}.db"
    migrated = False
    with suppress(OSError):
        migrated = bool(shutil.copyfile(template, database))
    os.environ.update(
        PREFECT_HOME=str(Path.cwd()),
        PREFECT_SERVER_DATABASE_MIGRATE_ON_START="false",
        PREFECT_SERVER_REGISTER_BLOCKS_ON_START="false",
        PREFECT_SERVER_UI_ENABLED="false",
    )

    gc.disable()  # importing makes millions of objects and no garbage
    import uvicorn
    from prefect.server.api.server import create_app
    from prefect.server.database import provide_database_interface

    if not migrated:
        await provide_database_interface().create_db()
        _keep(database, template)
    app = create_app(ephemeral=True, final=True)
    gc.freeze()
    gc.enable()

    listener = socket.create_server(("127.0.0.1", 0))
    announce(f"http://127.0.0.1:{listener.getsockname()[1]}/api")
    await uvicorn.Server(uvicorn.Config(app, log_level="warning")).serve([listener])


def _keep(database: Path, template: Path) -> None:
    with suppress(OSError, sqlite3.Error):  # without a writable cache, every run migrates
        template.parent.mkdir(parents=True, exist_ok=True)
        with replacing(template) as copy, closing(sqlite3.connect(database)) as connection:
            connection.execute("VACUUM INTO ?", [str(copy)])


if __name__ == "__main__":
    asyncio.run(serve(become_child()))
