"""The Python API. Each function imports what it needs when called, so that none pays for all.

`results` is the results folder: by default `EDGEBOOK_RESULTS`, else `./results`. `overrides` maps
dotted keys to values, as `--set` does. Bad input raises `InputError`. For a sweep, `run`,
`resume` and `plan` return a list, with one item for each point.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

    from pipeline.catalogue import TableInfo
    from pipeline.figures import Advice
    from pipeline.forecast import Forecast
    from pipeline.result import RunResult
    from pipeline.run import Run
    from pipeline.status import RunState
    from pipeline.store.folder import Store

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
) -> RunResult | list[RunResult]:
    """Solve a config file or a bundled config and publish its tables, or raise `RunError`."""
    from pipeline.config.model import load_configs
    from pipeline.run import Run

    configs, store = load_configs(config, overrides), _store(results)
    return _launch([Run(one.on(workers), store, fresh=fresh) for one in configs], progress)


def resume(
    name: str, *, results: Location = None, workers: int | None = None, progress: bool = False
) -> RunResult | list[RunResult]:
    """Finish a name's latest run from its stored config."""
    from pipeline.run import Run

    return _launch(Run.resuming(name, _store(results), workers), progress)


def plan(
    config: str | Path,
    *,
    results: Location = None,
    overrides: Overrides = None,
    fresh: bool = False,
) -> Forecast | list[Forecast]:
    """What `run` would solve, and the memory and disk that it would need."""
    from pipeline.config.model import load_configs
    from pipeline.forecast import forecast

    configs = load_configs(config, overrides)
    forecasts = [forecast(one, _store(results), fresh=fresh) for one in configs]
    return forecasts if configs[0].sweep else forecasts[0]


def status(name: str | None = None, *, results: Location = None) -> list[RunState]:
    """Every run of one name, newest first; or each name's latest run and its current one."""
    from pipeline.status import run_states

    return run_states(_store(results), name)


def scan(name: str, table: str, *, results: Location = None) -> pl.LazyFrame:
    """One table of a name's current run."""
    from pipeline.catalogue import scan_table

    return scan_table(_store(results), name, table)


def query(sql: str, *, results: Location = None) -> pl.DataFrame:
    """The rows of a DuckDB query over the published tables."""
    from pipeline.query import answer

    with answer(_store(results), sql) as rows:
        frame: pl.DataFrame = rows.pl()
        return frame


def tables(name: str | None = None, *, results: Location = None) -> list[TableInfo]:
    """The tables that `query` can read, with their columns and what they mean."""
    from pipeline.catalogue import catalogue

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


def _launch(runs: list[Run], progress: bool) -> RunResult | list[RunResult]:
    from edgebook.terminal.progress import watching
    from flows.launch import launch
    from flows.runtime import Runtime

    with Runtime() as runtime, watching(quiet=not progress) as observer:
        launch(runs, runtime, observer)
    ended = [one.checked_result() for one in runs]
    return ended if runs[0].config.sweep else ended[0]
