"""The Python API. Each function imports what it needs when called, so that none pays for all.

`results` is the results folder: by default `EDGEBOOK_RESULTS`, else `./results`. `overrides` maps
dotted keys to values, as `--set` does. Bad input raises `InputError`.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

    from pipeline.figures import Advice
    from pipeline.forecast import Forecast
    from pipeline.run import Run, RunResult
    from pipeline.status import RunState
    from pipeline.store.folder import Store
    from pipeline.views import TableInfo

Location = str | Path | None
Overrides = Mapping[str, object] | None


def run(
    config: str | Path,
    *,
    results: Location = None,
    overrides: Overrides = None,
    workers: int | None = None,
    fresh: bool = False,
    progress: bool = False,
) -> RunResult:
    """Solve a config file or a bundled config and publish its tables, or raise `RunError`."""
    from pipeline.config.model import load_config
    from pipeline.run import Run

    planned = Run(load_config(config, overrides).on(workers), _store(results), fresh=fresh)
    return _launch(planned, progress)


def resume(
    name: str, *, results: Location = None, workers: int | None = None, progress: bool = False
) -> RunResult:
    """Finish a name's latest run from its stored config."""
    from pipeline.run import Run

    return _launch(Run.resuming(name, _store(results), workers), progress)


def plan(
    config: str | Path,
    *,
    results: Location = None,
    overrides: Overrides = None,
    fresh: bool = False,
) -> Forecast:
    """What `run` would solve, and the memory and disk that it would need."""
    from pipeline.config.model import load_config
    from pipeline.forecast import forecast

    return forecast(load_config(config, overrides), _store(results), fresh=fresh)


def status(name: str | None = None, *, results: Location = None) -> list[RunState]:
    """Every run of one name, newest first; or each name's latest run and its current one."""
    from pipeline.status import run_states

    return run_states(_store(results), name)


def scan(name: str, table: str, *, results: Location = None) -> pl.LazyFrame:
    """One table of a name's current run."""
    from pipeline.store.reader import scan_files

    return scan_files([_store(results).published_table(name, table)])


def query(sql: str, *, results: Location = None) -> pl.DataFrame:
    """The rows of a DuckDB query over the published tables."""
    from pipeline.query import answer

    with answer(_store(results), sql) as rows:
        frame: pl.DataFrame = rows.pl()
        return frame


def tables(name: str | None = None, *, results: Location = None) -> list[TableInfo]:
    """The tables that `query` can read, with their columns and what they mean."""
    from pipeline.views import catalogue

    return catalogue(_store(results), name)


def advise(
    name: str | Path, *, results: Location = None, overrides: Overrides = None, **position: object
) -> Advice:
    """Every move's value in one position, best first. `position` holds the game's options."""
    from pipeline.advice import advise

    return advise(name, _store(results), position, overrides or {})


def configs() -> dict[str, Path]:
    """The bundled configs' files, by name."""
    from pipeline.config.bundled import bundled_configs

    return bundled_configs()


def _store(results: Location) -> Store:
    from pipeline.store.folder import Store

    return Store(results)


def _launch(planned: Run, progress: bool) -> RunResult:
    from edgebook.terminal.progress import watching
    from flows.launch import launch
    from flows.runtime import Runtime

    with Runtime() as runtime, watching(quiet=not progress) as observer:
        return launch(planned, runtime, observer)
