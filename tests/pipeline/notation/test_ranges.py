import pytest

from pipeline.errors import InputError
from pipeline.notation.ranges import parse_range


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
