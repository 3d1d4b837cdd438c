"""A sweep's outline: each metric against the swept value."""

from collections.abc import Sequence

from pipeline.figures import Figure, is_percentage
from pipeline.notation.numbers import formatted, name_and_unit, rounded_text, unit_text
from pipeline.notation.words import as_heading, listed, plural
from pipeline.report.outline import MOST_SERIES, Chapter, Exhibit, Heat, Listing, Outline, Plot
from pipeline.store.names import as_typed_in_sql, quoted, sql_text
from pipeline.store.sweeps import Columns, PublishedSweep


def sweep_outline(published: PublishedSweep, first_rules: Sequence[str]) -> Outline:
    sweep, points = published.sweep, published.points
    metrics = {figure.metric: figure for _, run in reversed(points) for figure in run.summary}
    main, table = points[0][1].summary[0], f"{as_typed_in_sql(sweep.name)}.summary"
    found = [(f, point) for point, run in points for f in run.summary if f.metric == main.metric]
    low, high = (pick(found, key=lambda pair: pair[0].value) for pick in (min, max))

    def at(point: Columns) -> str:
        values = zip(sweep.values, point.values(), strict=True)
        return listed(f"`{key}` = {formatted(value)}" for key, value in values)

    name, unit = name_and_unit(main)
    answer = (
        f"Over {plural(len(points), 'rule set')}, the {name.lower()}{f' ({unit})' * bool(unit)} "
    )
    if low[0].value == high[0].value:
        answer += f"is always {rounded_text(low[0])}."
    else:
        answer += f"runs from {rounded_text(low[0])} with {at(low[1])} "
        answer += f"to {rounded_text(high[0])} with {at(high[1])}."
    ranges = [
        f"`{key}` takes {plural(len(values), 'value')}" for key, values in sweep.values.items()
    ]
    every_point = Listing(
        as_heading(main.metric),
        f"SELECT {', '.join(map(quoted, points[0][0]))}, value, exact, nullif(error, 0) AS error\n"
        f"FROM {table} WHERE metric = {sql_text(main.metric)}",
        _meaning(main),
        _formats(main, 6),
        bar="value",
    )
    return Outline(
        answer,
        [],
        [f"{listed(ranges)}. The rules that follow have {at(points[0][0])}.", *first_rules],
        [
            Chapter("Each figure", [_chart(published, table, one) for one in metrics.values()]),
            Chapter("Each rule set", [every_point]),
        ],
    )


def _chart(published: PublishedSweep, table: str, figure: Figure) -> Exhibit:
    """The key with most values goes across. Each mix of the others is a line, or a grid's row."""
    sweep, point = published.sweep, published.points[0][0]
    sizes = dict(zip(point, map(len, sweep.values.values()), strict=True))
    across = max(
        sizes, key=lambda key: (sizes[key] > 1 and type(point[key]) in (int, float), sizes[key])
    )
    others = [key for key in point if key != across]
    by = ", ".join(others)
    series = (
        f"concat_ws(', ', {', '.join(map(quoted, others))}) AS {quoted(by)}, " if others else ""
    )
    sql = (
        f"SELECT {series}{quoted(across)}, value, exact, nullif(error, 0) AS error\n"
        f"FROM {table} WHERE metric = {sql_text(figure.metric)}"
    )
    title, note = as_heading(figure.metric), _meaning(figure)
    if sweep.size() // sizes[across] > MOST_SERIES:
        return Heat(
            title,
            sql,
            note,
            _formats(figure, 6),
            axes=(by, across),
            value="value",
            brief=_formats(figure, 3)["value"],
        )
    return Plot(title, sql, note, _formats(figure, 6), x=across, y=["value"], by=by or None)


def _meaning(figure: Figure) -> str:
    unit = unit_text(figure.unit)
    return as_heading(figure.meaning) + (f" ({unit})." if unit else ".")


def _formats(figure: Figure, decimals: int) -> dict[str, str]:
    if is_percentage(figure.unit):
        return {"value": f".{decimals}%", "error": ".2g"}
    whole = figure.exact and abs(figure.value) > 99 and figure.value.is_integer()
    return {"value": f",.{0 if whole else decimals}f", "error": ".2g"}
