"""Users' SQL expressions over a few named columns, evaluated by polars."""

import polars as pl

from pipeline.errors import InputError, suggest

MAX_LENGTH = 2_000


def expression(text: str, columns: list[str]) -> pl.Expr:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the SQL is longer than {MAX_LENGTH:,} characters")
    try:
        # In brackets, or a stray word at the end would be taken for an alias.
        parsed = pl.sql_expr(f"({text.lower()}\n)")
    except pl.exceptions.PolarsError as error:
        cause = _first_line(error)
        reason = "" if cause.startswith("unable to parse") else f": {cause}"
        raise InputError(f"{text!r:.80} does not parse as SQL{reason}") from None
    for name in parsed.meta.root_names():
        if name not in columns:
            raise InputError(f"unknown column {name!r}; {suggest(name, columns)}")
    try:
        by_row = parsed.meta.is_row_separable(schema=dict.fromkeys(columns, pl.Int64))
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{text!r:.80} cannot be evaluated: {_first_line(error)}") from None
    if not by_row and (parsed.meta.root_names() or not parsed.meta.is_scalar()):
        raise InputError(
            f"{text!r:.80} must read one row at a time; for max or min, use greatest or least"
        )
    return parsed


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


def _first_line(error: Exception) -> str:
    return str(error).strip().split("\n")[0]
