"""The commands. Each imports what it needs when called, so that `--help` is quick."""

import json as json_text
import sys
import tomllib
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import App, Parameter

from edgebook import api
from edgebook.terminal import reports
from edgebook.terminal.text import print_columns
from pipeline.errors import EdgebookError, InputError

if TYPE_CHECKING:
    from pipeline.run import Run

app = App(
    name="edgebook",
    help="Exact values, optimal strategies and house edges of card and dice games.",
    help_epilogue="Exit status: 0 done, 1 a run or a check failed, 2 bad input. "
    "Add --debug to any command for tracebacks.",
    default_parameter=Parameter(negative=(), show_default=False),
    suppress_keyboard_interrupt=False,
    result_action="return_value",
)

Configs = Annotated[str, Parameter(help="A TOML file, or the name of a bundled config.")]
Results = Annotated[
    str | None, Parameter(help="The results folder. Default: EDGEBOOK_RESULTS, else ./results.")
]
Settings = Annotated[
    list[str] | None,
    Parameter(name="--set", help="Override a key, as KEY=VALUE. Repeatable.", json_list=False),
]
Workers = Annotated[int | None, Parameter(help="Local worker processes. Default: one a core.")]
Fresh = Annotated[bool, Parameter(help="Solve every shard again, even those already solved.")]
Json = Annotated[bool, Parameter(help="Print JSON.")]


@app.command(sort_key=1)
def run(
    *config: Configs,
    settings: Settings = None,
    workers: Workers = None,
    fresh: Fresh = False,
    results: Results = None,
    json: Json = False,
) -> int:
    """Solve configs and publish their tables."""
    from pipeline.config.model import load_configs
    from pipeline.run import Run
    from pipeline.store.folder import Store
    from pipeline.store.names import name_key

    families = [load_configs(one, _overrides(settings)) for one in _at_least_one(config)]
    names = set()
    for name in (
        n for family in families for n in {family[0].family_name, *(c.name for c in family)}
    ):
        if name_key(name) in names:
            raise InputError(f"two of these configs are named {name!r}")
        names.add(name_key(name))
    store = Store(results)
    return _launch(
        [[Run(one.on(workers), store, fresh=fresh) for one in f] for f in families], json
    )


@app.command(sort_key=2)
def plan(
    *config: Configs,
    settings: Settings = None,
    fresh: Fresh = False,
    results: Results = None,
    json: Json = False,
) -> None:
    """Show the stages, the shards to solve and why, and the memory and disk. Solves nothing."""
    overrides = _overrides(settings)
    plans = [
        api.plan(one, results=results, overrides=overrides, fresh=fresh)
        for one in _at_least_one(config)
    ]
    for one in plans:
        if json:
            for point in one if isinstance(one, list) else [one]:
                _print_json(asdict(point))
        else:
            reports.show_sweep_plan(one) if isinstance(one, list) else reports.show_plan(one)


@app.command(sort_key=3)
def configs(name: str | None = None, /) -> None:
    """List the bundled configs, or print one to start from."""
    from pipeline.config.bundled import bundled_config

    if name:
        print(bundled_config(name).read_text("utf-8"), end="")
        return
    bundled = {name: tomllib.loads(path.read_text("utf-8")) for name, path in api.configs().items()}
    print_columns([(name, config["title"]) for name, config in bundled.items()])


@app.command(sort_key=4)
def status(name: str | None = None, /, *, results: Results = None, json: Json = False) -> None:
    """Show runs, their progress, and failed shards with their errors."""
    states = api.status(name, results=results)
    if json:
        _print_json([asdict(state) for state in states])
    elif states:
        reports.show_status(states)
    else:
        print("No runs yet. `edgebook configs` lists some to try.", file=sys.stderr)


@app.command(sort_key=5)
def resume(
    name: str, /, *, workers: Workers = None, results: Results = None, json: Json = False
) -> int:
    """Finish a run from its stored config."""
    from pipeline.run import Run
    from pipeline.store.folder import Store

    return _launch([Run.resuming(name, Store(results), workers)], json)


@app.command(sort_key=6)
def query(
    sql: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    format: Literal["table", "csv", "json", "parquet"] | None = None,
    out: Path | None = None,
    results: Results = None,
) -> None:
    """Query the published tables in SQL.

    Parameters
    ----------
    sql
        DuckDB's SQL, as in "SELECT * FROM summary".
    format
        Default: by the suffix of --out, else table.
    out
        Write to this file.
    """
    from edgebook.export import export
    from pipeline.query import answer
    from pipeline.store.folder import Store

    with answer(Store(results), sql) as rows:
        export(rows, format, out)


@app.command(sort_key=7)
def tables(name: str | None = None, /, *, results: Results = None, json: Json = False) -> None:
    """List tables and their columns, with their meaning."""
    found = api.tables(name, results=results)
    _print_json([asdict(table) for table in found]) if json else reports.show_tables(found)


@app.command(sort_key=8)
def advise(
    name: str,
    /,
    *,
    settings: Settings = None,
    results: Results = None,
    json: Json = False,
    **position: str,
) -> None:
    """Give every move's value in one position, best first.

    Parameters
    ----------
    name
        A stored run, a bundled config or a TOML file.
    position
        The game's own options, such as --hand "Kd Qh". Give none to see them listed.
    """
    from pipeline.advice import advise
    from pipeline.store.folder import Store

    advice = advise(name, Store(results), position, _overrides(settings))
    _print_json(asdict(advice)) if json else reports.show_advice(advice)


def _at_least_one(configs: tuple[str, ...]) -> tuple[str, ...]:
    if not configs:
        raise InputError(f"name a TOML file, or a bundled config: {', '.join(api.configs())}")
    return configs


def _overrides(settings: list[str] | None) -> dict[str, object]:
    from pipeline.config.document import parse_setting

    return dict(map(parse_setting, settings or []))


def _print_json(value: object) -> None:
    print(json_text.dumps(value), flush=True)


def _launch(families: list[list["Run"]], json: bool) -> int:
    """One run's failure does not stop the next."""
    from edgebook.terminal.errors import report_error
    from edgebook.terminal.progress import watching
    from flows.launch import launch
    from flows.runtime import Runtime

    exit_status = 0
    with Runtime() as runtime:
        for n, planned in enumerate(families):
            runs = [one.replanned() for one in planned] if n else planned
            with watching() as observer:
                launch(runs, runtime, observer)
            for one in runs:
                try:
                    one.checked_result()
                except EdgebookError as error:
                    exit_status = max(exit_status, report_error(error))
            sweep, ended = runs[0].config.sweep, [one.result() for one in runs]
            if json:
                for result in ended:
                    _print_json(result.as_json())
                continue
            print("\n" * bool(n), end="")
            reports.show_sweep(sweep.name, ended) if sweep else reports.show_run(ended[0])
    return exit_status
