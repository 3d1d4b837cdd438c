"""Every table that SQL can name, with its columns and its files."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.errors import InputError, suggest
from pipeline.store.folder import Store
from pipeline.store.manifest import Manifest, TableRecord
from pipeline.store.names import as_typed_in_sql, same_name
from pipeline.store.reader import scan_files
from pipeline.store.sweeps import Columns, published_points, sweep_named
from pipeline.views import VIEWS

if TYPE_CHECKING:
    import polars as pl

SQL_TYPES = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", str: "VARCHAR"}


@dataclass(frozen=True)
class Part:
    """A run's table. In a sweep's, each point is a part, with columns for the swept keys."""

    point: Columns
    path: Path
    record: TableRecord


@dataclass(frozen=True)
class TableInfo:
    sql: str  # how a query names it
    meaning: str
    rows: int | None
    path: str | None  # if it is one file
    columns: list[dict[str, str]]  # name, type, meaning


Schema = dict[str, list[Part]]  # by table


def schema_named(store: Store, name: str) -> tuple[str, Schema]:
    """The tables of a run or a sweep, and the name's stored spelling."""
    if sweep := sweep_named(store, name):
        return sweep.name, _schema(store, published_points(store, sweep))
    run = store.published(name)
    return run.name, _schema(store, [({}, run)])


def schemas(store: Store, *, points: bool = True) -> Iterator[tuple[str, Schema]]:
    runs = list(filter(None, map(store.current, store.names())))
    sweeps = [
        name for name in {r.sweep.name: None for r in runs if r.sweep} if sweep_named(store, name)
    ]
    yield from (schema_named(store, name) for name in sweeps)
    for run in runs:
        if not any(same_name(run.name, name) for name in sweeps) and (points or not run.sweep):
            yield run.name, _schema(store, [({}, run)])


def scan_table(store: Store, name: str, table: str) -> "pl.LazyFrame":
    import polars as pl

    name, schema = schema_named(store, name)
    if table not in schema:
        raise InputError(f"{name} has no table {table!r}; {suggest(table, schema)}")
    parts = (
        scan_files([part.path]).select(
            *(
                pl.lit(value, pl.Series([value]).dtype).alias(key)
                for key, value in part.point.items()
            ),
            pl.all(),
        )
        for part in schema[table]
    )
    return pl.concat(parts, how="diagonal_relaxed")


def catalogue(store: Store, name: str | None = None) -> list[TableInfo]:
    """One name's tables; or every name's, and those that span runs."""
    found = []
    for owner, schema in [schema_named(store, name)] if name else schemas(store, points=False):
        for table, parts in schema.items():
            first = parts[0]
            columns = [
                {"name": key, "type": SQL_TYPES[type(value)], "meaning": "a swept key"}
                for key, value in first.point.items()
            ]
            columns += {
                c.name: c.model_dump() for part in parts for c in part.record.columns
            }.values()
            rows, path = (
                sum(part.record.rows for part in parts),
                None if first.point else str(first.path),
            )
            found.append(
                TableInfo(
                    f"{as_typed_in_sql(owner)}.{table}", first.record.meaning, rows, path, columns
                )
            )
    for view in [] if name else VIEWS:
        columns = [column.model_dump() for column in view.columns]
        found.append(TableInfo(view.name, view.meaning, None, None, columns))
    return found


def _schema(store: Store, runs: list[tuple[Columns, Manifest]]) -> Schema:
    schema: Schema = {}
    for point, run in runs:
        for record in run.tables:
            schema.setdefault(record.name, []).append(
                Part(point, store.table_path(run, record.name), record)
            )
    return schema
