"""One start's decision on every distinct flop or turn."""

from math import comb, perm

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kernels.deck import CARDS, SUITS
from kernels.holdem import RIVER
from kernels.holdem.by_board import sum_by_board
from kernels.holdem.deals import count_deals
from pipeline.games.holdem.classes import Start, hands
from pipeline.games.holdem.payoffs import best_first, later_bets
from pipeline.games.holdem.plan import STREETS, ListBoards
from pipeline.games.holdem.stakes import FOLD
from pipeline.notation.cards import CARD_NAMES, cards_text


def list_boards(task: ListBoards) -> pa.Table:
    cards, stakes, street = hands()[task.hand].cards, task.stakes, STREETS[task.street]
    first = best_first(stakes.preflop, stakes, later_bets(stakes), count_deals(cards, task.seen))
    staked = next(action.bet for action, _ in first if action.name != FOLD)

    rises = np.diff(stakes.ante_pays, prepend=0)
    floors = sorted({0, *np.flatnonzero(rises).tolist()})
    sums = sum_by_board(cards, task.seen, street, floors)
    unseen = CARDS - 2 - (task.seen is not None) - street
    hidden = 2 - (task.seen is not None)
    deals = perm(unseen, RIVER - street) * comb(unseen - (RIVER - street), hidden)

    wins, lead = sums.wins[0], (sums.wins[0] - sums.losses).astype(float)
    ante_won = rises[floors].astype(float) @ sums.wins - float(stakes.ante) * sums.losses
    checking = ante_won + staked * lead + float(stakes.turn[-1].bet) * sums.turn_leads
    actions = stakes.flop if task.street == "flop" else stakes.turn
    values = {f"value_{a.name}": (checking + a.bet * lead) / (deals * stakes.ante) for a in actions}

    def repeated(value: str | None) -> pa.Array:
        return pa.repeat(pa.scalar(value, pa.string()), len(wins))

    return pa.table(
        {
            "hand": repeated(task.hand),
            "dealer_card": repeated(Start(task.seen, 1).dealer_card),
            "cards": repeated(cards_text(cards)),
            "board": _board_names(sums.boards),
            "weight": sums.copies.astype(np.int32),
            "wins": wins,
            "ties": deals - wins - sums.losses,
            "losses": sums.losses,
            "staked": np.full(len(wins), staked / stakes.ante),
            **values,
            "action": pc.if_else(lead > 0, actions[-1].name, actions[0].name),
        }
    )


def _board_names(boards: NDArray[np.uint8]) -> pa.Array:
    """Highest rank first; within a rank, spades first."""
    last_suit = np.uint8(SUITS - 1)
    ordered = np.sort(boards ^ last_suit, axis=1)[:, ::-1] ^ last_suit
    names = pa.array(CARD_NAMES)
    return pc.binary_join_element_wise(*(names.take(column.copy()) for column in ordered.T), " ")
