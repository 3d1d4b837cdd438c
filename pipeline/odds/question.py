"""What was asked of `odds`, checked. Plain code, because building a model would slow the answer."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from kernels.deck import CARDS
from pipeline.errors import InputError
from pipeline.notation.amounts import parse_amount
from pipeline.notation.cards import parse_cards, require_board, require_distinct, require_held
from pipeline.notation.words import as_flag

DRAW_HAND, HOLE_CARDS, BOARD = 5, 2, 5
MAX_CHIPS = 10**15

Cards = tuple[int, ...]
Parsed = TypeVar("Parsed")

_FOR_DRAW = ("hold", "pot", "price", "paid", "dealer", "own_deck", "price_to_pot")
_FOR_HOLDEM = ("board", "against")


@dataclass(frozen=True)
class Stakes:
    pot: Fraction
    price: Fraction
    paid: Fraction
    price_to_pot: bool


@dataclass(frozen=True)
class Question:
    hand: Cards
    hold: Cards | None
    board: Cards
    against: Cards
    seen: Cards
    dealer: Cards
    own_deck: bool  # whether the dealer has one
    stakes: Stakes | None

    def out_of_deck(self) -> Cards:
        """Seen cards, with the dealer's if they came from the player's deck."""
        return self.seen if self.own_deck else self.seen + self.dealer

    def unseen(self, *, ignoring_seen: bool = False) -> list[int]:
        known = (
            self.hand + self.board + self.against + (() if ignoring_seen else self.out_of_deck())
        )
        return [card for card in range(CARDS) if card not in known]


def read_question(hand: object, options: Mapping[str, object]) -> Question:
    given = {
        key: value for key, value in options.items() if value is not None and value is not False
    }

    def read(key: str, parse: Callable[[object], Parsed], default: object) -> Parsed:
        try:
            return parse(given.get(key, default))
        except InputError as error:
            raise InputError(f"{as_flag(key)}: {error}") from None

    if str(given.get("hold", "")).strip().lower() in ("none", "nothing"):
        given["hold"] = ""
    own = parse_cards(hand)
    if len(own) not in (DRAW_HAND, HOLE_CARDS):
        raise InputError(f"a hand has 5 cards for draw or 2 for hold'em, not {len(own)}")
    game, misplaced = ("hold'em", _FOR_HOLDEM) if len(own) == DRAW_HAND else ("draw", _FOR_DRAW)
    for key in (key for key in misplaced if key in given):
        raise InputError(f"{as_flag(key)} is for a {game} hand, and this has {len(own)} cards")

    hold, board, against, seen, dealer = (
        read(key, parse_cards, "") for key in ("hold", "board", "against", "seen", "dealer")
    )
    require_held(own, hold, "the hand", "--hold")
    cards = {
        "--hold": hold,
        "the hand": tuple(card for card in own if card not in hold),
        "--board": board,
        "--against": against,
        "--seen": seen,
    }
    require_distinct(cards | ({} if "own_deck" in given else {"--dealer": dealer}))
    require_board(board)
    if "against" in given and len(against) != HOLE_CARDS:
        raise InputError(f"--against needs 2 cards, not {len(against)}")
    if len(dealer) > DRAW_HAND:
        raise InputError(f"--dealer takes up to 5 cards, not {len(dealer)}")

    stakes = None
    if {"pot", "price", "paid", "price_to_pot"} & set(given):
        for key in (key for key in ("pot", "price", "paid") if key not in given):
            raise InputError(f"{as_flag(key)} is missing; give --pot, --price and --paid together")
        pot, price, paid = (read(key, _chips, 0) for key in ("pot", "price", "paid"))
        if paid > pot:
            raise InputError("--paid is more than --pot, which includes your own chips")
        stakes = Stakes(pot, price, paid, "price_to_pot" in given)
    held = tuple(card for card in own if card in hold) if "hold" in given else None
    return Question(own, held, board, against, seen, dealer, "own_deck" in given, stakes)


def _chips(typed: object) -> Fraction:
    if isinstance(typed, str):
        typed = typed.strip().lstrip("$£€")
        if re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d*)?", typed):
            typed = typed.replace(",", "")
        if not re.fullmatch(r"[-+]?[\d./]+", typed):
            raise InputError(f"should be a number of chips, not {typed!r:.40}")
    return parse_amount(typed, MAX_CHIPS)
