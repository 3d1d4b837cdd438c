"""One hand's wins and losses on every distinct flop or turn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernels.deck import CARDS, distinct_deals, ranks_by_suit
from kernels.holdem import FLOP, RIVER, TURN
from kernels.holdem.board_types import in_rank_view
from kernels.holdem.boards import locate, sum_at
from kernels.holdem.views import View, stack, views_of
from kernels.ranking import CATEGORY_SHIFT


class ByBoard(NamedTuple):
    """Sums over the cards to come, in order, and the dealer's hidden cards."""

    boards: NDArray[np.uint8]  # [board, position]
    copies: NDArray[np.uint8]  # how many real boards each stands for
    wins: NDArray[np.int32]  # [floor, board]: wins with that category or better
    losses: NDArray[np.int32]
    turn_leads: NDArray[np.int64]  # the leads on the turns to come that are worth a bet


def sum_by_board(
    hand: tuple[int, int], seen: int | None, street: int, floors: Sequence[int]
) -> ByBoard:
    dealer = [] if seen is None else [seen]
    known = [*hand, *dealer]
    roles = list(zip(ranks_by_suit(hand), ranks_by_suit(dealer), strict=True))
    boards, copies = distinct_deals(street, roles)
    possible = ~np.isin(boards, known).any(axis=1)
    boards, copies = boards[possible], copies[possible]

    views = views_of(hand, seen)
    places = locate(boards, len(views))

    def total(river_values: list[NDArray[np.int16]]) -> NDArray[np.int32]:
        sums = [view.sum_back(values) for view, values in zip(views, river_values, strict=True)]
        return sum_at(stack(sums, street).ravel(), places)

    wins = [total([_extra_wins(view, views[0], floor) for view in views]) for floor in floors]
    losses = total([view.river.extra_losses for view in views])
    later = _turn_leads(views, boards, known) if street == FLOP else np.zeros(len(boards), np.int64)
    return ByBoard(boards, copies, np.array(wins), losses, later)


def _extra_wins(view: View, rank_view: View, floor: int) -> NDArray[np.int16]:
    river, least = view.river, floor << CATEGORY_SHIFT
    by_rank = rank_view.river.strength[in_rank_view(RIVER)[river.types]]
    rank_wins = river.wins - river.extra_wins
    return river.wins * (river.strength >= least) - rank_wins * (by_rank >= least)


def _turn_leads(views: list[View], flops: NDArray[np.uint8], known: list[int]) -> NDArray[np.int64]:
    leads = stack([view.leads for view in views], TURN).ravel()
    totals = np.zeros(len(flops), np.int64)
    for card in set(range(CARDS)) - set(known):
        open_flops = (flops != card).all(axis=1)
        turns = np.insert(flops[open_flops], FLOP, card, axis=1)
        totals[open_flops] += np.maximum(sum_at(leads, locate(turns, len(views))), 0)
    return totals
