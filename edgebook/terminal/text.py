"""Plain columns of text. Users' text is never read as markup or as terminal codes."""

import shutil
import sys
import textwrap
from collections.abc import Collection, Sequence

from rich.cells import cell_len

from pipeline.figures import YES_OR_NO, is_percentage

_GAP = "  "
_NARROWEST_WRAP = 24


def printable(text: str) -> str:
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    )


def print_columns(
    rows: Sequence[Sequence[str]],
    *,
    right: Collection[int] = (),
    header: bool = False,
    indent: int = 0,
) -> None:
    """Nothing is cut short. On a terminal, a last column of prose wraps."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    margin = indent + sum(widths[:-1]) + len(_GAP) * (len(widths) - 1)
    room = shutil.get_terminal_size().columns - margin
    wraps = sys.stdout.isatty() and room >= _NARROWEST_WRAP and len(widths) - 1 not in right
    if header:
        cells.insert(1, ["-" * width for width in widths])
        if wraps:
            cells[1][-1] = cells[1][-1][:room]
    for row in cells:
        if wraps:
            row[-1] = ("\n" + " " * margin).join(
                textwrap.wrap(row[-1], room, break_long_words=False)
            )
        padded = (
            " " * (width - cell_len(cell)) + cell
            if n in right
            else cell + " " * (width - cell_len(cell))
            for n, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        print((" " * indent + _GAP.join(padded)).rstrip())


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number_text(value: float, unit: str) -> str:
    if is_percentage(unit):
        return f"{value:.6%}"
    if unit == YES_OR_NO:
        return "yes" if value else "no"
    return (
        f"{value:,.0f}"
        if value.is_integer() and (abs(value) > 99 or unit == "iterations")
        else f"{value:.6f}"
    )
