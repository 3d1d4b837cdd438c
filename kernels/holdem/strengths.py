"""The strength of any two cards on any river type, tabulated once."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernels.deck import RANKS
from kernels.evaluator import flush_strength, rank_strength, with_rank
from kernels.holdem import RIVER
from kernels.holdem.board_types import KINDS, board_types, in_rank_view
from kernels.jit import kernel

NO_RANK = RANKS

# [rank, rank]: the table row for two ranks in either order; either may be NO_RANK.
_HIGH, _LOW = np.sort(np.indices((RANKS + 1, RANKS + 1)), axis=0)[::-1]
ROW = _HIGH * (_HIGH + 1) // 2 + _LOW


class Strengths(NamedTuple):
    """A hand's strength on a type is the larger of its entries in `by_rank` and `by_flush`."""

    by_rank: NDArray[np.uint16]  # [row of its two ranks, type]
    by_flush: NDArray[np.uint16]  # [row of those of its ranks that are suited, type]
    held: NDArray[np.uint8]  # [kind, type]: copies on the board
    suited: NDArray[np.uint16]  # [type]: the mask of the board's suited ranks

    def of(self, kinds: tuple[int, ...], types: slice) -> NDArray[np.uint16]:
        first, second = (kind % RANKS for kind in kinds)
        suited = tuple(kind - RANKS if kind >= RANKS else NO_RANK for kind in kinds)
        return np.maximum(
            self.by_rank[ROW[first, second], types], self.by_flush[ROW[suited], types]
        )


@cache
def strengths() -> Strengths:
    river = board_types(RIVER)
    types = len(river.kinds)
    tables = Strengths(
        by_rank=np.empty((ROW[NO_RANK, 0], types), np.uint16),
        by_flush=np.empty((ROW.max() + 1, types), np.uint16),
        held=np.zeros((KINDS, types), np.uint8),
        suited=np.zeros(types, np.uint16),
    )
    boards = np.zeros(types, np.int64)
    _describe(river.kinds, tables.held, boards, tables.suited)
    _tabulate_ranks(boards[: river.rank_types], in_rank_view(RIVER), tables.by_rank)
    _tabulate_flushes(tables.suited, tables.by_flush)
    return tables


@kernel
def _describe(
    kinds: NDArray[np.uint8],
    held: NDArray[np.uint8],
    boards: NDArray[np.int64],
    suited: NDArray[np.uint16],
) -> None:
    for board in range(len(kinds)):
        for kind in kinds[board]:
            held[kind, board] += 1
            boards[board] = with_rank(boards[board], kind % RANKS)
            if kind >= RANKS:
                suited[board] |= 1 << (kind - RANKS)


@kernel
def _tabulate_ranks(
    boards: NDArray[np.int64], rank_types: NDArray[np.uint16], by_rank: NDArray[np.uint16]
) -> None:
    for high in range(RANKS):
        for low in range(high + 1):
            row = by_rank[ROW[high, low]]
            for board in range(len(boards)):
                row[board] = rank_strength(with_rank(with_rank(boards[board], high), low))
            for board in range(len(boards), len(row)):
                row[board] = row[rank_types[board]]


@kernel
def _tabulate_flushes(suited: NDArray[np.uint16], by_flush: NDArray[np.uint16]) -> None:
    for high in range(RANKS + 1):
        for low in range(high + 1):
            hole = (1 << high | 1 << low) & ~(1 << NO_RANK)
            row = by_flush[ROW[high, low]]
            for board in range(len(row)):
                row[board] = flush_strength(suited[board] | hole)
