"""The keys of a limit config, and the options of `advise`."""

from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    model_validator,
)

from kernels.limit import rules as kernel
from pipeline.config.document import read_text
from pipeline.config.fields import Cards
from pipeline.config.section import Section, SectionError, Whole, Word
from pipeline.errors import InputError
from pipeline.games.limit.acpc import MAX_CHIPS, Gamedef, parse_gamedef
from pipeline.notation.cards import cards_text, require_distinct
from pipeline.notation.ranges import parse_range

STREETS = ("preflop", "flop", "turn", "river")
MAX_ITERATIONS = 1_000_000

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


def _gamedef(typed: object, info: ValidationInfo) -> Gamedef:
    """The definition itself, or its file. A manifest holds the former."""
    if not isinstance(typed, str):
        raise InputError("should be a file's name, or the definition as text")
    if "\n" in typed:
        return parse_gamedef(typed, "the definition")
    beside = (info.context or Path()) / Path(typed).expanduser()
    return parse_gamedef(read_text(beside if beside.exists() else Path(typed), typed), typed)


class Rules(Section):
    gamedef: Annotated[Gamedef, PlainValidator(_gamedef), PlainSerializer(Gamedef.text)]
    hands: Annotated[Literal["standard", "three_card"], Word] = "standard"

    @model_validator(mode="after")
    def _has_three_cards(self) -> Self:
        cards = self.gamedef.hole + sum(self.gamedef.board_cards)
        if self.hands == "three_card" and cards != 3:
            raise SectionError(("hands",), f"this order is for three cards, and a hand has {cards}")
        return self


def _algorithm(typed: object) -> object:
    return {"cfr_plus": "cfr+", "discounted": "dcfr"}.get(str(typed), typed)


class Solve(Section):
    exploitability: Positive | None = None
    exploitability_mbb: Positive | None = None
    iterations: Annotated[Whole, Field(ge=1, le=MAX_ITERATIONS)] | None = None
    algorithm: Annotated[Literal["cfr+", "dcfr"], BeforeValidator(_algorithm), Word] = "dcfr"

    @model_validator(mode="after")
    def _one_target(self) -> Self:
        if self.exploitability and self.exploitability_mbb:
            raise InputError("give exploitability or exploitability_mbb, not both")
        return self


def _as_range_text(typed: object) -> object:
    return ", ".join(map(str, typed)) if isinstance(typed, list) else typed


RangeText = Annotated[str, BeforeValidator(_as_range_text)]


class Subgame(Section):
    board: Cards
    pot: Annotated[float, Field(gt=0, le=100 * MAX_CHIPS)]
    ranges: Annotated[tuple[RangeText, ...], Field(min_length=2, max_length=2)] = ("100%", "100%")


class Output(Section):
    later_rounds: bool | None = None  # by default, those that are small


class Spec(Section):
    rules: Rules
    solve: Solve = Solve()
    subgame: Subgame | None = None
    output: Output = Output()

    @property
    def big_blind(self) -> int:
        return max(self.rules.gamedef.blinds)

    @property
    def scope(self) -> str:
        """What an exploitability is of."""
        return "subgame" if self.subgame else "whole game"

    @property
    def target(self) -> float | None:
        """In chips. With no stopping rule at all, one thousandth of a big blind."""
        mbb = self.solve.exploitability_mbb or (None if self.solve.iterations else 1)
        return self.solve.exploitability or (mbb and mbb * self.big_blind / 1000)

    @cached_property
    def first_round(self) -> int:
        if not self.subgame:
            return 0
        sizes = list(accumulate(self.rules.gamedef.board_cards))
        if not self.subgame.board or len(self.subgame.board) not in sizes:
            possible = ", ".join(str(size) for size in dict.fromkeys(sizes) if size) or "no"
            cause = f"a board of this game has {possible} cards, not {len(self.subgame.board)}"
            raise SectionError(("subgame", "board"), cause)
        return sizes.index(len(self.subgame.board))

    @cached_property
    def game(self) -> kernel.Rules:
        gamedef = self.rules.gamedef
        by_round = (
            gamedef.board_cards,
            gamedef.raise_sizes,
            gamedef.max_raises,
            gamedef.first_players,
        )
        rounds = [
            kernel.Round(c, size, most, first - 1)
            for c, size, most, first in zip(*by_round, strict=True)
        ]
        stakes = float(gamedef.blinds[0]), float(gamedef.blinds[1])
        whole = kernel.Rules(gamedef.suits, gamedef.ranks, gamedef.hole, tuple(rounds), stakes)
        whole = replace(whole, three_card_order=self.rules.hands == "three_card")
        if self.subgame:
            return _from_subgame(whole, self.subgame, self.first_round)
        if rounds[0].cards:  # the kernels start before any board, so put in a round of no betting
            return replace(whole, rounds=(kernel.Round(0, 0, 0, None), *rounds))
        return whole

    def streets(self) -> dict[int, str]:
        """The name of each round that has betting, by its depth in `game`."""
        depths = (n for n, round_ in enumerate(self.game.rounds) if round_.first is not None)
        return dict(zip(depths, STREETS[self.first_round :], strict=False))

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        assert self.game
        return self


def _from_subgame(whole: kernel.Rules, subgame: Subgame, first_round: int) -> kernel.Rules:
    deck = set(whole.deck())
    if strangers := [card for card in subgame.board if card not in deck]:
        raise SectionError(("subgame", "board"), f"this game's deck has no {cards_text(strangers)}")
    deck -= set(subgame.board)
    try:
        typed = [parse_range(text, whole.hole) for text in subgame.ranges]
    except InputError as error:
        raise SectionError(("subgame", "ranges"), str(error)) from None
    first, second = (
        tuple(sorted(i for i in one.items() if deck.issuperset(i[0]))) for one in typed
    )
    if not any(set(ours).isdisjoint(theirs) for ours, _ in first for theirs, _ in second):
        raise SectionError(
            ("subgame", "ranges"), "no two hands of these ranges can be dealt with this board"
        )
    opening, *later = whole.rounds[first_round:]
    return replace(
        whole,
        rounds=(replace(opening, cards=0), *later),
        stakes=(subgame.pot / 2, subgame.pot / 2),
        board=subgame.board,
        ranges=(first, second),
    )


class Position(Section):
    hand: Cards = Field(description="your hole cards")
    board: Cards = Field((), description="the board, in the order dealt")
    history: str = Field("", description="the actions so far, as in rc/r")

    @model_validator(mode="after")
    def _could_be_dealt(self) -> Self:
        require_distinct({"--hand": self.hand, "--board": self.board})
        return self
