"""The keys of a draw config, and the options of `advise`."""

import re
from collections.abc import Mapping
from fractions import Fraction
from math import lcm
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, PlainValidator, model_validator

from kernels.draw import HAND
from kernels.draw.lines import FIVE_OF_A_KIND, JOKER_RANK, WILD_ROYAL_FLUSH, Line
from kernels.draw.shapes import Deck
from kernels.ranking import FOUR_OF_A_KIND, HIGH_CARD
from pipeline.config.fields import Amount, Cards, CardsWithJoker
from pipeline.config.section import Section, SectionError, Whole, Word
from pipeline.errors import InputError
from pipeline.games.draw.events import count_hits, parse_event
from pipeline.games.draw.line_names import NOTHING, Hands, parse_hands
from pipeline.notation.amounts import MAX_DENOMINATOR
from pipeline.notation.cards import require_distinct, require_held

MAX_LINES = 64
MAX_DRAWS = 100


def _by_line(table: object) -> object:
    """With each key in its usual spelling, lowest line first."""
    if not isinstance(table, dict):
        return table
    if len(table) > MAX_LINES:
        raise InputError(f"{len(table)} lines are past the limit of {MAX_LINES}")
    keys: dict[Hands, str] = {}
    for key in table:
        try:
            hands = parse_hands(key)
        except InputError as error:
            raise SectionError((key,), str(error)) from None
        for other in keys:
            if other == hands:
                raise SectionError((key,), f"this is the same hand as {keys[other]}")
            if other.order() == hands.order() and _overlap(other, hands):
                raise SectionError((key,), f"this overlaps {keys[other]}, and is no narrower")
        keys[hands] = key
    return {one.name: table[keys[one]] for one in sorted(keys, key=lambda h: (h.order(), h))}


def _overlap(one: Hands, other: Hands) -> bool:
    kickers = not one.kickers or set(one.kickers) & set(other.kickers)
    return bool(kickers and set(one.ranks) & set(other.ranks))


def _for_one(typed: object) -> object:
    if isinstance(typed, str) and re.search(r":|to", typed, re.IGNORECASE):
        raise InputError("a payout includes the bet, so write odds of 8 to 1 as 9")
    return re.sub(r"[ -]*for[ -]*", "/", typed, flags=re.I) if isinstance(typed, str) else typed


class Rules(Section):
    pays: Annotated[
        dict[str, Annotated[Amount, BeforeValidator(_for_one)]],
        BeforeValidator(_by_line),
        Field(min_length=1),
    ]
    wild: Annotated[Literal["none", "deuces"], Word] = "none"
    joker: bool = False

    def deck(self) -> Deck:
        return Deck(self.joker, self.wild == "deuces")

    def unit(self) -> int:
        """How many chips make the bet, if every payout is to be whole chips."""
        return lcm(*(amount.denominator for amount in self.pays.values()))

    def payouts(self) -> Mapping[str, Fraction]:
        """Lowest line first, starting with one that every hand fits."""
        return self.pays if "high_card" in self.pays else {NOTHING: Fraction(0)} | self.pays

    def lines(self) -> tuple[Line, ...]:
        lines = (
            (parse_hands(name), int(paid * self.unit())) for name, paid in self.payouts().items()
        )
        return tuple(Line(hands.category, chips, *hands[1:]) for hands, chips in lines)

    @model_validator(mode="after")
    def _can_be_dealt(self) -> Self:
        if self.unit() > MAX_DENOMINATOR:
            raise InputError(f"the payouts' common denominator is past {MAX_DENOMINATOR:,}")
        for name in self.pays:
            if cause := self._why_impossible(parse_hands(name)):
                raise SectionError(("pays", name), cause)
        return self

    def _why_impossible(self, hands: Hands) -> str | None:
        deuces = self.wild == "deuces"
        if hands.category in (FIVE_OF_A_KIND, WILD_ROYAL_FLUSH) and not (deuces or self.joker):
            return 'this needs wild cards; set rules.wild = "deuces" or rules.joker = true'
        if JOKER_RANK in hands.kickers and not (deuces and self.joker and hands.ranks == (0,)):
            return "only four wild deuces can have the joker as a kicker"
        if deuces and hands.ranks == (0,) and hands.category not in (HIGH_CARD, FOUR_OF_A_KIND):
            return "wild deuces have only four_deuces, and four_deuces_with_joker"
        if len(hands.ranks) == 1 and hands.kickers == hands.ranks:
            return "a kicker is of another rank"
        return None


class CommonDraw(Section):
    hand: Cards
    hold: Cards
    makes: Annotated[str, PlainValidator(parse_event)]

    @model_validator(mode="after")
    def _is_a_draw(self) -> Self:
        if len(self.hand) != HAND:
            raise SectionError(("hand",), f"this needs {HAND} cards, not {len(self.hand)}")
        require_held(self.hand, self.hold, "hand", "hold")
        if len(self.hold) == HAND:
            raise SectionError(("hold",), "this leaves nothing to draw")
        hits, draws = count_hits(self.hand, self.hold, self.makes, [])
        if hits in (0, draws):
            raise InputError(f"that hold {'always' if hits else 'never'} makes {self.makes}")
        return self


class Output(Section):
    blanks_seen: Annotated[Whole, Field(ge=0, le=46)] = 10


class Spec(Section):
    rules: Rules | None = None
    draws: dict[str, CommonDraw] = Field({}, max_length=MAX_DRAWS)
    output: Output = Output()

    @model_validator(mode="after")
    def _of_one_kind(self) -> Self:
        if bool(self.rules) == bool(self.draws):
            raise InputError("give either a paytable as [rules.pays], or [draws]")
        return self


class Position(Section):
    hand: CardsWithJoker = Field(description="your five cards")
    seen: CardsWithJoker = Field((), description="other cards that are out of the deck")

    @model_validator(mode="after")
    def _could_be_dealt(self) -> Self:
        if len(self.hand) != HAND:
            raise InputError(f"--hand needs {HAND} cards, not {len(self.hand)}")
        require_distinct({"--hand": self.hand, "--seen": self.seen})
        return self
