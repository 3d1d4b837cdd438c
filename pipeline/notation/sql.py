"""Users' SQL expressions over a few named columns, evaluated by polars."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from pipeline.errors import InputError, suggest

MAX_LENGTH = 2_000


_ORDERINGS = ("Lt", "LtEq", "Gt", "GtEq")

Columns = list[str] | Mapping[str, pl.DataType]  # a list is of whole numbers


def _schema(columns: Columns) -> pl.Schema:
    return pl.Schema(columns if isinstance(columns, Mapping) else dict.fromkeys(columns, pl.Int64))


def expression(text: str, columns: Columns) -> pl.Expr:
    parsed = _parse(text)
    for name in parsed.meta.root_names():
        if name not in columns:
            raise InputError(f"unknown column {name!r}; {suggest(name, columns)}")
    try:
        by_row = parsed.meta.is_row_separable(schema=_schema(columns))
        nodes = list(_nodes(json.loads(parsed.meta.serialize(format="json"))))
    except (pl.exceptions.PolarsError, RecursionError) as error:
        raise InputError(f"{text!r:.80} cannot be evaluated: {_first_line(error)}") from None
    constant = not parsed.meta.root_names() and "Len" not in nodes and parsed.meta.is_scalar()
    if not (by_row or constant):
        raise InputError(f"{text!r:.80} must read one row at a time")
    if any(_is_ordering(node) and _is_ordering(node["BinaryExpr"]["left"]) for node in nodes):
        raise InputError(f"{text!r:.80} chains comparisons; join them with AND, or use BETWEEN")
    return parsed


def _parse(text: str) -> pl.Expr:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the SQL is longer than {MAX_LENGTH:,} characters")
    if re.search(r"\b(max|min)\s*\(", text, re.IGNORECASE):
        raise InputError(f"{text!r:.80} must read one row at a time; use greatest or least")
    # polars would raise a whole number to a power in 32 bits, and overflow silently.
    sql = re.sub(r"\bpow(er)?\s*\(", "power(CAST(1 AS DOUBLE) * ", text.lower())
    # Dividing by 8.0 would be in decimals, which is four times slower and keeps fewer digits.
    sql = re.sub(r"(/\s*\d+)\.0*(?![\w.])", r"\1", sql)
    try:
        pl.sql_expr(sql)
        return pl.sql_expr(f"({sql}\n)")  # in brackets, a stray last word cannot be an alias
    except pl.exceptions.PolarsError as error:
        cause = _first_line(error)
        reason = "" if cause.startswith("unable to parse") else f": {cause}"
        raise InputError(f"{text!r:.80} does not parse as SQL{reason}") from None


def _nodes(tree: Any) -> Iterator[Any]:
    yield tree
    if isinstance(tree, dict | list):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from _nodes(branch)


def _is_ordering(node: Any) -> bool:
    return isinstance(node, dict) and node.get("BinaryExpr", {}).get("op") in _ORDERINGS


def evaluate(parsed: pl.Expr, rows: pl.DataFrame, text: str) -> pl.Series:
    """One value for each row."""
    try:
        values = rows.with_columns(_value=parsed)["_value"]
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{text!r:.80} cannot be evaluated: {_first_line(error)}") from None
    if values.has_nulls():
        row = rows.filter(values.is_null()).row(0, named=True)
        where = ", ".join(f"{name} {row[name]}" for name in dict.fromkeys(parsed.meta.root_names()))
        raise InputError(f"{text!r:.80} is null" + f" at {where}" * bool(where))
    return values


def condition(parsed: pl.Expr, rows: pl.DataFrame, text: str) -> pl.Series:
    values = evaluate(parsed, rows, text)
    if values.dtype != pl.Boolean:
        raise InputError(f"{text!r:.80} is not a condition: it should be true or false")
    return values


def require_condition(text: str, columns: Columns) -> None:
    no_rows = pl.DataFrame(schema=_schema(columns))
    condition(expression(text, columns), no_rows, text)


def _first_line(error: Exception) -> str:
    return str(error).strip().split("\n")[0]
