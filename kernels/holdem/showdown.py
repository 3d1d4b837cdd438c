"""The player's wins and losses against every dealer holding, for each river type.

A showdown compares 16-bit rows of `strengths`, which the compiler spreads over the vector unit.
"""

from typing import NamedTuple

import numpy as np
from numpy import int16
from numpy.typing import NDArray

from kernels.deck import RANKS, SUITS
from kernels.holdem import RIVER
from kernels.holdem.board_types import KINDS, board_types, in_rank_view
from kernels.holdem.strengths import NO_RANK, ROW, Strengths, strengths
from kernels.jit import kernel

HIDDEN = -1  # in place of the kind of a dealer card that is not seen

_CHUNK = 2048  # types settled at a time, so that their running counts stay in the nearest cache


class Known(NamedTuple):
    """The known cards in one view."""

    hand: tuple[int, ...]  # kinds
    dealer: tuple[int, ...]
    unseen: NDArray[np.int16]  # [kind]: copies outside the known cards

    @classmethod
    def of(cls, hand: tuple[int, ...], dealer: tuple[int, ...], suited_copies: int) -> "Known":
        unseen = [SUITS - suited_copies] * RANKS + [suited_copies] * RANKS
        for kind in (*hand, *dealer):
            unseen[kind] -= 1
        return cls(hand, dealer, np.array(unseen, np.int16))

    @property
    def seen(self) -> int:
        return self.dealer[0] if self.dealer else HIDDEN

    @property
    def ways(self) -> NDArray[np.int64]:
        """[step]: how many cards take it."""
        return np.append(self.unseen[:, None] - np.arange(SUITS), 0)  # the last is NO_STEP

    @property
    def two_suited_possible(self) -> bool:
        return min(self.hand) >= RANKS or min(self.dealer, default=RANKS) >= RANKS


class Showdowns(NamedTuple):
    """Arrays over consecutive types. They mean nothing where the known cards rule a type out."""

    strength: NDArray[np.uint16]  # the player's
    wins: NDArray[np.int16]  # dealer holdings that the player beats
    losses: NDArray[np.int16]


def rank_showdowns(known: Known, strength: int | None = None) -> Showdowns:
    """Settle the rank view's types. A `strength` takes the place of the player's on every board."""
    settled = _before_settling(known, slice(0, board_types(RIVER).rank_types), strength)
    if len(known.dealer) < 2:
        _settle(strengths(), 0, known.seen, known.unseen, settled)
    return settled


def suit_showdowns(known: Known, by_rank: Showdowns, strength: int | None = None) -> Showdowns:
    """Settle a suit view's types, leaving off those at the end where nobody can have a flush."""
    tables, river = strengths(), board_types(RIVER)
    player_suited = min(known.hand) >= RANKS and strength is None
    types = river.of_suit_view(known.two_suited_possible)
    start, stop = types.start, types.stop
    settled = _before_settling(known, types, strength)
    if len(known.dealer) == 2:
        return settled
    mine = settled.strength

    # Where only the dealer's suited pairs can make a flush, amending the rank view is less work.
    split = (stop if player_suited else river.strong_end) - start
    in_full = Showdowns(mine[:split], settled.wins[:split], settled.losses[:split])
    amended = Showdowns(mine[split:], settled.wins[split:], settled.losses[split:])
    _settle(tables, start, known.seen, known.unseen, in_full)
    _copy_by_rank(by_rank, in_rank_view(RIVER)[start + split : stop], amended)
    _amend_suited_pairs(tables, start + split, known.seen, known.unseen, amended)
    return settled


def _before_settling(known: Known, types: slice, strength: int | None) -> Showdowns:
    """With both of the dealer's cards seen, there is nothing more to do."""
    mine = strengths().of(known.hand, types)
    mine = mine if strength is None else np.full_like(mine, strength)
    if len(known.dealer) < 2:
        return Showdowns(mine, *np.zeros((2, len(mine)), np.int16))
    theirs = strengths().of(known.dealer, types)
    return Showdowns(mine, (mine > theirs).astype(np.int16), (mine < theirs).astype(np.int16))


@kernel
def _settle(
    tables: Strengths, start: int, seen: int, unseen: NDArray[np.int16], out: Showdowns
) -> None:
    """Take the dealer's first card by kind, and the second by rank, suited and not at once.

    Two hidden cards are counted in both orders, and the totals halved.
    """
    for offset in range(0, len(out.wins), _CHUNK):
        here = slice(offset, min(offset + _CHUNK, len(out.wins)))
        types = slice(start + here.start, start + here.stop)
        mine, wins, losses = out.strength[here], out.wins[here], out.losses[here]
        on_board = tables.suited[types]
        for first in range(KINDS):
            if not (unseen[first] if seen == HIDDEN else first == seen):
                continue
            first_rank, first_held = first % RANKS, tables.held[first, types]
            first_suited = first_rank if first >= RANKS else NO_RANK
            flush_if_plain = tables.by_flush[ROW[first_suited, NO_RANK], types]
            for rank in range(first_rank + 1 if seen == HIDDEN else RANKS):
                by_rank = tables.by_rank[ROW[first_rank, rank], types]
                flush_if_suited = tables.by_flush[ROW[first_suited, rank], types]
                plain_held, bit = tables.held[rank, types], np.uint16(1 << rank)
                plain_left, suited_left = unseen[rank], unseen[RANKS + rank]
                if seen == HIDDEN:
                    orders = 1 if rank == first_rank else 2
                    first_left = orders * unseen[first]
                    plain_left -= first == rank
                    suited_left -= first == RANKS + rank
                else:
                    orders, first_left = 0, 1
                for t in range(len(mine)):
                    first_ways = int16(first_left - orders * first_held[t])
                    plain_ways = int16(first_ways * (plain_left - plain_held[t]))
                    suited_held = np.uint16(on_board[t] & bit) != 0
                    suited_ways = int16(first_ways * (suited_left - suited_held))
                    me = mine[t]
                    plain = max(by_rank[t], flush_if_plain[t])
                    suited = max(by_rank[t], flush_if_suited[t])
                    wins[t] += plain_ways * (me > plain) + suited_ways * (me > suited)
                    losses[t] += plain_ways * (me < plain) + suited_ways * (me < suited)
        if seen == HIDDEN:
            for t in range(len(mine)):
                wins[t] >>= 1
                losses[t] >>= 1


@kernel
def _copy_by_rank(by_rank: Showdowns, rank_types: NDArray[np.uint16], out: Showdowns) -> None:
    for t in range(len(rank_types)):
        out.wins[t] = by_rank.wins[rank_types[t]]
        out.losses[t] = by_rank.losses[rank_types[t]]


@kernel
def _amend_suited_pairs(
    tables: Strengths, start: int, seen: int, unseen: NDArray[np.int16], out: Showdowns
) -> None:
    """Replace each suited dealer holding's result by rank with its result as a flush."""
    for offset in range(0, len(out.wins), _CHUNK):
        here = slice(offset, min(offset + _CHUNK, len(out.wins)))
        types = slice(start + here.start, start + here.stop)
        mine, wins, losses = out.strength[here], out.wins[here], out.losses[here]
        on_board = tables.suited[types]
        for first in range(RANKS):
            if not (unseen[RANKS + first] if seen == HIDDEN else RANKS + first == seen):
                continue
            for second in range(first if seen == HIDDEN else RANKS):
                if not unseen[RANKS + second]:
                    continue
                by_rank = tables.by_rank[ROW[first, second], types]
                by_flush = tables.by_flush[ROW[first, second], types]
                holding = np.uint16(1 << first | 1 << second)
                for t in range(len(mine)):
                    me, before = mine[t], by_rank[t]
                    after = by_flush[t] * (np.uint16(on_board[t] & holding) == 0)
                    wins[t] -= (me > before) & (me <= np.uint16(after))
                    losses[t] += (me >= before) & (me < np.uint16(after))
