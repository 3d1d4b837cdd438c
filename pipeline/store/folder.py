"""Where everything lies in a results folder, and which run of a name is current.

shards/<game>/<key>-<run id>-<checksum>.parquet
runs/<name>/<run id>/manifest.json
runs/<name>/<run id>/<table>.parquet

A name's current run is its newest complete one, so renaming a manifest into place publishes.
"""

import json
import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pipeline.errors import InputError, suggest
from pipeline.store.files import replacing
from pipeline.store.manifest import FORMAT_VERSION, Manifest
from pipeline.store.names import same_name

_RUN_ID_FORMAT = "%Y%m%dT%H%M%S_%f"
_RUN_ID = re.compile(r"\d{8}T\d{6}_\d{6}")

log = logging.getLogger("edgebook")


class Store:
    def __init__(self, results: str | Path | None = None) -> None:
        location = str(results or os.environ.get("EDGEBOOK_RESULTS") or "results")
        if re.match(r"\w+://", location):
            raise InputError(
                f"results must be a folder; {location.split(':')[0]}:// is not supported"
            )
        self.root = Path(os.path.abspath(os.path.expanduser(location)))  # noqa: PTH100, PTH111

    def shard_folder(self, game: str) -> Path:
        return self.root / "shards" / game

    def run_folder(self, name: str, run_id: str) -> Path:
        return self.root / "runs" / name / run_id

    def table_path(self, run: Manifest, table: str) -> Path:
        return self.run_folder(run.name, run.run_id) / f"{table}.parquet"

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
            nearest = next(path for path in (target, *target.parents) if os.path.lexists(path))
            if not nearest.is_dir():
                raise InputError(f"cannot write results to {self.root}: {nearest} is not a folder")
            if not os.access(nearest, os.W_OK | os.X_OK):
                raise InputError(f"cannot write results to {self.root}: {nearest} is read-only")

    def new_run_id(self, name: str) -> str:
        """Claim an id that sorts after the name's other runs, even if the clock went back."""
        moment = datetime.now(UTC)
        (self.root / "runs" / name).mkdir(parents=True, exist_ok=True)
        while True:
            for newest in self.run_ids(name)[-1:]:
                taken = datetime.strptime(newest, _RUN_ID_FORMAT).replace(tzinfo=UTC)
                moment = max(moment, taken + timedelta(microseconds=1))
            with suppress(FileExistsError):
                self.run_folder(name, moment.strftime(_RUN_ID_FORMAT)).mkdir()
                return moment.strftime(_RUN_ID_FORMAT)

    def save(self, run: Manifest) -> None:
        with replacing(self.run_folder(run.name, run.run_id) / "manifest.json") as temporary:
            temporary.write_text(run.model_dump_json(indent=1), "utf-8")

    def run_ids(self, name: str) -> list[str]:
        return list(filter(_RUN_ID.fullmatch, listing(self.root / "runs" / name)))

    def read(self, name: str, run_id: str) -> Manifest | None:
        path = self.run_folder(name, run_id) / "manifest.json"
        try:
            data = json.loads(path.read_bytes())
            if data["format"] <= FORMAT_VERSION:
                # The folder decides, so that a name's folder can be renamed or copied.
                return Manifest.model_validate(data | {"name": name, "run_id": run_id})
        except FileNotFoundError:
            return None
        except (OSError, ValueError, KeyError, TypeError):
            log.warning("%s is damaged, so that run is ignored", path)
            return None
        raise InputError(f"{path} has format {data['format']}, which needs a newer edgebook")


def listing(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208 - thousands of shards need no Path each
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from error
