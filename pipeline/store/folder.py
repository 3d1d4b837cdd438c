"""Where everything lies in a results folder, and which run of a name is current.

shards/<game>/<key>-<run id>-<checksum>.parquet
runs/<name>/<run id>/manifest.json
runs/<name>/<run id>/<table>.parquet

A name's current run is its newest complete one, so saving a manifest publishes.
"""

import json
import logging
import os
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.errors import CheckError, EdgebookError, InputError, suggest
from pipeline.notation.names import same_name
from pipeline.store.manifest import FORMAT_VERSION, Manifest
from pipeline.store.place import Place, place_at

if TYPE_CHECKING:
    import polars as pl

_RUN_ID_FORMAT = "%Y%m%dT%H%M%S_%f"
RUN_ID = re.compile(r"\d{8}T\d{6}_\d{6}")
MANIFEST = "manifest.json"
ABANDONED = ".abandoned"  # an empty file, which even a full disk takes

log = logging.getLogger("edgebook")


class DamagedManifestError(EdgebookError):
    pass


class Store:
    def __init__(self, results: str | Path | None = None) -> None:
        self.root = place_at(str(results or os.environ.get("EDGEBOOK_RESULTS") or "results"))
        if isinstance(address := self.root.address, Path) and os.path.isfile(address):  # noqa: PTH113
            raise InputError(f"cannot keep results in {address}: it is not a folder")
        self._warned: set[str] = set()

    def shard_folder(self, game: str) -> Place:
        return self.root / "shards" / game

    def run_folder(self, name: str, run_id: str) -> Place:
        return self.root / "runs" / name / run_id

    def table_path(self, run: Manifest, table: str) -> Place:
        return self.run_folder(run.name, run.run_id) / f"{table}.parquet"

    def scan(self, run: Manifest, table: str) -> "pl.LazyFrame":
        return self.run_folder(run.name, run.run_id).scan([f"{table}.parquet"])

    def damaged_tables(self, run: Manifest) -> list[str]:
        return [t.name for t in run.tables if self.table_path(run, t.name).checksum() != t.checksum]

    def require_whole_tables(self, run: Manifest) -> None:
        for table in self.damaged_tables(run):
            path = self.table_path(run, table)
            raise CheckError(f"{path} is damaged or missing; run its config again to rebuild it")

    def damaged_manifests(self, name: str) -> dict[str, str]:
        """What is wrong, by run id."""
        found = {}
        for run_id in self.run_ids(name):
            try:
                self.read_or_raise(name, run_id)
            except DamagedManifestError as error:
                found[run_id] = str(error)
        return found

    def names(self, wanted: Callable[[str], bool] = bool) -> list[str]:
        """Those that have a run. Only the folders of wanted names are opened."""
        return [name for name in listing(self.root / "runs") if wanted(name) and self.run_ids(name)]

    def find(self, name: str) -> str | None:
        """The stored name that `name` means, in its own spelling or in SQL's."""
        return next(iter(self.names(lambda stored: same_name(stored, name))), None)

    def runs(self, name: str) -> Iterator[Manifest]:
        """Newest first."""
        for run_id in reversed(self.run_ids(name)):
            if manifest := self.read(name, run_id):
                yield manifest

    def current(self, name: str) -> Manifest | None:
        return next((run for run in self.runs(name) if run.status == "complete"), None)

    def latest(self, name: str) -> Manifest:
        stored = self.find(name)
        if stored and (run := next(self.runs(stored), None)):
            return run
        others = [other for other in self.names() if other != stored]
        raise InputError(f"{self.root} has no run named {name!r}; {suggest(name, others)}")

    def published(self, name: str) -> Manifest:
        stored = self.latest(name).name
        if run := self.current(stored):
            return run
        raise InputError(f"{stored} has no complete run yet; see `edgebook status`")

    def require_writable(self, name: str, game: str) -> None:
        for target in (self.shard_folder(game), self.root / "runs" / name):
            if cause := target.why_unwritable():
                raise InputError(f"cannot write results to {self.root}: {cause}")

    def new_run_id(self, name: str) -> str:
        """Claim an id that sorts after the name's other runs, even if the clock went back."""
        moment = datetime.now(UTC)
        while True:
            for newest in self.run_ids(name)[-1:]:
                taken = datetime.strptime(newest, _RUN_ID_FORMAT).replace(tzinfo=UTC)
                moment = max(moment, taken + timedelta(microseconds=1))
            if self.run_folder(name, time_id(moment)).claim():
                return time_id(moment)

    def save(self, run: Manifest) -> None:
        content = run.model_dump_json(indent=1).encode()
        (self.run_folder(run.name, run.run_id) / MANIFEST).write_bytes(content)

    def run_ids(self, name: str) -> list[str]:
        return list(filter(RUN_ID.fullmatch, listing(self.root / "runs" / name)))

    def read(self, name: str, run_id: str) -> Manifest | None:
        try:
            return self.read_or_raise(name, run_id)
        except DamagedManifestError as error:
            if str(error) not in self._warned:
                self._warned.add(str(error))
                log.warning("%s, so that run is ignored", error)
            return None

    def read_or_raise(self, name: str, run_id: str) -> Manifest | None:
        folder = self.run_folder(name, run_id)
        path = folder / MANIFEST
        try:
            data = json.loads(path.read_bytes())
            if data["format"] <= FORMAT_VERSION:
                # The folder decides, so that a name's folder can be renamed or copied.
                run = Manifest.model_validate(data | {"name": name, "run_id": run_id})
                if run.status == "running" and (folder / ABANDONED).checksum():
                    run.status, run.error = "failed", "its manifest could not be saved"
                return run
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (ValueError, KeyError, TypeError) as error:
            raise DamagedManifestError(f"{path} is damaged") from error
        raise InputError(f"{path} has format {data['format']}, which needs a newer edgebook")


def time_id(moment: datetime) -> str:
    return moment.strftime(_RUN_ID_FORMAT)


def listing(folder: Place) -> list[str]:
    try:
        return folder.children()
    except PermissionError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from error
