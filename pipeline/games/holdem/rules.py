"""The `[rules]` of a hold'em config."""

from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from kernels.ranking import CATEGORY_SHIFT, least_pair
from pipeline.config.fields import Amount
from pipeline.config.section import OneOrMore, Section, SectionError, Word, known_keys
from pipeline.errors import InputError, suggest
from pipeline.notation.cards import RANK_LETTERS, STREETS
from pipeline.notation.categories import CATEGORY_NAMES, category_name

MAX_BET_SIZES = 8

_ANY_HAND = CATEGORY_NAMES[0]


def least_hand(typed: str) -> str:
    """A category, or a pair such as `44`, in its usual spelling."""
    pair = typed.strip().upper().replace("10", "T")
    if pair in (2 * letter for letter in RANK_LETTERS):
        return pair
    if category_name(typed) not in CATEGORY_NAMES:
        hint = suggest(typed, CATEGORY_NAMES)
        raise InputError(f'{typed!r:.30} is neither a pair such as "44" nor a hand; {hint}')
    return category_name(typed)


def _qualifier(typed: str) -> str:
    return _ANY_HAND if typed.strip().lower() == "always" else least_hand(typed)


def least_strength(hand: str) -> int:
    if hand in CATEGORY_NAMES:
        return CATEGORY_NAMES.index(hand) << CATEGORY_SHIFT
    return least_pair(RANK_LETTERS.index(hand[0]))


def _by_category(table: object) -> object:
    if not isinstance(table, dict):
        return table
    spelled = known_keys(table, CATEGORY_NAMES, category_name)
    return {category: spelled[category] for category in CATEGORY_NAMES if category in spelled}


Paytable = Annotated[dict[str, Amount], BeforeValidator(_by_category)]


class NullIsDefault(Section):
    """Manifests of revision 1 have null for every key that it could not solve."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: object) -> object:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


class Decision(Section):
    bet: Annotated[tuple[Amount, ...], OneOrMore, Field(min_length=1)]
    otherwise: Annotated[Literal["check", "fold"], Word]

    @field_validator("bet")
    @classmethod
    def _ascending(cls, sizes: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
        if len(sizes) > MAX_BET_SIZES:
            raise InputError(f"a street has up to {MAX_BET_SIZES} sizes, not {len(sizes)}")
        if 0 in sizes:
            raise InputError("a bet must be more than 0")
        return tuple(sorted(set(sizes)))


class Wager(NullIsDefault):
    # Stored as null, so that setting one line means the same before and after a run.
    pays: Paytable | None = None
    bad_beat: Paytable = Field(default_factory=dict)
    unqualified: Annotated[Literal["play", "push", "win"], Word] = "play"

    @property
    def odds(self) -> dict[str, Fraction]:
        return {_ANY_HAND: Fraction(1)} if self.pays is None else self.pays


class Rules(NullIsDefault):
    preflop: Decision | None = None
    flop: Decision | None = None
    turn: Decision | None = None
    river: Decision | None = None
    single_bet: bool = False
    dealer_qualifies: Annotated[
        str, AfterValidator(_qualifier), WithJsonSchema({"type": ["string", "integer"]})
    ] = _ANY_HAND
    ante: Wager = Wager()
    blind: Wager | None = None
    play: Wager = Wager()

    def decisions(self) -> list[Decision | None]:
        return [getattr(self, street) for street in STREETS]

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        for name in ("ante", "blind", "play"):
            wager = getattr(self, name)
            if wager and wager.unqualified != "play" and self.dealer_qualifies == _ANY_HAND:
                cause = "the dealer always qualifies; set rules.dealer_qualifies"
                raise SectionError((name, "unqualified"), cause)
        decisions = [
            (name, one) for name, one in zip(STREETS, self.decisions(), strict=True) if one
        ]
        for (earlier, decision), (later, _) in pairwise(decisions if self.single_bet else []):
            if decision.otherwise == "fold":
                cause = f"is never reached: with single_bet, the {earlier} ends in a bet or a fold"
                raise SectionError((later,), cause)
        even_money = self.play.odds == Wager().odds and not self.play.bad_beat
        if not (even_money and self.play.unqualified == "play") and not any(self.decisions()):
            raise SectionError(("play",), "no street has a play bet")
        return self
