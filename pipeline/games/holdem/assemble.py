"""From each start's counts to the preflop strategy, the outcomes and the summary."""

from fractions import Fraction

import polars as pl

from pipeline.game import Results, Table
from pipeline.games.holdem.classes import hands, shared_suit, starts
from pipeline.games.holdem.plan import board_shards, strategy_streets
from pipeline.games.holdem.spec import Spec
from pipeline.games.holdem.stakes import FOLD, Action, Stakes
from pipeline.games.holdem.summary import exposure_figures, outcome_figures
from pipeline.notation.cards import cards_text
from pipeline.notation.categories import CATEGORY_NAMES
from pipeline.store.reader import ShardReader

_START = ["hand", "dealer_card"]
_START_COLUMNS = {
    "hand": "the starting hand, such as AKs, 72o or TT",
    "dealer_card": "the dealer's seen card, beside `cards`; null if none is seen",
    "cards": "the two cards that stand for the hand",
}


def assemble(spec: Spec, solved: ShardReader) -> Results:
    stakes = Stakes.of(spec.rules)
    played = _with_each_action(solved.scan(hands()).collect(), stakes)
    values = _values(played, stakes)
    best = _best(values)

    own = _starts(bool(spec.seen.dealer))
    strategy = own.join(best, _START, nulls_equal=True, maintain_order="left")
    outcomes = _outcomes(played, strategy)
    summary = outcome_figures(outcomes, stakes.ante)
    if spec.seen.dealer:
        basic = _starts(False).join(best, _START, nulls_equal=True)
        basic_then_seen = own.join(basic.select("hand", "action"), "hand")
        summary += exposure_figures(
            outcomes, _outcomes(played, basic_then_seen), _outcomes(played, basic), stakes.ante
        )

    tables = [_preflop_table(strategy, values, stakes), _outcomes_table(outcomes, stakes)]
    for street in strategy_streets(spec):
        rows = solved.scan(shard.name for shard in board_shards(spec, street))
        tables.append(_board_table(street, getattr(stakes, street), rows))
    return Results(summary, tables)


def _starts(dealer_seen: bool) -> pl.DataFrame:
    rows = [
        (name, s.dealer_card, cards_text(hand.cards), shared_suit(hand, s.seen), s.copies)
        for name, hand in hands().items()
        for s in starts(hand, dealer_seen)
    ]
    schema = dict.fromkeys([*_START_COLUMNS, "shared_suit"], pl.String) | {"weight": pl.Int64}
    return pl.DataFrame(rows, schema, orient="row")


def _with_each_action(counts: pl.DataFrame, stakes: Stakes) -> pl.DataFrame:
    """The outcomes after each preflop action. Int128, because an Int64 sum wraps silently."""
    sign = pl.col("result").replace_strict({"win": 1, "tie": 0, "lose": -1})

    def after(action: Action) -> pl.DataFrame:
        changes = {
            "staked": pl.col("staked") + action.bet,
            "net": pl.col("net") + sign * action.bet,
        }
        if action.name == FOLD:
            changes = {
                "category": pl.lit(None, pl.String),
                "result": pl.lit(FOLD),
                "staked": pl.lit(0, pl.Int64),
                "net": pl.lit(-stakes.ante, pl.Int64),
            }
        return counts.with_columns(action=pl.lit(action.name), **changes)

    return pl.concat(map(after, stakes.preflop)).cast({"deals": pl.Int128})


def _values(played: pl.DataFrame, stakes: Stakes) -> pl.DataFrame:
    """Each start's actions, smallest stake first. An action's value is `won / at_risk`."""
    return played.group_by(*_START, "action", maintain_order=True).agg(
        won=(pl.col("net") * pl.col("deals")).sum(), at_risk=pl.col("deals").sum() * stakes.ante
    )


def _best(values: pl.DataFrame) -> pl.DataFrame:
    ranked = values.sort("won", descending=True, maintain_order=True)
    return ranked.group_by(_START).agg(
        pl.col("action", "won", "at_risk").first(),
        margin=pl.col("won").first() - pl.col("won").slice(1, 1).first(),
    )


def _outcomes(played: pl.DataFrame, strategy: pl.DataFrame) -> pl.DataFrame:
    keys = [*_START, "action"]
    return (
        played.join(strategy.select(*keys, "weight"), keys, nulls_equal=True)
        .group_by("result", "category", "staked", "net")
        .agg(count=(pl.col("deals") * pl.col("weight")).sum())
        .sort(
            "net",
            "staked",
            pl.col("category").cast(pl.Enum(CATEGORY_NAMES)),
            "result",
            descending=True,
        )
    )


def _fractions(
    numerators: pl.Series, denominators: pl.Series, value: str, exact: str
) -> list[pl.Series]:
    fractions = list(map(Fraction, numerators, denominators))
    return [pl.Series(value, map(float, fractions)), pl.Series(exact, map(str, fractions))]


def _preflop_table(strategy: pl.DataFrame, values: pl.DataFrame, stakes: Stakes) -> Table:
    columns = _START_COLUMNS | {
        "shared_suit": "cards in the seen card's suit: both, high, low, one (of a pair), neither",
        "weight": "how many deals of these cards the row stands for",
        "action": "the best action; of equally good ones, that which stakes least",
        "value": "the best action's value, in antes",
        "exact": "the same, as a fraction",
        "margin": "how much better it is than the next best",
    }
    rows = strategy.with_columns(
        *_fractions(strategy["won"], strategy["at_risk"], "value", "exact"),
        margin=pl.col("margin").cast(pl.Float64) / pl.col("at_risk").cast(pl.Float64),
    )
    for action in stakes.preflop:
        value, exact = f"value_{action.name}", f"exact_{action.name}"
        own = strategy.select(_START).join(
            values.filter(action=action.name), _START, nulls_equal=True, maintain_order="left"
        )
        rows = rows.with_columns(_fractions(own["won"], own["at_risk"], value, exact))
        columns |= {
            value: f"the value of {action.name}, in antes",
            exact: "the same, as a fraction",
        }
    return Table(
        "preflop", "the first decision, for each start", columns, rows.lazy(), _START, "action"
    )


def _outcomes_table(outcomes: pl.DataFrame, stakes: Stakes) -> Table:
    columns = {
        "result": "win, tie, lose or fold",
        "category": "the player's final hand; null after a fold",
        "wagered": "the ante and the play bets, in antes",
        "net": "what the player gains, in antes",
        "exact": "the same, as a fraction",
        "count": "how many deals end this way",
        "probability": "that count over all deals",
    }
    ante = pl.repeat(stakes.ante, len(outcomes), eager=True)
    deals = outcomes["count"].sum()
    rows = outcomes.with_columns(
        *_fractions(outcomes["net"], ante, "net", "exact"),
        pl.Series("probability", [count / deals for count in outcomes["count"]]),
        pl.col("count").cast(pl.Int64),
        wagered=(pl.col("staked") + stakes.ante) / stakes.ante,
    )
    key = ["result", "category", "wagered", "exact"]
    return Table("outcomes", "every way a hand ends under the best play", columns, rows.lazy(), key)


def _board_table(street: str, actions: tuple[Action, ...], rows: pl.LazyFrame) -> Table:
    columns = _START_COLUMNS | {
        "board": "one board of each class that differ only by swapping suits, highest card first",
        "weight": "how many boards the row stands for",
        "wins": "ways to finish the deal that the player wins",
        "ties": "ways that tie",
        "losses": "ways that the dealer wins",
        "staked": "the play bets that the values assume: the preflop bet alone",
        **{f"value_{a.name}": f"the value of {a.name}, in antes" for a in actions},
        "action": "the best action, whatever was staked before",
    }
    return Table(
        street, f"the decision on each {street}", columns, rows, [*_START, "board"], "action"
    )
