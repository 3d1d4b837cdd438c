"""A shard's rows."""

import numpy as np
import pyarrow as pa

from kernels.holdem.deals import count_deals
from pipeline.games.holdem.boards import list_boards
from pipeline.games.holdem.classes import hands, starts
from pipeline.games.holdem.payoffs import later_bets, nets
from pipeline.games.holdem.plan import CountOutcomes, ListBoards
from pipeline.notation.cards import CARD_NAMES
from pipeline.notation.categories import CATEGORY_NAMES
from pipeline.store.reader import ShardReader

_CARDS = pa.array(CARD_NAMES)
_CATEGORIES = pa.array(CATEGORY_NAMES)
_RESULTS = pa.array(["win", "tie", "lose"])


def solve(task: CountOutcomes | ListBoards, inputs: ShardReader) -> pa.Table:
    return _count_outcomes(task) if isinstance(task, CountOutcomes) else list_boards(task)


def _count_outcomes(task: CountOutcomes) -> pa.Table:
    """Each start's deals by outcome, for a player who checks before the flop and then plays best.

    No later decision depends on the first bet, so every preflop action's outcomes follow from
    these. With a dealer card seen the hand is also counted without it, to compare the two games.
    """
    hand, stakes = hands()[task.hand], task.stakes
    seen = [None, *(start.seen for start in starts(hand, True))] if task.dealer_seen else [None]
    deals = np.array([count_deals(hand.cards, card) for card in seen])

    # Lines that stake the same are merged first: only their sum divides by `orders`.
    bets, line_bets = np.unique(later_bets(stakes), return_inverse=True)
    merged = np.stack([deals[:, line_bets == n].sum(axis=1) for n in range(len(bets))], axis=1)
    found = start, bet, category, result = np.nonzero(merged)
    return pa.table(
        {
            "hand": pa.repeat(task.hand, len(start)),
            "dealer_card": _CARDS.take(pa.array(seen, pa.int8())).take(start),
            "category": _CATEGORIES.take(category),
            "result": _RESULTS.take(result),
            "staked": bets[bet],
            "net": nets(stakes, bets)[bet, category, result],
            "deals": merged[found] // stakes.orders,
        }
    )
