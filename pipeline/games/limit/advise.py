"""The stored strategy's mix in one position."""

from kernels.limit.boards import second_round_deals
from kernels.limit.symmetry import first_hands
from pipeline.errors import InputError
from pipeline.figures import PROBABILITY, Advice, Move
from pipeline.game import Solved
from pipeline.games.limit.places import canonical, find_decision
from pipeline.games.limit.plan import shape_of
from pipeline.games.limit.spec import Position, Spec
from pipeline.games.limit.strategy import ACTIONS, by_edge, chances, read_average
from pipeline.notation.cards import cards_text

_MOST_ENTRIES_ON_THE_SPOT = 50_000


def advise(spec: Spec, position: Position, solved: Solved[Spec]) -> Advice:
    rules, shape = spec.game, shape_of(spec.game)
    depth, line, decision = find_decision(rules, position.history)
    board = position.board or rules.board
    deals, hand = canonical(rules, depth, position.hand, board)
    hands, weights = first_hands(rules)
    sets = (1 << hands).sum(axis=1)
    if not weights[decision.seat, sets == hand].any():
        raise InputError(f"{cards_text(position.hand)} is not in seat {decision.seat + 1}'s range")

    shards = solved(spec if shape.entries <= _MOST_ENTRIES_ON_THE_SPOT else None)
    part = (
        second_round_deals(rules)[0].tolist().index(list(deals[0])) % shape.parts if deals else None
    )
    layout, average = read_average(rules, shards, part)
    n = [one.deals for one in layout.boards].index(deals)
    place = sets[layout.boards[n].rows].tolist().index(hand)
    edges = by_edge(rules, layout, n, average)[decision.first_edge :][: len(decision.actions)]
    mix, reached = chances(edges[:, place, line])

    (report,) = shards.read(shards.names[-1], ["lower", "upper"]).to_pylist()
    understood = {
        "seat": decision.seat + 1,
        "hand": cards_text(position.hand),
        "board": cards_text(board) or None,
        "history": position.history or None,
        "note": None if reached else "the strategy never comes here with this hand",
    }
    moves = [
        Move(ACTIONS[a], float(chance)) for a, chance in zip(decision.actions, mix, strict=True)
    ]
    method = f"the exploitability of this strategy in the {spec.scope}, in chips"
    moves.sort(key=lambda move: -move.value)
    return Advice(understood, moves, PROBABILITY, method, (report["upper"] - report["lower"]) / 2)
