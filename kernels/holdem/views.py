"""One hand's views of the board, and sums carried back through them from the river."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from kernels.deck import RANKS, SUITS
from kernels.holdem import FLOP, RIVER, TURN
from kernels.holdem.board_types import add_to_parents, board_types, in_rank_view, parents
from kernels.holdem.showdown import HIDDEN, Known, Showdowns, rank_showdowns, suit_showdowns
from kernels.holdem.strengths import strengths
from kernels.jit import kernel

Sums = dict[int, NDArray[np.int32]]  # by street, [type]


class Changes(NamedTuple):
    """The river types on which a view says something that the rank view does not."""

    types: NDArray[np.uint16]
    strength: NDArray[np.uint16]
    wins: NDArray[np.int16]
    losses: NDArray[np.int16]
    extra_wins: NDArray[np.int16]  # over the rank view's
    extra_losses: NDArray[np.int16]


@dataclass(frozen=True)
class View:
    ways: NDArray[np.int64]  # [step]: how many cards take it
    turn_types: slice
    river: Changes

    @cached_property
    def leads(self) -> Sums:
        return self.sum_back(self.river.extra_wins - self.river.extra_losses)

    def sum_back(self, river_values: NDArray[np.int16]) -> Sums:
        """Sum over each river card for the turn, and over each turn and river for the flop."""
        turn, flop = (np.zeros(len(board_types(s).kinds), np.int32) for s in (TURN, FLOP))
        types, values = self.river.types, river_values.astype(np.int32)
        add_to_parents(types, values, *parents(RIVER), self.ways, turn)
        types = np.flatnonzero(turn != 0).astype(np.uint16)
        add_to_parents(types, turn[types], *parents(TURN), self.ways, flop)
        return {TURN: turn, FLOP: flop}


def views_of(hand: tuple[int, int], seen: int | None) -> list[View]:
    """The rank view, then one for each suit up to the first past all the known cards."""
    last_suit = max(card % SUITS for card in (*hand, seen or 0))

    def kinds(suit: int | None) -> tuple[int, int, int]:
        first, second, dealer = (
            HIDDEN if card is None else card // SUITS + RANKS * (card % SUITS == suit)
            for card in (*hand, seen)
        )
        return first, second, dealer

    suits = range(min(SUITS, last_suit + 2))
    return [_rank_view(*kinds(None)), *(_suit_view(*kinds(suit)) for suit in suits)]


def stack(sums: Sequence[Sums], street: int) -> NDArray[np.int32]:
    """[view, type]: the views' sums on one street."""
    return np.array([view[street] for view in sums])


# Dealer cards of one rank are solved one after another, and share half of their views.
@lru_cache(maxsize=2)
def _rank_view(first: int, second: int, seen: int) -> View:
    known = _known(first, second, seen, suited_copies=0)
    strength, wins, losses = rank_showdowns(known)
    types = np.arange(len(wins), dtype=np.uint16)
    turn_types = slice(0, board_types(TURN).rank_types)
    return View(known.ways, turn_types, Changes(types, strength, wins, losses, wins, losses))


@lru_cache(maxsize=8)
def _suit_view(first: int, second: int, seen: int) -> View:
    known = _known(first, second, seen, suited_copies=1)
    ranks = _rank_view(first % RANKS, second % RANKS, seen if seen == HIDDEN else seen % RANKS)
    by_rank = Showdowns(ranks.river.strength, ranks.river.wins, ranks.river.losses)
    by_suit = suit_showdowns(known, by_rank)

    ruled_out = sum(1 << kind - RANKS for kind in (first, second, seen) if kind >= RANKS)
    unsigned = np.empty((2, len(by_suit.wins)), np.uint16)
    signed = np.empty((4, len(by_suit.wins)), np.int16)
    count = _find_changes(
        by_suit, by_rank, in_rank_view(RIVER), strengths().suited, ruled_out,
        Changes(*unsigned, *signed),
    )  # fmt: skip
    turn_types = board_types(TURN).of_suit_view(known.two_suited_possible)
    return View(known.ways, turn_types, Changes(*unsigned[:, :count], *signed[:, :count]))


def _known(first: int, second: int, seen: int, suited_copies: int) -> Known:
    return Known.of((first, second), () if seen == HIDDEN else (seen,), suited_copies)


@kernel
def _find_changes(
    by_suit: Showdowns,
    by_rank: Showdowns,
    rank_types: NDArray[np.uint16],
    suited: NDArray[np.uint16],
    ruled_out: int,
    out: Changes,
) -> int:
    count = uint64(0)
    for t in range(len(by_suit.wins)):
        board = uint64(len(by_rank.wins) + t)
        if suited[board] & ruled_out:
            continue
        strength, wins, losses = by_suit.strength[t], by_suit.wins[t], by_suit.losses[t]
        ranks = rank_types[board]
        extra_wins, extra_losses = wins - by_rank.wins[ranks], losses - by_rank.losses[ranks]
        # Always written, and kept by moving on: a branch here would be mispredicted.
        out.types[count], out.strength[count] = board, strength
        out.wins[count], out.losses[count] = wins, losses
        out.extra_wins[count], out.extra_losses[count] = extra_wins, extra_losses
        count += uint64((extra_wins | extra_losses | strength ^ by_rank.strength[ranks]) != 0)
    return int(count)
