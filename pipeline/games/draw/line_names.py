"""The keys of a paytable: `flush`, `jacks_or_better`, `four_aces`, `four_2s_4s_with_a_to_4`."""

import re
from typing import NamedTuple

from kernels import ranking
from kernels.deck import RANKS
from kernels.draw.lines import FIVE_OF_A_KIND, JOKER_RANK, WILD_ROYAL_FLUSH
from pipeline.errors import InputError, suggest
from pipeline.notation.cards import RANK_PLURALS, RANK_WORDS
from pipeline.notation.categories import CATEGORY_NAMES, category_name
from pipeline.notation.words import as_words

NOTHING = "nothing"

_CATEGORIES = {name: number for number, name in enumerate(CATEGORY_NAMES)} | {
    "five_of_a_kind": FIVE_OF_A_KIND,
    "wild_royal_flush": WILD_ROYAL_FLUSH,
}
_ALIASES = {
    NOTHING: "high_card",
    "5_of_a_kind": "five_of_a_kind",
    "wild_royal": "wild_royal_flush",
    "royal_with_deuces": "wild_royal_flush",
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
_SET_WORDS = {"trip": "three", "quad": "four", "3": "three", "4": "four", "5": "five"}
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
        kicker = (
            f"_with_{_ranks_text(self.kickers, [*RANK_WORDS, 'joker'], '')}" if self.kickers else ""
        )
        return f"{size}_{_ranks_text(self.ranks, RANK_PLURALS, 's')}{kicker}"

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


def line_words(name: str) -> str:
    """`four_2s_4s_with_a_to_4` is `four 2s to 4s with A to 4`."""
    short = rf"(?<![a-z0-9])({'|'.join(_SHORT)})(s?)(?![a-z0-9])"
    words = re.sub(short, lambda rank: rank[1].upper() + rank[2], name)
    return as_words(re.sub(r"(?<=[0-9A-Z])(s?)_(?=[0-9A-Z])", r"\1_to_", words)).replace(
        "of A kind", "of a kind"
    )


def _ranks(text: str) -> tuple[int, ...]:
    """One rank, a list, or a run from low to high; a first ace is low. Empty if it is none."""
    words = re.split(r"_(?:to_|through_|thru_|and_|or_)?", text)
    ranks = [_RANKS[word] for word in words if word in _RANKS]
    if len(ranks) < len(words):
        return ()
    if len(ranks) != 2 or re.search("_(and|or)_", text):
        if re.search("_(to|through|thru)_", text):
            return ()
    else:
        first, last = ranks
        if text == "_".join(words) and (first == _ACE or max(map(len, words)) > len("10s")):
            run, both = ("_".join([words[0], joint, words[1]]) for joint in ("to", "and"))
            raise InputError(f"{text} could mean several things; write {run}, {both} or one rank")
        ranks = [_ACE, *range(last + 1)] if first == _ACE != last else list(range(first, last + 1))
    return tuple(sorted(set(ranks)))


def _ranks_text(ranks: tuple[int, ...], words: list[str], ending: str) -> str:
    if len(ranks) > 2 and ranks == tuple(range(ranks[0], ranks[-1] + 1)):
        return f"{_SHORT[ranks[0]]}{ending}_{_SHORT[ranks[-1]]}{ending}"
    if len(ranks) > 2 and ranks == (*range(len(ranks) - 1), _ACE):
        return f"a{ending}_to_{_SHORT[ranks[-2]]}{ending}"
    return "_and_".join(words[rank] for rank in ranks)
