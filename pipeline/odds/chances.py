"""How often a hand ends in each category, and which cards take it there."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import comb

from kernels.deck import SUITS
from kernels.odds.finishes import finishes, strength_of
from kernels.ranking import CATEGORY_SHIFT, STRAIGHT
from pipeline.notation.cards import CARD_NAMES, RANK_WORDS, cards_text
from pipeline.notation.categories import CATEGORY_NAMES
from pipeline.odds.question import DRAW_HAND

RESULTS = ("win", "tie", "lose")
_WITHIN_REACH = Fraction(1, 100)


@dataclass(frozen=True)
class Chances:
    """Each count is of the `draws` equally likely ways to finish the hand."""

    unseen: int
    draws: int
    counts: dict[str, int]  # by final category, best first
    or_better: dict[str, int]
    another: dict[str, int]  # for each rank held twice or more: at least one more of it
    results: dict[str, int]  # win, tie and lose, if there is an opponent


@dataclass(frozen=True)
class Hold:
    cards: str
    chances: Chances
    sensible: bool
    best_for: list[str]  # no hold makes these, or better, more often


def chances_of(
    kept: Sequence[int], unseen: Sequence[int], size: int, rival: Sequence[int] = ()
) -> Chances:
    found, draws = (
        finishes([kept, rival] if rival else [kept], unseen, size),
        comb(len(unseen), size),
    )
    counts = found.by_category()
    best_first = list(enumerate(CATEGORY_NAMES))[::-1]
    ranks = [card // SUITS for card in kept]
    another = {
        RANK_WORDS[rank]: draws - comb(sum(card // SUITS != rank for card in unseen), size)
        for rank in ranks
        if 1 < ranks.count(rank) < SUITS and size > 1
    }
    results = found.against(found.strengths[1]).tolist() if rival else []
    return Chances(
        len(unseen),
        draws,
        {name: counts[n] for n, name in best_first},
        {name: sum(counts[n:]) for n, name in best_first},
        another,
        dict(zip(RESULTS, results, strict=False)),
    )


def outs_among(
    cards: Sequence[int], kept: Sequence[int], rival: Sequence[int]
) -> dict[str, list[str]]:
    """With one card to come: those that improve the category, or the result against a rival."""
    outs: dict[str, list[str]] = {name: [] for name in (*RESULTS[:2], *CATEGORY_NAMES[::-1])}
    now = strength_of(kept)
    lead_now = _sign(now - strength_of(rival)) if rival else 1
    for card in sorted(cards, key=lambda card: (-(card // SUITS), card)):
        final = strength_of([*kept, card])
        if final >> CATEGORY_SHIFT > now >> CATEGORY_SHIFT:
            outs[CATEGORY_NAMES[final >> CATEGORY_SHIFT]].append(CARD_NAMES[card])
        if rival and (lead := _sign(final - strength_of([*rival, card]))) > lead_now:
            outs[RESULTS[1 - lead]].append(CARD_NAMES[card])
    return {name: found for name, found in outs.items() if found}


def compare_holds(hand: Sequence[int], unseen: Sequence[int]) -> list[Hold]:
    """All that can be drawn to, most cards first.

    Sensible are: the whole hand; the likeliest way to each better category that is within reach;
    four cards that can improve to a straight or better; and, below a straight, the paired cards or
    else the highest.
    """
    by_rank = sorted(hand, key=lambda card: -(card // SUITS))  # ties go to the higher cards
    holds = {
        tuple(card for card in hand if card in kept): chances_of(kept, unseen, size)
        for size in range(min(DRAW_HAND, len(unseen)) + 1)
        for kept in combinations(by_rank, DRAW_HAND - size)
    }
    best_for: dict[tuple[int, ...], list[str]] = {kept: [] for kept in holds}
    made = strength_of(hand) >> CATEGORY_SHIFT
    for name in CATEGORY_NAMES[made + 1 :]:
        chance = {kept: Fraction(one.or_better[name], one.draws) for kept, one in holds.items()}
        if chance[likeliest := max(chance, key=chance.__getitem__)] >= _WITHIN_REACH:
            best_for[likeliest].append(name)
    ranks = [card // SUITS for card in hand]
    paired = tuple(card for card in hand if ranks.count(card // SUITS) > 1) or (by_rank[0],)

    def is_sensible(kept: tuple[int, ...]) -> bool:
        unpaired_four = len({card // SUITS for card in kept}) == len(kept) == DRAW_HAND - 1
        aims = CATEGORY_NAMES[max(made + 1, STRAIGHT) :]
        improves = unpaired_four and any(holds[kept].counts[name] for name in aims)
        natural = len(kept) == DRAW_HAND or (kept == paired and made < STRAIGHT)
        return bool(best_for[kept] or improves or natural)

    return [
        Hold(cards_text(kept), one, is_sensible(kept), best_for[kept])
        for kept, one in holds.items()
    ]


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
