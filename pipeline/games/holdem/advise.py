"""Each action's exact value in one position, computed on the spot."""

from fractions import Fraction

import numpy as np

from kernels.holdem import FLOP, RIVER, TURN
from kernels.holdem.deals import count_deals
from kernels.holdem.position import count_from
from pipeline.errors import InputError
from pipeline.figures import Advice, Move
from pipeline.games.holdem.payoffs import best_first, later_bets
from pipeline.games.holdem.spec import Position, Spec
from pipeline.games.holdem.stakes import FOLD, Action, Stakes
from pipeline.notation.amounts import amount_text
from pipeline.notation.cards import cards_text

_STREET_NAMES = {0: "preflop", FLOP: "flop", TURN: "turn", RIVER: "river"}


def advise(spec: Spec, position: Position) -> Advice:
    if spec.seen.dealer and not position.dealer:
        raise InputError("these rules show one of the dealer's cards; give it with --dealer")
    stakes, street = Stakes.of(spec.rules), len(position.board)
    staked = _staked_before(street, stakes, position)
    understood = {
        "street": _STREET_NAMES[street],
        "hand": cards_text(position.hand),
        "board": cards_text(position.board) or None,
        "dealer": cards_text(position.dealer) or None,
        "staked": staked / stakes.ante,
    }
    ranked = _ranked(street, stakes, position, staked)
    return Advice(understood, [Move(a.name, float(v), str(v)) for a, v in ranked], "antes")


def _ranked(
    street: int, stakes: Stakes, position: Position, staked: int
) -> list[tuple[Action, Fraction]]:
    (first, second), seen = position.hand, next(iter(position.dealer), None)
    if street == 0:
        return best_first(
            stakes.preflop, stakes, later_bets(stakes), count_deals((first, second), seen)
        )
    actions = {FLOP: stakes.flop, TURN: stakes.turn, RIVER: (Action("showdown", 0),)}[street]
    deals = count_from(position.hand, position.board[:street], seen)
    return best_first(actions, stakes, staked + np.array([0, stakes.turn[-1].bet]), deals)


def _staked_before(street: int, stakes: Stakes, position: Position) -> int:
    """The play bets given, or else those of the best play that reaches this street."""
    streets = {0: stakes.preflop, FLOP: stakes.flop, TURN: stakes.turn}
    staked, possible = 0, {0}
    for earlier, actions in streets.items():
        if earlier < street:
            bets = [action.bet for action in actions if action.name != FOLD]
            possible = {before + bet for before in possible for bet in bets}
            if len(bets) > 1 and position.staked is None:
                ranked = _ranked(earlier, stakes, position, staked)
                bets = [action.bet for action, _ in ranked if action.name != FOLD]
            staked += bets[0]
    if position.staked is None:
        return staked
    if position.staked * stakes.ante not in possible:
        totals = ", ".join(amount_text(Fraction(total, stakes.ante)) for total in sorted(possible))
        raise InputError(f"--staked: by the {_STREET_NAMES[street]}, play bets can total {totals}")
    return int(position.staked * stakes.ante)
