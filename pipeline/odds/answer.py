"""Put together the parts that a question calls for."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from typing import Any

from pipeline.notation.cards import cards_text, require_left
from pipeline.notation.hands import hand_words
from pipeline.odds.chances import Chances, Hold, chances_of, compare_holds, outs_among
from pipeline.odds.decision import Decision, decide
from pipeline.odds.question import BOARD, DRAW_HAND, Question


@dataclass
class Odds:
    position: dict[str, str]  # the cards, as they were understood
    unseen: int
    made: str  # the best hand so far, in words
    against_made: str | None = None
    to_draw: int | None = None
    chances: Chances | None = None  # of the hold, or of a hold'em hand
    before_seen: Chances | None = None  # had no card been seen
    outs: dict[str, list[str]] | None = None  # with one card to come
    seen_outs: dict[str, list[str]] | None = None
    holds: list[Hold] = field(default_factory=list)  # if none was chosen
    decision: Decision | None = None

    def as_json(self) -> dict[str, Any]:
        parts = {key: value for key, value in vars(self).items() if value is not None}
        if chances := parts.pop("chances", None):
            parts |= _chances_json(chances)
        if self.before_seen:
            parts["before_seen"] = _chances_json(self.before_seen)
        if parts.pop("holds"):
            parts["holds"] = [
                {"hold": hold.cards, "sensible": hold.sensible, "best_for": hold.best_for}
                | _chances_json(hold.chances)
                for hold in self.holds
            ]
        if self.decision:
            parts["decision"] = asdict(self.decision, dict_factory=_with_exact_text)
        return parts


def _chances_json(chances: Chances) -> dict[str, Any]:
    fields = asdict(chances)
    results = fields.pop("results")
    exact = {
        name: {key: _fraction_json(Fraction(count, chances.draws)) for key, count in counts.items()}
        for name, counts in (("chances", chances.counts), ("chances_or_better", chances.or_better))
    }
    return fields | results | exact  # type: ignore[no-any-return]


def _with_exact_text(items: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: _fraction_json(v) if isinstance(v, Fraction) else v for key, v in items}


def _fraction_json(fraction: Fraction) -> dict[str, float | str]:
    return {"value": float(fraction), "exact": str(fraction)}


def answer(question: Question) -> Odds:
    unseen, cards = question.unseen(), question.hand + question.board
    given = {
        key: cards_text(value)
        for key in ("hand", "hold", "board", "against", "seen", "dealer")
        if (value := getattr(question, key)) or (key == "hold" and value is not None)
    }
    odds = Odds(given, len(unseen), hand_words(cards))
    if len(question.hand) < DRAW_HAND:
        rival = question.against and question.against + question.board
        odds.against_made = hand_words(rival) if rival else None
        _add_draw(odds, question, cards, BOARD - len(question.board), rival)
    elif question.hold is not None:
        _add_draw(odds, question, question.hold, DRAW_HAND - len(question.hold))
    elif not question.stakes:
        require_left(len(unseen), 1)
        odds.holds = compare_holds(question.hand, unseen)
    if question.stakes:
        odds.decision = decide(question, question.stakes)
    return odds


def _add_draw(
    odds: Odds, question: Question, kept: Sequence[int], size: int, rival: Sequence[int] = ()
) -> None:
    unseen, seen = question.unseen(), question.out_of_deck()
    require_left(len(unseen), size)
    odds.to_draw, odds.chances = size, chances_of(kept, unseen, size, rival)
    if seen and size:
        odds.before_seen = chances_of(kept, question.unseen(ignoring_seen=True), size, rival)
    if size == 1:
        odds.outs, odds.seen_outs = (outs_among(cards, kept, rival) for cards in (unseen, seen))
