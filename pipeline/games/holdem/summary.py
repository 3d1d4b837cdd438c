"""The headline figures, from outcomes counted in whole chips."""

from fractions import Fraction

import polars as pl

from pipeline.figures import Figure, exact_figure, std_dev_figure

OF_ANTE = "fraction of the ante"


def outcome_figures(outcomes: pl.DataFrame, ante: int) -> list[Figure]:
    edge = _house_edge(outcomes, ante)
    variance = _mean(outcomes, "net", power=2) / ante**2 - edge**2
    wager = 1 + _mean(outcomes, "staked") / ante
    return [
        exact_figure("house_edge", edge, OF_ANTE, "the player's mean loss under the best play"),
        std_dev_figure(variance, "antes"),
        exact_figure("variance", variance, "antes squared", "the variance of one hand's result"),
        exact_figure("average_wager", wager, "antes", "the ante and the play bets, on average"),
        exact_figure(
            "element_of_risk", edge / wager, "fraction of the wager", "the loss per unit wagered"
        ),
        exact_figure("deals", int(outcomes["count"].sum()), "deals", "the equally likely deals"),
    ]


def exposure_figures(
    best: pl.DataFrame, basic_preflop: pl.DataFrame, unseen: pl.DataFrame, ante: int
) -> list[Figure]:
    """What a seen card is worth, and on which side of the flop."""
    edge, basic, blind = (_house_edge(outcomes, ante) for outcomes in (best, basic_preflop, unseen))
    figures = {
        "house_edge_basic_preflop": (basic, "the edge if the card is used only from the flop on"),
        "house_edge_unseen": (blind, "the edge if the card is not seen"),
        "gain": (blind - edge, "what seeing the card is worth"),
        "gain_preflop": (basic - edge, "the part of the gain from changing the first decision"),
        "gain_postflop": (blind - basic, "the part of the gain from the later decisions"),
    }
    return [exact_figure(name, value, OF_ANTE, text) for name, (value, text) in figures.items()]


def _house_edge(outcomes: pl.DataFrame, ante: int) -> Fraction:
    return -_mean(outcomes, "net") / ante


def _mean(outcomes: pl.DataFrame, column: str, power: int = 1) -> Fraction:
    total = sum(value**power * count for value, count in outcomes.select(column, "count").rows())
    return Fraction(total, int(outcomes["count"].sum()))
