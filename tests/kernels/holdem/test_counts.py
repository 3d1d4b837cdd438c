import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from phevaluator import evaluate_cards

from kernels.holdem import FLOP, LOSE, RIVER, TURN, WIN
from kernels.holdem.board_types import board_types
from kernels.holdem.by_board import sum_by_board
from kernels.holdem.deals import count_deals
from kernels.holdem.position import count_from, lead
from pipeline.notation.cards import CARD_NAMES, parse_cards

STARTS = ["AsAh", "7s2h", "Ts9s", "7s2h Ts", "7s2h Kh", "JsJh Jd", "5s4s 3s", "Kc9d 9h"]


def start(text):
    cards = parse_cards(text)
    return cards[:2], (cards[2] if len(cards) > 2 else None)


def test_the_number_of_river_types():
    river = board_types(RIVER)
    assert (len(river.kinds), river.rank_types) == (42_783, 6_175)


@pytest.mark.parametrize("text", ["KdQh", "KdQh Ts"])
def test_a_turn_is_counted_as_an_independent_evaluator_counts_it(text):
    (hand, seen), board = start(text), parse_cards("As Ks 2d 7s")
    deck = set(range(52)) - {*hand, *board, seen}
    results = Counter()
    for river in deck:
        shown = [CARD_NAMES[card] for card in (*board, river)]
        mine = evaluate_cards(*shown, *(CARD_NAMES[card] for card in hand))
        rest = deck - {river}
        for holding in combinations(rest, 2) if seen is None else ((seen, c) for c in rest):
            results[np.sign(mine - evaluate_cards(*shown, *(CARD_NAMES[c] for c in holding)))] += 1
    assert count_from(hand, board, seen).sum(axis=(0, 1)).tolist() == [
        results[n] for n in (-1, 0, 1)
    ]


@pytest.mark.parametrize("street", [FLOP, TURN])
@pytest.mark.parametrize("text", STARTS)
def test_sums_by_board_match_plain_enumeration(text, street):
    hand, seen = start(text)
    floors = [0, 4, 6]
    sums = sum_by_board(hand, seen, street, floors)
    for row in random.Random(text).sample(range(len(sums.boards)), 4 if street == FLOP else 60):
        counts = count_from(hand, sums.boards[row].tolist(), seen)
        assert sums.wins[:, row].tolist() == [counts[:, floor:, WIN].sum() for floor in floors]
        assert sums.losses[row] == counts[..., LOSE].sum()
        assert sums.turn_leads[row] == lead(counts[1])


@pytest.mark.parametrize(
    ("one", "other"), [("7s2h", "2c7d"), ("7s2h Ts", "7c2s Tc"), ("JsJh 4d", "JcJd 4s")]
)
def test_suits_can_be_swapped(one, other):
    assert (count_deals(*start(one)) == count_deals(*start(other))).all()
