"""Invented paytables: advice against the plain solver, and the tables against advice."""

import random
from fractions import Fraction
from pathlib import Path

import polars as pl
import pytest

import edgebook
from pipeline.errors import InputError
from pipeline.games.draw.line_names import parse_hands
from pipeline.loading import load_config
from pipeline.notation.cards import CARD_NAMES
from tests.helpers import solve_here
from tests.pipeline.games.draw.plain import hold_values


def out_of_order(name, ranks, wilds):
    """Better hands often pay less, and those with no line fall to the one below."""
    if name == "quads" and ranks[0] in "JQK":
        return 90 if ranks[1] in "A23" else 11
    if name == "trips" and ranks[0] == "7":
        return 77
    if name == "pair":
        return Fraction(1, 2) if ranks[0] in "TJQKA" else 0
    table = {"two pair": Fraction(1, 2), "trips": 9, "straight": 20, "flush": 3, "full": 3}
    return (table | {"quads": 30, "straight flush": 0, "royal": 0}).get(name, 0)


def deuces_and_joker(name, ranks, wilds):
    if wilds == "*2222":
        return 2000
    if wilds == "2222":  # of which the other card is the kicker, if it is read as four
        return 400 if set(ranks) == {"A"} else 25
    if name == "five":
        return 80 if ranks[0] == "A" else 9
    if name == "royal":
        return 12 if wilds else 800
    return {"trips": 1, "straight": 2, "flush": 7, "full": 5, "quads": 3, "straight flush": 6}.get(
        name, 0
    )


def joker_with_few_lines(name, ranks, wilds):
    if name in ("quads", "five"):
        return 100 if ranks[0] == "A" else 20
    if name == "royal":
        return 50 if wilds else 500
    return {"nothing": Fraction(1, 3), "pair": Fraction(1, 3), "straight flush": 50}.get(name, 2)


RULES = {
    out_of_order: """[rules.pays]
        "Tens or Better" = 0.5
        trips = 9
        three_sevens = 77
        straight = 20
        flush = 3
        quads = 30
        four_j_q_k = "11 for 1"
        four-jacks-to-kings-with-a-to-3 = 90
        straight_flush = 0""",
    deuces_and_joker: """[rules]
        wild = "deuces"
        joker = true
        [rules.pays]
        trips = 1
        straight = 2
        flush = 7
        full_house = 5
        quads = 3
        straight_flush = 6
        five_of_a_kind = 9
        five_aces = 80
        wild_royal = 12
        four_deuces = 25
        four_deuces_with_an_ace = 400
        four_deuces_with_joker = 2000
        natural_royal = 800""",
    joker_with_few_lines: """[rules]
        joker = true
        [rules.pays]
        nothing = "1/3"
        two_pair = 2
        quads = 20
        "4 aces" = 100
        straight_flush = 50
        royal = 500""",
}


def write(text):
    Path("mine.toml").write_text(f"game = 'draw'\n{text}")
    return "mine.toml"


@pytest.mark.parametrize("pays", RULES)
@pytest.mark.parametrize("liked", ["2A", "27JK3", "AKQJT2", "s2"])
def test_every_hold_against_the_plain_solver(pays, liked):
    chance, config = random.Random(liked), write(RULES[pays])
    deck = CARD_NAMES + ["Jk"] * (pays is not out_of_order)
    deck.sort(
        key=lambda card: chance.random() + 0.8 * (card != "Jk" and set(card).isdisjoint(liked))
    )
    near = chance.sample(deck[:18], 18)
    moves = edgebook.advise(config, hand=near[:5], seen=deck[18:]).moves
    ours = {frozenset(move.details["hold"].split()): Fraction(move.exact) for move in moves}
    assert ours == hold_values(near[:5], near[5:], pays, "2" * (pays is deuces_and_joker))


@pytest.mark.parametrize("pays", RULES)
def test_the_table_agrees_with_advice_which_deals_every_draw(store, pays):
    solve_here(write(RULES[pays]), store)
    holds = edgebook.scan("mine", "holds").collect()
    assert holds["hand"].is_unique().all()
    rare = holds.filter(pl.col("hand").str.count_matches("2|Jk") >= 3)
    for row in pl.concat([holds.sample(4, seed=1), rare.sample(3, seed=1)]).iter_rows(named=True):
        best, second, *_ = edgebook.advise("mine", hand=row["hand"]).moves
        assert (best.details["hold"], best.exact) == (row["hold"], row["exact"])
        assert Fraction(row["exact_margin"]) == Fraction(best.exact) - Fraction(second.exact)


def test_the_largest_payouts_do_not_overflow(store):
    small = solve_here(write("[rules.pays]\npair = 1"), store).summary["return"].exact
    huge = "[rules.pays]\npair = '9999999999/10000'"
    large = solve_here(write(huge), store).summary["return"].exact
    assert Fraction(large) == Fraction(small) * Fraction(9_999_999_999, 10_000)


def test_a_line_keeps_its_meaning_in_its_usual_spelling():
    for text in RULES.values():
        for name in load_config(write(text)).spec.rules.pays:
            assert parse_hands(name).name == name


def test_a_list_of_ranks_is_not_a_run():
    hands = parse_hands("Quad Aces and Eights")
    assert (hands.ranks, hands.name) == ((6, 12), "four_eights_and_aces")
    assert parse_hands("four_2s_3s_4s_with_a_2_3_4").name == "four_2s_4s_with_a_to_4"


def test_a_joker_beside_four_deuces_is_the_best_kicker():
    config = write("[rules]\nwild = 'deuces'\njoker = true\npays.four_deuces_with_ace = 400")
    assert edgebook.advise(config, hand="2s 2h 2d 2c Jk").moves[0].exact == "400"


def test_set_finds_a_line_however_it_is_spelled():
    pays = load_config(
        "double-bonus", {"rules.pays.quads": 45, "rules.pays.Four 2s-4s": 70}
    ).spec.rules.pays
    assert (pays["four_of_a_kind"], pays["four_2s_4s"], len(pays)) == (45, 70, 11)


DRAW = "[draws.a]\nhand = 'As Ks Qs Js 2d'\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "either a paytable"),
        ("[rules.pays]", "should not be empty"),
        ("[rules.pays]\nflsh = 6", "mine.toml:3: rules.pays.flsh: .*did you mean 'flush'"),
        ("[rules.pays]\nflush = -6", "negative"),
        ("[rules.pays]\nflush = 1e9", "past the limit"),
        ("[rules.pays]\nflush = '1/9999'\npair = '1/9998'", "common denominator"),
        ("[rules.pays]\nquads = 1\nfour_of_a_kind = 2", "the same hand as quads"),
        ("[rules.pays]\nfour_2_4 = 1\nfour_3_5 = 2", "overlaps four_2_4"),
        ("[rules.pays]\nfour_aces_eights = 80", "write aces_to_eights, aces_and_eights"),
        ("[rules.pays]\nfour_kings_with_a_3 = 80", "write a_to_3"),
        ("[rules.pays]\nflush = '8 to 1'", "includes the bet"),
        ("[rules.pays]\nfour_k_5 = 1", "not a hand"),
        ("[rules.pays]\nthree_aces_with_king = 1", "only four of a kind"),
        ("[rules.pays]\nfour_aces_with_ace = 1", "another rank"),
        ("[rules.pays]\nfive_of_a_kind = 1", "needs wild cards"),
        ("[rules]\njoker = true\npays = {four_aces_with_joker = 1}", "only four wild deuces"),
        ("[rules]\nwild = 'deuces'\npays = {five_deuces = 1}", "only four_deuces"),
        ("[rules]\nwild = 'threes'\npays = {flush = 1}", "'none' or 'deuces'"),
        (DRAW + "hold = 'As Ts'\nmakes = 'flush'", "Ts is in hold but not in hand"),
        (DRAW + "hold = 'As'\nmakes = 'flsh'", "did you mean 'flush'"),
        (DRAW + "hold = 'As Ks Qs Js'\nmakes = 'quads'\n[draws.b]", "required"),
        (DRAW + "hold = 'As Ks Qs 2d'\nmakes = 'flush'", "never makes flush"),
    ],
)
def test_rules_that_make_no_sense_are_refused(store, text, cause):
    with pytest.raises(InputError, match=cause):
        solve_here(write(text), store)
    assert not Path("results").exists()


@pytest.mark.parametrize(
    ("name", "position", "cause"),
    [
        ("jacks-or-better", {"hand": "As Ks"}, "--hand needs 5 cards, not 2"),
        ("jacks-or-better", {"hand": "As Ks Qs Js Joker"}, "no joker in this deck"),
        ("jacks-or-better", {"hand": CARD_NAMES[:5], "seen": "2s"}, "2s is in both"),
        ("jacks-or-better", {"hand": CARD_NAMES[:5], "seen": CARD_NAMES[9:]}, "leaves 4"),
        ("draw-odds", {"hand": CARD_NAMES[:5]}, "no paytable"),
    ],
)
def test_bad_positions_are_refused(name, position, cause):
    with pytest.raises(InputError, match=cause):
        edgebook.advise(name, **position)
