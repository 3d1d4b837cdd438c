import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.errors import InputError
from pipeline.games.limit.acpc import parse_gamedef
from pipeline.notation.ranges import parse_range
from tests.samples import gamedef


@pytest.mark.parametrize(
    ("text", "combinations"),
    [
        ("AJo+", 36),
        ("22+", 78),
        ("KTs-K7s", 16),
        ("100%", 1326),
        ("k7s - k10s", 16),
        ("AK", 16),
        ("55-88; T9s-76s", 24 + 16),
        ("A♠K♦ AA", 7),
        ("22+, AA:0", 72),
    ],
)
def test_sizes(text, combinations):
    assert len(parse_range(text)) == combinations


@pytest.mark.parametrize("text", ["", "AAs", "KTs-K7o", "AKs-72s", "15%", "AA:2", "As", "AA:0"])
def test_nonsense_is_refused(text):
    with pytest.raises(InputError):
        parse_range(text)


@given(st.text("AKT92so+-:%., 10h", max_size=12))
def test_a_range_is_read_or_refused(text):
    try:
        hands = parse_range(text)
    except InputError:
        return
    assert all(first < second and 0 < weight <= 1 for (first, second), weight in hands.items())


@given(st.integers(0, 200), st.integers(0, 4), st.text("0123456789 -=#\nx", max_size=4))
def test_a_damaged_definition_is_read_or_refused(at, cut, put):
    text = gamedef("leduc")
    try:
        game = parse_gamedef(text[:at] + put + text[at + cut :], "it")
    except InputError:
        return
    assert parse_gamedef(game.text(), "it") == game
