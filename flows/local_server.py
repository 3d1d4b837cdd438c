"""A private Prefect server on loopback, as a child process.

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
from contextlib import closing, suppress
from importlib import metadata
from pathlib import Path

from flows.child import Parent
from kernels.cache import cache_root
from pipeline.store.files import replacing


async def serve(parent: Parent) -> None:
    fires_schedules: bool = parent.orders  # such a server lives long, so it has its web page too
    database = Path.cwd() / "prefect.db"
    template = cache_root() / "prefect" / f"{metadata.version('prefect')}.db"
    migrated = False
    with suppress(OSError):
        migrated = bool(shutil.copyfile(template, database))
    os.environ.update(
        PREFECT_HOME=str(Path.cwd()),
        PREFECT_SERVER_DATABASE_MIGRATE_ON_START="false",
        PREFECT_SERVER_REGISTER_BLOCKS_ON_START="false",
        PREFECT_SERVER_UI_ENABLED=str(fires_schedules),
        PREFECT_SERVER_UI_API_URL="/api",
        PREFECT_SERVER_UI_STATIC_DIRECTORY=str(Path.cwd() / "ui"),
    )

    gc.disable()  # importing makes millions of objects and no garbage
    import uvicorn
    from prefect.server.api.server import create_app
    from prefect.server.database import provide_database_interface

    if not migrated:
        await provide_database_interface().create_db()
        _keep(database, template)
    app = create_app(ephemeral=not fires_schedules, final=True)
    gc.freeze()
    gc.enable()

    listener = socket.create_server(("127.0.0.1", 0))
    parent.announce(f"http://127.0.0.1:{listener.getsockname()[1]}/api")
    await uvicorn.Server(uvicorn.Config(app, log_level="warning")).serve([listener])


def _keep(database: Path, template: Path) -> None:
    with suppress(OSError, sqlite3.Error):  # without a writable cache, every run migrates
        template.parent.mkdir(parents=True, exist_ok=True)
        with replacing(template) as copy, closing(sqlite3.connect(database)) as connection:
            connection.execute("VACUUM INTO ?", [str(copy)])


if __name__ == "__main__":
    asyncio.run(serve(Parent()))
