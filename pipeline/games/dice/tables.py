"""What the tables of all three modes have in common."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

import polars as pl

from pipeline.contract.game import Table

EXACT = "the same, as a fraction; null if the game is solved in floats"
OPENING = {"opening": "the two dice thrown first"}
POSITION = {"score": "the player's total", "dice": "the dice that the player has left"}
MOVE = {"move": "hold, or the die to throw"}

_TYPES = dict.fromkeys(["score"], pl.Int32()) | dict.fromkeys(["reached"], pl.Boolean())


def exact_name(column: str) -> str:
    return "exact" if column == "value" else f"exact_{column}"


def with_exact(numbers: Mapping[str, str]) -> dict[str, str]:
    return {
        name: text
        for column, meaning in numbers.items()
        for name, text in ((column, meaning), (exact_name(column), EXACT))
    }


def small_table(
    name: str,
    meaning: str,
    labels: Mapping[str, str],
    numbers: Mapping[str, str],
    rows: Iterable[Sequence[object]],
    *,
    exact: bool = True,
    decision: str | None = None,
) -> Table:
    """Each row has its labels, then fractions, which become floats with their text beside them."""
    data: list[list[object]] = []
    for row in rows:
        data.append([*row[: len(labels)]])
        for number in (Fraction(n) for n in row[len(labels) :]):  # type: ignore[call-overload]
            data[-1] += [float(number), str(number) if exact else None]
    schema: dict[str, pl.DataType] = {label: _TYPES.get(label, pl.String()) for label in labels}
    schema |= {c: pl.Float64() if c in numbers else pl.String() for c in with_exact(numbers)}
    frame = pl.LazyFrame(data, schema, orient="row")
    key = [label for label in labels if label not in ("reached", decision)]
    return Table(name, meaning, {**labels, **with_exact(numbers)}, frame, key, decision)


def win_draw_lose(value: Fraction, draw: Fraction) -> tuple[Fraction, Fraction, Fraction]:
    return (1 - draw + value) / 2, draw, (1 - draw - value) / 2


CHANCES = {"win": "the first player's chance of winning", "draw": "of a draw", "lose": "of losing"}


def outcomes_table(value: Fraction, draws: Mapping[str, Fraction], *, exact: bool = True) -> Table:
    labels = {"tie_break": "how both players choose among equally good moves"}
    rows = [(rule, *win_draw_lose(value, draw)) for rule, draw in draws.items()]
    return small_table("outcomes", "how the game ends", labels, CHANCES, rows, exact=exact)


def openings_table(rows: Iterable[Sequence[object]], *, exact: bool = True) -> Table:
    labels = OPENING | {"reply": "the opponent's opening in the simultaneous game; otherwise null"}
    numbers = {"value": "the first player's value", "chance": "how often the opening is played"}
    return small_table(
        "openings", "each opening's worth", labels, numbers, rows, exact=exact, decision="chance"
    )
