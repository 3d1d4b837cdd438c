"""A stored average strategy, as chances by board, line, decision and hand."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from kernels.limit.betting import CALL, FOLD, RAISE, betting_of, lines_into
from kernels.limit.boards import Board, Layout, new_layout
from kernels.limit.choices import Floats
from kernels.limit.rules import Rules
from kernels.limit.symmetry import as_set, cards_in, first_hands
from pipeline.contract.game import Table
from pipeline.games.limit.plan import shard_name
from pipeline.games.limit.shape import Shape
from pipeline.games.limit.state import stored
from pipeline.notation.cards import cards_text
from pipeline.notation.ranges import class_name
from pipeline.store.reader import ShardReader

ACTIONS = {FOLD: "fold", CALL: "call", RAISE: "raise"}

_COLUMNS = {
    "history": "the actions so far: c checks or calls, r bets or raises, and / ends a round",
    "board": "one board of each class that differ only by swapping suits, in the order dealt",
    "seat": "who is to act: 1 or 2",
    "hand": "one hand of each class on that board",
    "weight": "how many hands the row stands for",
    "fold": "the chance of folding",
    "call": "of checking or calling",
    "raise": "of betting or raising",
    "action": "the likeliest of the three",
    "reached": "whether the player's own actions ever lead here; if not, the chances are equal",
}
_TYPES = {"seat": pl.Int32, "weight": pl.Int32, "reached": pl.Boolean}
_SCHEMA = {c: pl.Float64 if c in ACTIONS.values() else _TYPES.get(c, pl.String) for c in _COLUMNS}


def read_average(shape: Shape, solved: ShardReader, part: int | None) -> tuple[Layout, Floats]:
    """One part's at the last checkpoint; or, given none, the trunk's."""
    rules, boards, _ = shape.holding(part)
    iteration = int(stored(solved, solved.names[-1], "iteration")[0])
    return new_layout(rules, boards), stored(solved, shard_name(iteration, part), "average")


def by_edge(rules: Rules, layout: Layout, n: int, values: Floats) -> Floats:
    """[edge, hand, line]: a view of board `n`'s share of regrets or averages."""
    row = layout.table[n]
    edges, lines = betting_of(rules, row["depth"])[0].edges, len(lines_into(rules, row["depth"]))
    block = values[row["offset"] :][: edges * row["width"]].reshape(edges, row["width"])
    return block[:, : row["hands"] * lines].reshape(edges, row["hands"], lines)


def chances(weights: Floats) -> tuple[Floats, Any]:
    """From [action, ...]; and whether any weight is positive."""
    total = weights.sum(axis=0, dtype=np.float64)
    return np.where(total > 0, weights, 1.0) / np.where(total > 0, total, len(weights)), total > 0


def hand_names(rules: Rules, board: Board) -> list[str]:
    hands = [cards_in(as_set(hand)) for hand in first_hands(rules)[0][board.rows]]
    if rules.board or any(board.deals):
        return list(map(cards_text, hands))
    return [class_name(hand) for hand in hands]


def board_text(rules: Rules, board: Board) -> str:
    return cards_text([*rules.board, *(c for deal in board.deals for c in cards_in(as_set(deal)))])


def strategy_table(street: str, rows: pl.LazyFrame, **more_columns: str) -> Table:
    meaning = f"the average strategy in the {street} round"
    columns = _COLUMNS | more_columns
    return Table(street, meaning, columns, rows, ["history", "board", "hand"], "action")


def round_rows(shape: Shape, solved: ShardReader, depth: int) -> pl.LazyFrame:
    parts = [None] if depth < shape.trunk_rounds else range(shape.parts)
    frames = (pl.defer(partial(_part_rows, shape, solved, depth, p), schema=_SCHEMA) for p in parts)
    return pl.concat(frames, parallel=False)


def _part_rows(shape: Shape, solved: ShardReader, depth: int, part: int | None) -> pl.DataFrame:
    (rules, _, history), (layout, average) = shape.holding(part), read_average(shape, solved, part)
    boards = (n for n, one in enumerate(layout.boards) if len(one.deals) + bool(history) == depth)
    frames = [rows for n in boards for rows in board_rows(rules, layout, n, average)]
    rows = pl.concat(frames) if frames else pl.DataFrame(schema=_SCHEMA)
    return rows.with_columns(history=history + pl.col("history"))


def board_rows(rules: Rules, layout: Layout, n: int, average: Floats) -> Iterator[pl.DataFrame]:
    board, weights = layout.boards[n], by_edge(rules, layout, n, average)
    decisions, lines = (
        betting_of(rules, len(board.deals))[0].decisions,
        lines_into(rules, len(board.deals)),
    )
    mixes = np.zeros((len(ACTIONS), len(lines), len(decisions), len(board.rows)))
    reached = np.zeros(mixes.shape[1:], bool)
    for d, decision in enumerate(decisions):
        mix, any_weight = chances(
            weights[decision.first_edge :][: len(decision.actions)].swapaxes(1, 2)
        )
        mixes[list(map(list(ACTIONS).index, decision.actions)), :, d], reached[:, d] = (
            mix,
            any_weight,
        )
    seats = np.array([decision.seat for decision in decisions])
    in_range = np.broadcast_to(first_hands(rules)[1][seats][:, board.rows] > 0, reached.shape)
    line, turn, hand = where = np.nonzero(in_range)
    histories = pl.Series([past + one.history for past, _ in lines for one in decisions])
    if len(hand):
        yield pl.DataFrame(
            {
                "history": histories.gather(line * len(decisions) + turn),
                "board": pl.repeat(board_text(rules, board), len(hand), eager=True),
                "seat": seats[turn] + 1,
                "hand": pl.Series(hand_names(rules, board)).gather(hand),
                "weight": board.hands["copies"][hand].astype(np.int32),
                **{name: mix[where] for name, mix in zip(ACTIONS.values(), mixes, strict=True)},
                "action": pl.Series(list(ACTIONS.values())).gather(mixes.argmax(axis=0)[where]),
                "reached": reached[where],
            },
            _SCHEMA,
        )
