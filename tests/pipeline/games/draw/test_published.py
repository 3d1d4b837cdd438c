from fractions import Fraction

import pytest

import edgebook
from tests.helpers import solve_here


@pytest.mark.parametrize(
    ("name", "percent", "variance"),
    [
        ("bonus-poker", 99.165973, None),
        ("double-bonus", 100.172522, None),
        ("double-double-bonus", 98.980783, 41.98498),
        ("deuces-wild", 100.761961, None),
        ("joker-poker", 100.646297, None),
    ],
)
def test_returns(store, name, percent, variance):
    summary = solve_here(name, store).summary
    assert round(100 * summary["return"].value, 6) == percent
    assert variance in (None, round(summary["variance"].value, 5))


def test_jacks_or_better(store):
    summary = solve_here("jacks-or-better", store).summary
    assert summary["return"].exact == "1653526326983/1661102543100"
    assert Fraction(summary["house_edge"].exact) == 1 - Fraction(summary["return"].exact)
    assert (round(summary["variance"].value, 5), summary["classes"].value) == (19.51468, 134_459)
    dealt = edgebook.query("SELECT dealt, sum(weight)::INT FROM jacks_or_better.holds GROUP BY 1")
    assert dict(dealt.rows()) == {
        "royal_flush": 4,
        "straight_flush": 36,
        "four_of_a_kind": 624,
        "full_house": 3_744,
        "flush": 5_108,
        "straight": 10_200,
        "three_of_a_kind": 54_912,
        "two_pair": 123_552,
        "jacks_or_better": 1_098_240 * 4 // 13,
        "nothing": 1_302_540 + 1_098_240 * 9 // 13,
    }


def test_common_draws(store):
    solve_here("draw-odds", store)
    rows = edgebook.query("SELECT draw, outs_seen, blanks_seen, hits, draws FROM draw_odds.odds")
    found = {(draw, outs, blanks): (hits, draws) for draw, outs, blanks, hits, draws in rows.rows()}
    expected = {
        **{("flush", outs, 0): (9 - outs, 47 - outs) for outs in range(5)},
        ("flush", 0, 1): (9, 46),
        ("open_straight", 0, 0): (8, 47),
        ("open_straight", 1, 0): (7, 46),
        ("inside_straight", 0, 0): (4, 47),
        ("inside_straight", 1, 0): (3, 46),
        ("pair_to_another", 0, 0): (2025, 16215),
        ("pair_to_another", 1, 0): (990, 15180),
        ("pair_to_trips", 0, 0): (45 + 165 + 1854, 16215),
        ("three_to_a_flush", 3, 10): (7 * 6 // 2, 34 * 33 // 2),
    }
    assert {key: found[key] for key in expected} == expected


def test_advice_allows_for_seen_cards(cli):
    moves = edgebook.advise("jacks-or-better", hand="As 9s 6s 3s Kd", seen="2s").moves
    assert (len(moves), moves[0].action) == (32, "hold As 9s 6s 3s")
    assert Fraction(moves[0].exact) == Fraction(8 * 6 + 3 * 1, 46)
    assert [move.value for move in moves] == sorted((move.value for move in moves), reverse=True)
    assert "exactly 57/47" in cli("advise", "jacks-or-better", "--hand", "As 9s 6s 3s Kd")[1]
