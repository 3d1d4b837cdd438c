"""SQL over a store's published tables, through DuckDB."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import duckdb
import pyarrow as pa

from pipeline.catalogue import SQL_TYPES, Part, schemas
from pipeline.errors import InputError, suggest
from pipeline.interrupts import interruptible
from pipeline.store.folder import Store
from pipeline.store.names import as_typed_in_sql, quoted, sql_name
from pipeline.store.place import Place
from pipeline.views import VIEWS

# The rest could write files or load code. CREATE and SET reach only the in-memory database,
# and MULTI is what PIVOT becomes.
_ALLOWED = ("SELECT", "EXPLAIN", "CREATE", "SET", "CALL", "PRAGMA", "MULTI")
_EXPLAIN = re.compile(r"explain\s*(?:\(\s*(?:analy|format)[^)]*\))?(?:\s*analy[sz]e)?", re.I)
_LISTS_TABLES = re.compile(r"\b(show|pragma|information_schema|duckdb_|pg_|sqlite_)", re.I)
_DAMAGED = "is damaged or missing; run its config again to rebuild it"
_ARROW_TYPES = {
    "VARCHAR": pa.string(),
    "DOUBLE": pa.float64(),
    "BIGINT": pa.int64(),
    "BOOLEAN": pa.bool_(),
    "TIMESTAMP": pa.timestamp("us"),
}


@contextmanager
def answer(store: Store, sql: str) -> Iterator[duckdb.DuckDBPyRelation]:
    """The last statement's rows. They are computed as they are read, within the block."""
    with TemporaryDirectory(prefix="edgebook-sql-") as spill:
        settings = {"autoinstall_known_extensions": "false", "temp_directory": spill}
        with duckdb.connect(config=dict(settings)) as database:
            tables: list[str] = []
            try:
                _require_read_only(database, sql)
                tables = _attach(database, store, sql, Path(spill))
                with interruptible(database.interrupt):
                    rows = database.sql(sql)
                    if rows is None:
                        raise InputError("the SQL returns no rows; end it with a SELECT")
                    yield rows
            except duckdb.Error as error:
                raise InputError(_cause(error, store, tables)) from error


def _require_read_only(database: duckdb.DuckDBPyConnection, sql: str) -> None:
    for statement in database.extract_statements(sql):
        if statement.type.name not in _ALLOWED:
            raise InputError(f"query only reads, so {statement.type.name} is refused; see --out")
        if statement.type.name == "EXPLAIN":  # which runs its statement, given ANALYZE
            explained = _EXPLAIN.split(statement.query, maxsplit=1)[-1]
            _require_read_only(database, explained)


def _attach(
    database: duckdb.DuckDBPyConnection, store: Store, sql: str, scratch: Path
) -> list[str]:
    database.execute("SET enable_progress_bar = false; SET python_enable_replacements = false")
    if not isinstance(store.root.address, Path):
        from pipeline.store.s3 import file_system

        database.register_filesystem(file_system())
    tables = [view.name for view in VIEWS]
    for view in VIEWS:
        schema = pa.schema([(column.name, _ARROW_TYPES[column.type]) for column in view.columns])
        rows = list(view.rows(store)) if view.name in sql.lower() else []
        database.register(view.name, pa.Table.from_pylist(rows, schema))
    for schema in schemas(store):
        owner = quoted(sql_name(schema.name))
        named = re.search(rf"(?<!\w){re.escape(owner[1:-1])}(?!\w)", sql, re.IGNORECASE)
        if named:
            schema.warn()
        if named or not schema.is_point:
            tables += [f"{as_typed_in_sql(schema.name)}.{table}" for table in schema.tables]
        # Opening a file costs a millisecond, and a store may have thousands.
        if named or _LISTS_TABLES.search(sql):
            database.execute(f"CREATE SCHEMA IF NOT EXISTS {owner}")
            for table, parts in schema.tables.items():
                union = " UNION ALL BY NAME ".join(
                    _select(database, part, scratch) for part in parts
                )
                database.execute(f"CREATE OR REPLACE VIEW {owner}.{quoted(table)} AS {union}")
    return tables


def _select(database: duckdb.DuckDBPyConnection, part: Part, scratch: Path) -> str:
    point = "".join(f"{_literal(value)} AS {quoted(key)}, " for key, value in part.point.items())
    select = f"SELECT {point}* FROM {_parquet(part.path, scratch)}"
    try:
        database.execute(f"DESCRIBE {select}").fetchall()
    except duckdb.Error:  # only a query that reads this table should fail
        nulls = ", ".join(f"NULL AS {quoted(column.name)}" for column in part.record.columns)
        return f"SELECT {point}{nulls} WHERE error({_text(f'{part.path} {_DAMAGED}')})"
    return select


def _literal(value: bool | int | float | str) -> str:
    return f"{_text(str(value))}::{SQL_TYPES[type(value)]}"


def _text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _parquet(place: Place, scratch: Path) -> str:
    path = place.address
    if isinstance(path, Path) and re.search(
        r"[*?[]", str(path)
    ):  # DuckDB would read it as a pattern
        link = scratch / f"{uuid4().hex}.parquet"
        link.symlink_to(path)
        path = link
    return f"read_parquet({_text(str(path))}, hive_partitioning = false)"


def _cause(error: duckdb.Error, store: Store, tables: list[str]) -> str:
    message = " ".join(str(error).split("\n\nLINE ")[0].split())
    if message.endswith(_DAMAGED):
        return message.partition(": ")[2]
    if missing := re.search(r'Table with name "?(.+?)"? does not exist', message):
        name = missing[1]
        if len(tables) == len(VIEWS):
            return f"no table is named {name!r}: {store.root} has no complete run yet"
        qualified = [table for table in tables if table.endswith(f".{name}")]
        return f"no table is named {name!r}; {suggest(name, qualified or tables)}"
    if 'near "-"' in message:
        message += "; in SQL, write a name's - as _"
    if 'near "."' in message:
        message += '; a name that is an SQL word needs quotes, as in "full".summary'
    return f"bad SQL: {message}"
