"""Cards and amounts as the types of a section's keys."""

from fractions import Fraction
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

from pipeline.notation.amounts import parse_amount
from pipeline.notation.cards import cards_text, parse_cards

_AS_TEXT = PlainSerializer(cards_text, return_type=str)

Cards = Annotated[tuple[int, ...], PlainValidator(lambda typed: parse_cards(typed)), _AS_TEXT]
CardsWithJoker = Annotated[
    tuple[int, ...], PlainValidator(lambda typed: parse_cards(typed, joker=True))
]
Amount = Annotated[
    Fraction,
    PlainValidator(lambda typed: parse_amount(typed)),
    PlainSerializer(str, return_type=str),
]
