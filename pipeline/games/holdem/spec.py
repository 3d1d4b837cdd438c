"""The keys of a hold'em config, and the options of `advise`."""

import re
from collections.abc import Mapping
from fractions import Fraction
from math import lcm
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from pipeline.config.fields import Amount, Cards
from pipeline.config.section import OneOrMore, Section, Whole, Word, known_keys
from pipeline.errors import InputError
from pipeline.notation.amounts import MAX_DENOMINATOR
from pipeline.notation.cards import RANK_LETTERS, require_distinct
from pipeline.notation.categories import CATEGORY_NAMES, category_name

MAX_BET_SIZES = 8


def _unsupported(*harmless: object) -> BeforeValidator:
    """For a key of the wider family of games: only values that change nothing are accepted."""

    def refuse(value: object) -> None:
        if isinstance(value, str):
            value = category_name(value)
        if value is not None and value not in harmless:
            raise InputError("this rule is not supported yet")

    return BeforeValidator(refuse)


def _by_category(table: object) -> object:
    if not isinstance(table, dict):
        return table
    spelled = known_keys(table, CATEGORY_NAMES, category_name)
    return {category: spelled[category] for category in CATEGORY_NAMES if category in spelled}


Paytable = Annotated[dict[str, Amount], BeforeValidator(_by_category)]
_EVEN_MONEY = {"high_card": Fraction(1)}


class Decision(Section):
    bet: Annotated[tuple[Amount, ...], OneOrMore, Field(min_length=1, max_length=MAX_BET_SIZES)]
    otherwise: Annotated[Literal["check", "fold"], Word]

    @field_validator("bet")
    @classmethod
    def _ascending(cls, sizes: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
        if 0 in sizes:
            raise InputError("a bet must be more than 0")
        return tuple(sorted(set(sizes)))


class LaterDecision(Decision):
    @field_validator("otherwise")
    @classmethod
    def _checks(cls, otherwise: str) -> str:
        if otherwise == "fold":
            raise InputError("folding after the flop is not supported yet")
        return otherwise


class Ante(Section):
    pays: Paytable = _EVEN_MONEY
    bad_beat: Annotated[None, _unsupported({})] = None
    unqualified: Annotated[None, _unsupported("play")] = None


class Play(Ante):
    @field_validator("pays")
    @classmethod
    def _even_money(cls, pays: Mapping[str, Fraction]) -> Mapping[str, Fraction]:
        if "high_card" not in pays or set(pays.values()) != {1}:
            raise InputError("play bets at other odds than even money are not supported yet")
        return pays


class Rules(Section):
    preflop: Decision | None = None
    flop: LaterDecision | None = None
    turn: LaterDecision | None = None
    river: Annotated[None, _unsupported()] = None
    single_bet: Annotated[None, _unsupported(False)] = None
    dealer_qualifies: Annotated[None, _unsupported("high_card")] = None
    ante: Ante = Ante()
    blind: Annotated[None, _unsupported()] = None
    play: Play = Play()

    def unit(self) -> int:
        """How many chips make an ante, if every amount is to be whole chips."""
        bets = [size for d in (self.preflop, self.flop, self.turn) if d for size in d.bet]
        return lcm(*(amount.denominator for amount in (*bets, *self.ante.pays.values())))

    @model_validator(mode="after")
    def _fits_integers(self) -> Self:
        if self.unit() > MAX_DENOMINATOR**2:
            raise InputError(f"the amounts' common denominator is past {MAX_DENOMINATOR**2:,}")
        return self


class Seen(Section):
    dealer: Annotated[Whole, Field(ge=0, le=2)] = 0
    board: Annotated[None, _unsupported([])] = None

    @field_validator("dealer")
    @classmethod
    def _not_both(cls, dealer: int) -> int:
        if dealer == 2:
            raise InputError("seeing both of the dealer's cards is not supported yet")
        return dealer


def _hand_name(typed: str) -> str:
    rank = f"([{RANK_LETTERS}])"
    parts = re.fullmatch(f"{rank}{rank}([SO]?)", typed.strip().upper().replace("10", "T"))
    if not parts or (parts[1] == parts[2]) == bool(parts[3]):
        raise InputError(f"{typed!r:.20} is not a starting hand such as AKs, 72o or TT")
    ranks = sorted(parts.groups()[:2], key=RANK_LETTERS.index, reverse=True)
    return "".join(ranks) + parts[3].lower()


class Output(Section):
    strategy: Annotated[tuple[Annotated[Literal["flop", "turn"], Word], ...], OneOrMore] = ()
    hands: Annotated[tuple[Annotated[str, AfterValidator(_hand_name)], ...], OneOrMore] = ()

    @model_validator(mode="after")
    def _hands_need_strategy(self) -> Self:
        if self.hands and not self.strategy:
            raise InputError("hands only limits the strategy tables, and strategy asks for none")
        return self


class Spec(Section):
    rules: Rules
    seen: Seen = Seen()
    output: Output = Output()

    @model_validator(mode="after")
    def _strategies_exist(self) -> Self:
        for street in self.output.strategy:
            if getattr(self.rules, street) is None:
                raise InputError(f"output.strategy asks for the {street}, which has no decision")
        return self


class Position(Section):
    hand: Cards = Field(description="your two cards")
    board: Cards = Field((), description="three to five cards, the flop first")
    dealer: Cards = Field((), description="a dealer's card that you have seen")
    staked: Amount | None = Field(None, description="your play bets so far")

    @model_validator(mode="after")
    def _could_be_dealt(self) -> Self:
        if len(self.hand) != 2:
            raise InputError(f"--hand needs 2 cards, not {len(self.hand)}")
        if len(self.board) not in (0, 3, 4, 5):
            raise InputError(f"--board needs 3, 4 or 5 cards, not {len(self.board)}")
        if len(self.dealer) > 1:
            raise InputError(f"--dealer takes 1 card, not {len(self.dealer)}")
        require_distinct({"--hand": self.hand, "--board": self.board, "--dealer": self.dealer})
        if self.staked and not self.board:
            raise InputError("--staked needs --board: nothing is staked before the first decision")
        return self
