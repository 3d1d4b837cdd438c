"""One start's showdowns, for any rules.

A *cell* is a full board's type in one view. A real board is in its suit's cell if there is one, and
otherwise in that of its ranks.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy import int64, uint64
from numpy.typing import NDArray

from kernels.deck import RANKS, SUITS
from kernels.holdem import RIVER
from kernels.holdem.board_types import board_types, in_rank_view
from kernels.holdem.showdown import Known, Showdowns, rank_showdowns, suit_showdowns
from kernels.holdem.stakes import OUTCOMES
from kernels.holdem.strengths import strengths
from kernels.jit import kernel
from kernels.ranking import CATEGORIES, CATEGORY_SHIFT

Kinds = tuple[int, ...]
Integers = NDArray[np.int64]


class Cells(NamedTuple):
    types: NDArray[np.uint16]
    strength: NDArray[np.uint16]  # the player's
    wins: NDArray[np.int16]  # of the dealer's holdings
    losses: NDArray[np.int16]
    unqualified: NDArray[np.int16]


class Start(NamedTuple):
    """The rank view's cells, then those of each suit up to the first past all the known cards."""

    hand: tuple[int, int]
    dealer: tuple[int, ...]
    cells: Cells
    ends: list[int]  # of each view's cells
    ways: list[Integers]  # for each view, [step]: how many cards take it


def start_of(hand: tuple[int, int], dealer: Sequence[int], qualifier: int) -> Start:
    def view(suit: int | None) -> tuple[Cells, Integers]:
        own, theirs = (
            tuple(card // SUITS + RANKS * (card % SUITS == suit) for card in cards)
            for cards in (hand, dealer)
        )
        return (_rank_cells if suit is None else _suit_cells)(own, theirs, qualifier)

    last_suit = max(card % SUITS for card in (*hand, *dealer))
    cells, ways = zip(*map(view, [None, *range(min(SUITS, last_suit + 2))]), strict=True)
    ends = np.cumsum([len(one.types) for one in cells]).tolist()
    joined = Cells(*map(np.concatenate, zip(*cells, strict=True)))
    return Start(hand, tuple(dealer), joined, ends, list(ways))


# Starts with the same ranks are solved one after another, and share many of their views.
@lru_cache(maxsize=2)
def _rank_cells(hand: Kinds, dealer: Kinds, qualifier: int) -> tuple[Cells, Integers]:
    known = Known.of(hand, dealer, suited_copies=0)
    found = rank_showdowns(known)
    below = rank_showdowns(known, qualifier).wins if qualifier else np.zeros_like(found.wins)
    return Cells(np.arange(len(below), dtype=np.uint16), *found, below), known.ways


@lru_cache(maxsize=16)
def _suit_cells(hand: Kinds, dealer: Kinds, qualifier: int) -> tuple[Cells, Integers]:
    """Only those that differ from their ranks'."""
    known = Known.of(hand, dealer, suited_copies=1)
    ranks = _rank_cells(*(tuple(k % RANKS for k in kinds) for kinds in (hand, dealer)), qualifier)[
        0
    ]
    found = suit_showdowns(known, Showdowns(ranks.strength, ranks.wins, ranks.losses))
    below = np.zeros_like(found.wins)
    if qualifier:
        by_rank = Showdowns(ranks.strength, ranks.unqualified, ranks.losses)
        below = suit_showdowns(known, by_rank, qualifier).wins
    first = board_types(RIVER).rank_types
    every = Cells(np.arange(first, first + len(below), dtype=np.uint16), *found, below)
    ruled_out = sum(1 << kind - RANKS for kind in (*hand, *dealer) if kind >= RANKS)
    count = _keep_changes(every, ranks, in_rank_view(RIVER), strengths().suited, ruled_out)
    return Cells._make(column[:count] for column in every), known.ways


@kernel
def _keep_changes(
    cells: Cells,
    ranks: Cells,
    rank_types: NDArray[np.uint16],
    suited: NDArray[np.uint16],
    ruled_out: int,
) -> int:
    count = uint64(0)
    for t in range(len(cells.types)):
        board, strength, below = cells.types[t], cells.strength[t], cells.unqualified[t]
        wins, losses, twin = cells.wins[t], cells.losses[t], rank_types[board]
        change = strength ^ ranks.strength[twin] | below ^ ranks.unqualified[twin]
        change |= wins ^ ranks.wins[twin] | losses ^ ranks.losses[twin]
        # Always written, and kept by moving on: a branch here would be mispredicted.
        cells.types[count], cells.strength[count], cells.unqualified[count] = board, strength, below
        cells.wins[count], cells.losses[count] = wins, losses
        count += uint64((change != 0) & (suited[board] & ruled_out == 0))
    return int(count)


@kernel
def _by_outcome(cells: Cells, n: int, holdings: int) -> tuple[int64, ...]:
    """The holdings that do not qualify are the dealer's weakest."""
    wins, losses, below = int64(cells.wins[n]), int64(cells.losses[n]), int64(cells.unqualified[n])
    ties = holdings - wins - losses
    weak_wins = min(below, wins)
    weak_ties = min(below - weak_wins, ties)
    weak_losses = below - weak_wins - weak_ties
    return (
        wins - weak_wins,
        ties - weak_ties,
        losses - weak_losses,
        weak_wins,
        weak_ties,
        weak_losses,
    )


@kernel
def showdown_values(cells: Cells, holdings: int, nets: Integers) -> Integers:
    """[total, cell], summed over the dealer's holdings."""
    values = np.empty((len(nets), len(cells.types)), np.int64)
    for n in range(len(cells.types)):
        counts, category = (
            _by_outcome(cells, n, holdings),
            uint64(cells.strength[n] >> CATEGORY_SHIFT),
        )
        for total in range(len(nets)):
            value = 0
            for outcome in range(OUTCOMES):
                value += counts[outcome] * nets[total, category, outcome]
            values[total, n] = value
    return values


@kernel
def count_showdowns(cells: Cells, holdings: int, boards: Integers) -> Integers:
    """From [total, cell] to deals by [total, category, outcome]."""
    deals = np.zeros((len(boards), CATEGORIES, OUTCOMES), np.int64)
    for total in range(len(boards)):
        for n in range(len(cells.types)):
            if boards[total, n]:
                counts = _by_outcome(cells, n, holdings)
                category = uint64(cells.strength[n] >> CATEGORY_SHIFT)
                for outcome in range(OUTCOMES):
                    deals[total, category, outcome] += boards[total, n] * counts[outcome]
    return deals
