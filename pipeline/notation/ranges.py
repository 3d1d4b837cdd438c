"""Ranges as PokerStove writes them: `22+, AJo+, KTs-K7s, AsKd`. `AA:0.5` holds half as often."""

import re
from itertools import combinations

from kernels.deck import CARDS, RANKS, SUITS
from pipeline.errors import InputError
from pipeline.notation.cards import RANK_LETTERS, parse_cards

Hand = tuple[int, ...]

_EVERYTHING = ("100%", "*", "any", "all", "random")
_CLASS = f"([{RANK_LETTERS}])([{RANK_LETTERS}])([SO]?)"


def parse_range(typed: object, hole: int = 2) -> dict[Hand, float]:
    """Each hand, as ascending cards, with its weight. A later item overrides an earlier."""
    text = ",".join(map(str, typed)) if isinstance(typed, list | tuple) else str(typed)
    text = re.sub(r"\s*([-:])\s*", r"\1", text.replace("\u2013", "-"))
    if comma := re.search(r"[^\s,;]*:0,\d+%?(?![^\s,;])", text):  # or is 75 a hand?
        raise InputError(f"{comma[0]!r:.30}: write a weight with a point, as in 0.75")
    weights: dict[Hand, float] = {}
    for item in filter(None, re.split(r"[\s,;]+", text)):
        hands, colon, weight = item.partition(":")
        weights |= dict.fromkeys(_hands(hands, hole), _weight(weight, item) if colon else 1.0)
    if not (weights := {hand: weight for hand, weight in weights.items() if weight}):
        raise InputError("a range needs at least one hand")
    return weights


def class_name(hand: Hand) -> str:
    """`AKs`, `TT` or `K`, from cards with the highest first."""
    ranks = "".join(RANK_LETTERS[card // SUITS] for card in hand)
    if len(set(ranks)) == 1:
        return ranks
    return ranks + ("s" if hand[0] % SUITS == hand[1] % SUITS else "o")


def parse_class(typed: str) -> str:
    """One of the 169 starting hands, in its usual spelling."""
    parts = re.fullmatch(_CLASS, typed.strip().upper().replace("10", "T"))
    if not parts or (parts[1] == parts[2]) == bool(parts[3]):
        raise InputError(f"{typed!r:.20} is not a starting hand such as AKs, 72o or TT")
    ranks = sorted(parts.groups()[:2], key=RANK_LETTERS.index, reverse=True)
    return "".join(ranks) + parts[3].lower()


def _weight(text: str, item: str) -> float:
    if number := re.fullmatch(r"(\d{1,9}\.?\d{0,9}|\.\d{1,9})(%?)", text, re.ASCII):
        weight = float(number[1]) / (100 if number[2] else 1)
        if weight <= 1:
            return weight
    raise InputError(f"{item!r:.30}: a weight is from 0 to 1")


def _hands(item: str, hole: int) -> list[Hand]:
    if item.lower() in _EVERYTHING:
        return list(combinations(range(CARDS), hole))
    word = item.upper().replace("10", "T")
    if hole == 1 and (one := re.fullmatch(f"([{RANK_LETTERS}])(\\+?)", word)):
        low = RANK_LETTERS.index(one[1])
        return [(card,) for card in range(low * SUITS, CARDS if one[2] else (low + 1) * SUITS)]
    if hole == 2 and (parts := re.fullmatch(f"{_CLASS}(?:(\\+)|-{_CLASS})?", word)):
        return [hand for ranks in _rank_pairs(parts, item) for hand in _of_class(*ranks, parts[3])]
    if item.endswith("%"):
        raise InputError(f"{item!r:.30} depends on how hands are ordered; list them, or write 100%")
    try:
        cards = parse_cards(item)
    except InputError:
        cards = ()
    if len(cards) == hole:
        return [tuple(sorted(cards))]
    if len(cards) == 1:
        raise InputError(f"{item!r:.30} is one card; in a range, join a hand's cards, as in AsTd")
    raise InputError(f"{item!r:.30} is not a hand or a run of hands, such as 22+, AJo+ or KTs-K7s")


def _rank_pairs(parts: re.Match[str], item: str) -> list[tuple[int, int]]:
    low, high = sorted(map(RANK_LETTERS.index, (parts[1], parts[2])))
    if low == high and parts[3]:
        raise InputError(f"{item!r:.30}: a pair is neither suited nor offsuit")
    if parts[4]:
        return (
            [(r, r) for r in range(low, RANKS)]
            if low == high
            else [(high, r) for r in range(low, high)]
        )
    if not parts[5]:
        return [(high, low)]
    other_low, other_high = sorted(map(RANK_LETTERS.index, (parts[5], parts[6])))
    lows = range(min(low, other_low), max(low, other_low) + 1)
    if parts[3] == parts[7] and high - low == other_high - other_low:
        return [(rank + high - low, rank) for rank in lows]
    if parts[3] == parts[7] and high == other_high and high not in lows:
        return [(high, rank) for rank in lows]
    raise InputError(f"{item!r:.30}: a run keeps its top card or its gap, and its s or o")


def _of_class(high: int, low: int, kind: str) -> list[Hand]:
    pairs = ((low * SUITS + a, high * SUITS + b) for a in range(SUITS) for b in range(SUITS))
    wanted = {"S": [True], "O": [False], "": [True, False]}[kind]
    return [(a, b) for a, b in pairs if a < b and (a % SUITS == b % SUITS) in wanted]
