"""The keys of a paytable: `flush`, `jacks_or_better`, `four_aces`, `four_2s_4s_with_a_4`."""

import re
from typing import NamedTuple

from kernels import ranking
from kernels.deck import RANKS
from kernels.draw.lines import FIVE_OF_A_KIND, JOKER_RANK, WILD_ROYAL_FLUSH
from pipeline.errors import InputError, suggest
from pipeline.notation.cards import RANK_PLURALS, RANK_WORDS
from pipeline.notation.categories import CATEGORY_NAMES, category_name

NOTHING = "nothing"

_CATEGORIES = {name: number for number, name in enumerate(CATEGORY_NAMES)} | {
    "five_of_a_kind": FIVE_OF_A_KIND,
    "wild_royal_flush": WILD_ROYAL_FLUSH,
}
_ALIASES = {
    NOTHING: "high_card",
    "5_of_a_kind": "five_of_a_kind",
    "wild_royal": "wild_royal_flush",
    "natural_royal": "royal_flush",
    "natural_royal_flush": "royal_flush",
    "two_pair_or_better": "two_pair",
}
_SETS = {
    "pair": ranking.PAIR,
    "three": ranking.THREE_OF_A_KIND,
    "four": ranking.FOUR_OF_A_KIND,
    "five": FIVE_OF_A_KIND,
}
_SET_WORDS = {"3": "three", "4": "four", "5": "five"}
_ASCENDING = [*range(ranking.ROYAL_FLUSH), FIVE_OF_A_KIND, WILD_ROYAL_FLUSH, ranking.ROYAL_FLUSH]
_ACE = RANKS - 1
_SHORT = [*map(str, range(2, 11)), *"jqka"]
_RANKS = {
    spelling: rank
    for rank, short in enumerate(_SHORT)
    for spelling in (short, f"{short}s", RANK_WORDS[rank], RANK_PLURALS[rank])
} | {"t": 8, "ts": 8, "two": 0, "twos": 0}
_EXAMPLES = ["jacks_or_better", "four_aces", "four_deuces", "four_2s_4s", "four_aces_with_2_4"]


class Hands(NamedTuple):
    """Those that a line is for."""

    category: int
    ranks: tuple[int, ...] = ()
    kickers: tuple[int, ...] = ()
    or_better: bool = False

    @property
    def name(self) -> str:
        if self.or_better:
            return f"{RANK_PLURALS[self.ranks[0]]}_or_better"
        if not self.ranks:
            return next(name for name, number in _CATEGORIES.items() if number == self.category)
        size = next(word for word, number in _SETS.items() if number == self.category)
        ranks = RANK_PLURALS[self.ranks[0]]
        if len(self.ranks) > 1:
            ranks = f"{_SHORT[self.ranks[0]]}s_{_SHORT[self.ranks[-1]]}s"
        if not self.kickers:
            return f"{size}_{ranks}"
        kicker = [*RANK_WORDS, "joker"][self.kickers[0]]
        if len(self.kickers) > 1:
            kicker = f"{_SHORT[self.kickers[0]]}_{_SHORT[self.kickers[-1]]}"
        return f"{size}_{ranks}_with_{kicker}"

    def order(self) -> tuple[int, ...]:
        """Ascends with the category, and within one as the line gets narrower."""
        narrowness = (-len(chosen or range(RANKS + 1)) for chosen in (self.ranks, self.kickers))
        return _ASCENDING.index(self.category), bool(self.kickers), *narrowness


def parse_hands(key: str) -> Hands:
    word = category_name(key)
    if (category := _CATEGORIES.get(_ALIASES.get(word, word))) is not None:
        return Hands(category)
    if (pair := re.fullmatch(r"(?:pair_of_)?(\w+)_or_better", word)) and pair[1] in _RANKS:
        return Hands(ranking.PAIR, tuple(range(_RANKS[pair[1]], RANKS)), or_better=True)
    parts = re.fullmatch(
        r"([a-z]+|\d)_(?:of_)?(\w+?)(?:_with_(?:an?_(?=[a-z]{3}))?(\w+?)(?:_kicker)?)?", word
    )
    if parts and (category := _SETS.get(_SET_WORDS.get(parts[1], parts[1]))) is not None:
        ranks = _ranks(parts[2])
        kickers = (JOKER_RANK,) if parts[3] == "joker" else _ranks(parts[3] or "")
        if parts[3] and category != ranking.FOUR_OF_A_KIND:
            raise InputError("only four of a kind can have a kicker")
        if ranks and bool(kickers) == bool(parts[3]):
            return Hands(category, ranks, kickers)
    raise InputError(f"this is not a hand; {suggest(word, [*_CATEGORIES, *_EXAMPLES])}")


def _ranks(text: str) -> tuple[int, ...]:
    """One rank, or a run from low to high, in which a first ace is low. Empty if it is neither."""
    ends = [_RANKS.get(word) for word in re.split(r"_(?:to_|through_|thru_)?", text)]
    first, last = ends[0], ends[-1]
    if len(ends) > 2 or first is None or last is None:
        return ()
    if first == _ACE != last:
        return _ACE, *range(last + 1)
    return tuple(range(first, last + 1))
