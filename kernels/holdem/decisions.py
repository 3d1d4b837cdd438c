"""How often each kind of hand bets after the flop, and what the other action would cost."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from kernels.deck import CARD_BIT, card_set, distinct_deals, ranks_by_suit
from kernels.holdem import RIVER
from kernels.holdem.boards import locate, sum_at
from kernels.holdem.cells import Integers
from kernels.holdem.dealing import Dealing, board_sets
from kernels.holdem.features import (
    CODES,
    DETAILS,
    Codes,
    codes_of_boards,
    codes_of_cells,
    tally_decisions,
)
from kernels.holdem.play import Counted, Play
from kernels.holdem.stakes import Stakes, deals_after, is_open, totals
from kernels.holdem.views import stack, views_of

# [street, kind of hand, column]. Each column is a share of the start's deals.
Tallies = NDArray[np.float64]


def no_tallies(stakes: Stakes) -> Tallies:
    return np.zeros((len(stakes.streets), CODES // DETAILS, 4))


def codes_at(dealing: Dealing, known: int) -> Codes:
    """[place]"""
    hand = dealing.start.hand
    if known == RIVER:
        return codes_of_cells(hand, dealing.start.cells)
    return codes_of_boards(hand, known, board_sets(known), dealing.rank_types(known))


def tally_play(play: Play, counted: Counted) -> Tallies:
    stakes, tallies = play.stakes, no_tallies(play.stakes)
    deals = counted.showdowns.sum() + counted.folds.sum()
    for n, street in enumerate(stakes.streets):
        if n and street.decides:
            codes, after = (
                codes_at(play.dealing, street.known),
                play.dealing.deals_after(street.known),
            )
            for total, reach in enumerate(counted.reached[n]):
                if is_open(stakes, totals(stakes)[n][total]) and reach.any():
                    values = play.values(n, total)
                    gain = values[1:].max(axis=0) - values[0]
                    tallies[n] += tally_decisions(codes, reach, gain, 1 / (after * stakes.ante)) * (
                        after / deals
                    )
    return tallies


def tally_leads(stakes: Stakes, hand: tuple[int, int]) -> Tallies:
    """For a hand that is played with nothing seen, where bets follow the lead."""
    views, tallies = views_of(hand, None), no_tallies(stakes)
    roles = tuple(ranks_by_suit(hand))
    for n, street in enumerate(stakes.streets):
        if n and street.decides:
            alike = tuple(map(roles.index, roles))
            sets, copies, places, ranks = _distinct_boards(street.known, alike, len(views))
            reach = copies * (sets & card_set(hand) == 0)
            leads = sum_at(stack([view.leads for view in views], street.known).ravel(), places)
            codes, boards = codes_of_boards(hand, street.known, sets, ranks), reach.sum()
            tally = tally_decisions(codes, reach, leads, 1 / deals_after(0, street.known))
            # A bet that gains is the largest, and one that loses is the smallest.
            sizes = [street.actions[which].bet / stakes.ante for which in (-1, 1)]
            tallies[n] = tally * [1, 1, *sizes] / boards
    return tallies


@cache
def _distinct_boards(
    known: int, roles: tuple[int, ...], views: int
) -> tuple[Integers, NDArray[np.uint8], NDArray[np.uint32], Codes]:
    boards, copies = distinct_deals(known, roles)
    places = locate(boards, views)
    return CARD_BIT[boards].sum(axis=1), copies, places, places[:, 0].astype(np.uint16)
