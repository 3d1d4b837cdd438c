"""SQL over a store's published tables, through DuckDB."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import duckdb

from pipeline.errors import CheckError, EdgebookError, InputError, suggest
from pipeline.notation.names import as_typed_in_sql, quoted, sql_name, sql_text
from pipeline.store.folder import Store
from pipeline.store.place import Place
from pipeline.tables.catalogue import SQL_TYPES, Part, Schema, schemas
from pipeline.tables.interrupts import interruptible
from pipeline.tables.views import VIEWS, View

# The rest could write files or load code. CREATE and SET reach only the in-memory database,
# and MULTI is what PIVOT becomes.
_ALLOWED = ("SELECT", "EXPLAIN", "CREATE", "SET", "CALL", "PRAGMA", "MULTI")
_EXPLAIN = re.compile(r"explain\s*(?:\(\s*(?:analy|format)[^)]*\))?(?:\s*analy[sz]e)?", re.I)
_LISTS_TABLES = re.compile(r"\b(show|pragma|information_schema|duckdb_|pg_|sqlite_)", re.I)
_DAMAGED = "is damaged or missing; run its config again to rebuild it"
_ARROW_TYPES = {
    "VARCHAR": "string",
    "DOUBLE": "float64",
    "BIGINT": "int64",
    "BOOLEAN": "bool",
    "TIMESTAMP": "timestamp[us]",
}


class Database:
    """In memory, with views of the tables that are attached to it."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, store: Store, scratch: Path) -> None:
        self.connection, self._store, self._scratch = connection, store, scratch
        self.sql = connection.sql
        connection.execute(
            "SET enable_progress_bar = false; SET python_enable_replacements = false"
        )
        if not isinstance(store.root.address, Path):
            from pipeline.store.s3 import file_system

            connection.register_filesystem(file_system())

    def register(self, view: View) -> None:
        import pyarrow as pa

        types = [(c.name, pa.type_for_alias(_ARROW_TYPES[c.type])) for c in view.columns]
        rows = pa.Table.from_pylist(list(view.rows(self._store)), pa.schema(types))
        self.connection.register(view.name, rows)

    def attach(self, schema: Schema, mentioned_in: str | None = None) -> None:
        """Every table, or those that a query mentions: opening a file costs a millisecond."""
        owner = quoted(sql_name(schema.name))
        self.connection.execute(f"CREATE SCHEMA IF NOT EXISTS {owner}")
        for table, parts in schema.tables.items():
            if mentioned_in is None or table in mentioned_in.lower():
                union = " UNION ALL BY NAME ".join(map(self._select, parts))
                self.connection.execute(
                    f"CREATE OR REPLACE VIEW {owner}.{quoted(table)} AS {union}"
                )

    def _select(self, part: Part) -> str:
        point = "".join(
            f"{_literal(value)} AS {quoted(key)}, " for key, value in part.point.items()
        )
        select = f"SELECT {point}* FROM {_parquet(part.path, self._scratch)}"
        try:
            self.connection.execute(f"DESCRIBE {select}").fetchall()
        except duckdb.Error:  # only a query that reads this table should fail
            nulls = ", ".join(f"NULL AS {quoted(column.name)}" for column in part.record.columns)
            return f"SELECT {point}{nulls} WHERE error({sql_text(f'{part.path} {_DAMAGED}')})"
        return select


@contextmanager
def database_of(store: Store) -> Iterator[Database]:
    with TemporaryDirectory(prefix="edgebook-sql-") as spill:
        settings = {"autoinstall_known_extensions": "false", "temp_directory": spill}
        with duckdb.connect(config=dict(settings)) as connection:
            try:
                with interruptible(connection.interrupt):
                    yield Database(connection, store, Path(spill))
            except duckdb.Error as error:
                raise _explained(error, store) from error


@contextmanager
def answer(store: Store, sql: str) -> Iterator[duckdb.DuckDBPyRelation]:
    """The last statement's rows. They are computed as they are read, within the block."""
    with database_of(store) as database:
        _require_read_only(database.connection, sql)
        everything = bool(_LISTS_TABLES.search(sql))
        for view in VIEWS:
            if everything or view.name in sql.lower():
                database.register(view)

        def is_named(name: str) -> bool:
            word = re.escape(quoted(sql_name(name))[1:-1])
            return bool(re.search(rf"(?<!\w){word}(?!\w)", sql, re.IGNORECASE))

        for schema in schemas(store, bool if everything else is_named):
            if is_named(schema.name):
                schema.warn()
            database.attach(schema, None if everything else sql)
        if (rows := database.sql(sql)) is None:
            raise InputError("the SQL returns no rows; end it with a SELECT")
        yield rows


def _require_read_only(database: duckdb.DuckDBPyConnection, sql: str) -> None:
    for statement in database.extract_statements(sql):
        if statement.type.name not in _ALLOWED:
            raise InputError(f"query only reads, so {statement.type.name} is refused; see --out")
        if statement.type.name == "EXPLAIN":  # which runs its statement, given ANALYZE
            explained = _EXPLAIN.split(statement.query, maxsplit=1)[-1]
            _require_read_only(database, explained)


def _literal(value: bool | int | float | str) -> str:
    return f"{sql_text(str(value))}::{SQL_TYPES[type(value)]}"


def _parquet(place: Place, scratch: Path) -> str:
    path = place.address
    if isinstance(path, Path) and set("*?[") & set(str(path)):  # DuckDB would read a pattern
        link = scratch / f"{uuid4().hex}.parquet"
        link.symlink_to(path)
        path = link
    return f"read_parquet({sql_text(str(path))}, hive_partitioning = false)"


def _explained(error: duckdb.Error, store: Store) -> EdgebookError:
    message = " ".join(str(error).split("\n\nLINE ")[0].split())
    if message.endswith(_DAMAGED):
        return CheckError(message.partition(": ")[2])
    return InputError(_fault_in_sql(message, store))


def _fault_in_sql(message: str, store: Store) -> str:
    if missing := re.search(r'Table with name "?(.+?)"? does not exist', message):
        name = missing[1]
        tables = [view.name for view in VIEWS]
        for schema in (one for one in schemas(store) if not one.is_point):
            tables += [f"{as_typed_in_sql(schema.name)}.{table}" for table in schema.tables]
        if len(tables) == len(VIEWS):
            return f"no table is named {name!r}: {store.root} has no complete run yet"
        qualified = [table for table in tables if table.endswith(f".{name}")]
        return f"no table is named {name!r}; {suggest(name, qualified or tables)}"
    if 'near "-"' in message:
        message += "; in SQL, write a name's - as _"
    if 'near "."' in message:
        message += '; a name that is an SQL word needs quotes, as in "full".summary'
    return f"bad SQL: {message}"
