"""An independent solver: it visits every deal and tries every action, with no use of leads."""

from fractions import Fraction
from math import comb

import numba
import numpy as np

from kernels.deck import CARD_BIT, card_set
from kernels.evaluator import strength

CHOOSE = np.array([[comb(n, k) for k in range(6)] for n in range(52)])


def value_of_playing(hand, seen, *, ante, pays, preflop, flop, turn):
    """In antes. Amounts are whole chips; `flop` and `turn` list every stake allowed, with 0."""
    deck = np.array([CARD_BIT[card] for card in range(52) if card not in (*hand, seen)])
    rivers = showdowns(deck, card_set(hand), 0 if seen is None else CARD_BIT[seen])
    won = play(len(deck), rivers, ante, np.array(pays), preflop, np.array(flop), np.array(turn))
    holdings = comb(len(deck) - 5, 2 if seen is None else 1)
    return Fraction(won, comb(len(deck), 5) * 20 * holdings * ante)


@numba.njit
def showdowns(deck, hand, seen):
    rivers = np.zeros((CHOOSE[len(deck), 5], 3), np.int64)  # category, wins, losses
    row = 0
    for e in range(len(deck)):
        for d in range(e):
            for c in range(d):
                for b in range(c):
                    for a in range(b):
                        board = deck[a] | deck[b] | deck[c] | deck[d] | deck[e]
                        mine = strength(board | hand)
                        rivers[row, 0] = mine >> 12
                        for first in range(len(deck)):
                            for second in range(1 if seen else first):
                                holding = deck[first] | (seen or deck[second])
                                if not holding & board:
                                    theirs = strength(board | holding)
                                    rivers[row, 1] += mine > theirs
                                    rivers[row, 2] += mine < theirs
                        row += 1
    return rivers


@numba.njit
def row_of(a, b, c, d, e):
    c, d = min(c, d), max(c, d)
    b, c = min(b, c), max(b, c)
    a, b = min(a, b), max(a, b)
    d, e = min(d, e), max(d, e)
    c, d = min(c, d), max(c, d)
    b, c = min(b, c), max(b, c)
    a, b = min(a, b), max(a, b)
    return a + CHOOSE[b, 2] + CHOOSE[c, 3] + CHOOSE[d, 4] + CHOOSE[e, 5]


@numba.njit
def play(cards, rivers, ante, pays, preflop, flop_bets, turn_bets):
    total = 0
    on_flop = np.zeros(len(flop_bets), np.int64)
    on_turn = np.zeros((len(flop_bets), len(turn_bets)), np.int64)
    for c in range(cards):
        for b in range(c):
            for a in range(b):
                on_flop[:] = 0
                for turn in range(cards):
                    on_turn[:] = 0
                    for river in range(cards):
                        if turn in (a, b, c) or river in (a, b, c, turn):
                            continue
                        category, wins, losses = rivers[row_of(a, b, c, turn, river)]
                        for f in range(len(flop_bets)):
                            for t in range(len(turn_bets)):
                                staked = preflop + flop_bets[f] + turn_bets[t]
                                on_turn[f, t] += wins * (staked + pays[category])
                                on_turn[f, t] -= losses * (staked + ante)
                    for f in range(len(flop_bets)):
                        on_flop[f] += on_turn[f].max()
                total += on_flop.max()
    return total
