"""What must hold before hold'em tables are published."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import comb, isclose

import polars as pl

from pipeline.checks import require
from pipeline.figures import Figure
from pipeline.games.holdem.plan import STREETS, strategy_streets
from pipeline.games.holdem.spec import Spec
from pipeline.games.holdem.stakes import FOLD, Stakes


def check(spec: Spec, summary: Mapping[str, Figure], tables: Callable[[str], pl.LazyFrame]) -> None:
    stakes, seen = Stakes.of(spec.rules), spec.seen.dealer
    preflop, outcomes = tables("preflop").collect(), tables("outcomes").collect()
    starts = comb(52, 2) * 50**seen
    deals = starts * comb(50 - seen, 2 - seen) * comb(48, 3) * 45 * 44 // stakes.orders
    require(preflop["weight"].sum() == starts, f"the preflop weights add up to {starts:,}")
    require(outcomes["count"].sum() == deals, f"the outcomes add up to {deals:,} deals")
    require(bool((outcomes["count"] > 0).all()), "every outcome's count is positive")

    value = -Fraction(str(summary["house_edge"].exact))
    for table, weight, total in ((preflop, "weight", starts), (outcomes, "count", deals)):
        won = sum(Fraction(exact) * n for exact, n in table.select("exact", weight).rows())
        require(won == value * total, "the preflop values, outcomes and house edge agree")

    for street in strategy_streets(spec):
        boards = (
            tables(street)
            .group_by("hand", "dealer_card")
            .agg(
                boards=pl.col("weight").sum(),
                fewest=pl.min_horizontal("wins", "ties", "losses").min(),
                won=(pl.max_horizontal("^value_.*$") * pl.col("weight")).sum(),
            )
            .collect(engine="streaming")
        )
        count = comb(50 - seen, STREETS[street])
        require(bool((boards["boards"] == count).all()), f"each hand has {count:,} {street}s")
        require(bool((boards["fewest"] >= 0).all()), f"no count on the {street} is negative")
        if street == "flop":
            playing = pl.max_horizontal(f"value_{a.name}" for a in stakes.preflop if a.name != FOLD)
            both = boards.join(preflop, ["hand", "dealer_card"], nulls_equal=True)
            pairs = both.select(pl.col("won") / count, playing).rows()
            agree = all(isclose(*pair, rel_tol=1e-9, abs_tol=1e-6) for pair in pairs)
            require(agree, "each hand's flop values average to its preflop value")
