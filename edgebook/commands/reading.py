"""Asking about games and their tables."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from edgebook import api
from edgebook.commands.options import Json, Results, Settings, overrides_of, print_json
from edgebook.terminal import reports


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


def tables(name: str | None = None, /, *, results: Results = None, json: Json = False) -> None:
    """List tables and their columns, with their meaning."""
    found = api.tables(name, results=results)
    print_json([asdict(table) for table in found]) if json else reports.show_tables(found)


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

    advice = advise(name, Store(results), position, overrides_of(settings))
    print_json(asdict(advice)) if json else reports.show_advice(advice)
