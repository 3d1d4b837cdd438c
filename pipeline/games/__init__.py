"""The registry of games. A game is imported only when a config names it."""

from pkgutil import resolve_name
from typing import Any

from pipeline.contract.game import Game

GAMES = {
    "dice": "pipeline.games.dice:Dice",
    "draw": "pipeline.games.draw:Draw",
    "hog": "pipeline.games.hog:Hog",
    "holdem": "pipeline.games.holdem:Holdem",
    "limit": "pipeline.games.limit:Limit",
    "pig": "pipeline.games.pig:Pig",
}


def load_game(name: str) -> Game[Any, Any]:
    game: Game[Any, Any] = resolve_name(GAMES[name])()
    return game
