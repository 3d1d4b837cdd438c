from collections import Counter
from itertools import product

import polars as pl
import pytest

import edgebook
from pipeline.loading import load_config
from pipeline.solving.in_memory import solve_in_memory
from tests.helpers import solve_here


def plain_wins(target, die, most_dice):
    """Value iteration over every state at once, with each throw listed."""
    throws = [
        Counter(0 if 1 in faces else sum(faces) for faces in product(range(1, die + 1), repeat=n))
        for n in range(1, most_dice + 1)
    ]
    win, change = dict.fromkeys(product(range(target), repeat=2), 0.5), 1
    while change > 1e-15:
        before = dict(win)
        for a, b in win:
            win[a, b] = max(
                sum(ways * (1 - before.get((b, a + points), 0)) for points, ways in throw.items())
                / throw.total()
                for throw in throws
            )
        change = max(abs(win[state] - before[state]) for state in win)
    return win


def test_the_starter(store):
    figure = solve_here("hog", store).summary["first_player_win"]
    assert abs(figure.value - 0.5298653942965936) < 1e-14 < figure.error < 1e-9


@pytest.mark.parametrize(
    ("target", "die", "most_dice"), [(1, 6, 2), (9, 2, 3), (27, 4, 3), (12, 7, 1)]
)
def test_against_a_plain_solver(store, target, die, most_dice):
    rules = {"rules": {"target": target, "die": die, "most_dice": most_dice}}
    scores = pl.read_parquet(solve_here("hog", store, rules).tables["scores"])
    found = {(a, b): win for a, b, win in scores.select("score", "opponent", "win").rows()}
    assert found == pytest.approx(plain_wins(target, die, most_dice), abs=1e-12)
    best = edgebook.advise("hog", score=0, opponent=target - 1).moves[0]
    row = scores.filter(score=0, opponent=target - 1).row(0, named=True)
    assert (best.action, best.value) == (f"throw {row['dice']}", pytest.approx(row["win"]))


def test_advice_on_a_long_game_needs_a_run():
    with pytest.raises(edgebook.InputError, match="not solved"):
        edgebook.advise("hog", overrides={"rules.target": 201}, score=0, opponent=0)


def test_a_game_solved_in_memory_assembles_as_a_stored_one(store):
    config = load_config("hog", {"rules.target": 30})
    (figure,) = config.game.assemble(config.spec, solve_in_memory(config.game, config.spec)).summary
    assert figure == solve_here(config, store).summary[figure.metric]
