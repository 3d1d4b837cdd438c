"""Have a game judge a strategy that a user hands in."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from pipeline.asking.advice import rules_of
from pipeline.config.document import read_text
from pipeline.errors import InputError, one_line
from pipeline.figures import Figure
from pipeline.notation.paths import typed_path
from pipeline.notation.words import plain_word
from pipeline.store.folder import Store

MAX_BYTES = 500_000_000
MAX_ROWS = 6_000_000

Source = str | Path | pl.DataFrame | pl.LazyFrame


def evaluate(
    name: str | Path,
    tables: Sequence[Source],
    store: Store,
    overrides: Mapping[str, object],
    otherwise: str | None,
) -> dict[str, Figure]:
    """The game gets every cell as text, and in `_place` where each row came from."""
    config = rules_of(name, store, overrides)
    if not tables:
        raise InputError("give the strategy as one or more CSV or Parquet files")
    rows = pl.concat(map(_as_text, tables), how="diagonal").fill_null("")
    return {one.metric: one for one in config.game.evaluate(config.spec, rows, otherwise)}


def _as_text(table: Source) -> pl.DataFrame:
    if isinstance(table, pl.DataFrame | pl.LazyFrame):
        label, rows = "the table", table.lazy().collect()
    elif Path(table).suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{table} is a workbook; save the strategy's sheet as CSV")
    elif Path(table).suffix.lower() != ".parquet":
        return _read_csv(typed_path(table))
    else:
        label, rows = str(table), _read_parquet(typed_path(table))
    place = pl.format("{}, row {}", pl.lit(label), pl.int_range(1, pl.len() + 1))
    _require_distinct(label, list(map(plain_word, rows.columns)))
    plain = (name for name, kind in rows.schema.items() if not kind.is_nested())
    return rows.select(
        pl.selectors.by_name(list(plain)).cast(pl.String).name.map(plain_word), _place=place
    )


def _require_distinct(label: str | Path, names: list[str]) -> None:
    for name in (name for name in names if name and names.count(name) > 1):
        raise InputError(f"{label} has two columns named {name!r}")


def _read_parquet(path: Path) -> pl.DataFrame:
    try:
        rows = pl.scan_parquet(path.absolute(), glob=False).head(MAX_ROWS + 1).collect()
    except (OSError, pl.exceptions.PolarsError) as error:
        raise InputError(f"cannot read {path}: {one_line(error)}") from error
    _require_few_rows(path, len(rows))
    return rows


def _require_few_rows(path: Path, rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{path} is past the limit of {MAX_ROWS:,} rows")


def _read_csv(path: Path) -> pl.DataFrame:
    """The header is the first line with `hand`. Titles, blank lines and spaces are ignored."""
    text = read_text(path, str(path), MAX_BYTES)
    _require_few_rows(path, text.count("\n") - 1)
    header = next((line for line in text.split("\n", 50)[:50] if _names_a_hand(line)), None)
    if header is None:
        raise InputError(f"{path} has no header with the column 'hand'")
    reader = csv.reader(
        io.StringIO(text), delimiter=max(",;\t|", key=header.count), skipinitialspace=True
    )
    try:
        lines = [
            (reader.line_num, cells) for row in reader if any(cells := [c.strip() for c in row])
        ]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from error
    start = next((n for n, (_, cells) in enumerate(lines) if "hand" in map(plain_word, cells)), 0)
    names, body = list(map(plain_word, lines[start][1])), lines[start + 1 :]
    _require_distinct(path, names)
    for number, _ in ((number, cells) for number, cells in body if any(cells[len(names) :])):
        raise InputError(f"{path}, line {number}: there are more cells than the header has")
    columns = {
        name: [c[n] if n < len(c) else "" for _, c in body] for n, name in enumerate(names) if name
    }
    columns["_place"] = [f"{path}, line {number}" for number, _ in body]
    return pl.DataFrame(columns, dict.fromkeys(columns, pl.String))


def _names_a_hand(line: str) -> bool:
    return "hand" in (cell.strip('" ').lower() for cell in re.split("[,;\t|]", line))
