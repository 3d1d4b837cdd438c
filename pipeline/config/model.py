"""A validated config: the keys that every game shares, and the game's own tables."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from pipeline.config.bundled import bundled_config
from pipeline.config.document import Document
from pipeline.config.section import (
    Section,
    SectionError,
    Whole,
    Word,
    plain_word,
    validate,
)
from pipeline.errors import InputError, suggest
from pipeline.game import Game
from pipeline.games import GAMES, load_game
from pipeline.store.names import checked_name

MAX_WORKERS = 256


class Cluster(Section):
    workers: Annotated[Whole, Field(ge=1, le=MAX_WORKERS)] | None = None


def _registered(game: str) -> str:
    if game not in GAMES:
        raise InputError(f"no game is named {game!r}; {suggest(game, GAMES)}")
    return game


class Heading(Section):
    game: Annotated[str, Word, AfterValidator(_registered)]
    name: Annotated[str, AfterValidator(checked_name)]
    title: str = ""
    cluster: Cluster = Cluster()


@dataclass(frozen=True)
class Config:
    heading: Heading
    game: Game[Any, Any]
    spec: Section

    @property
    def name(self) -> str:
        return self.heading.name

    def on(self, workers: int | None) -> "Config":
        """The same config on this many local workers, if a number is given."""
        if workers is None:
            return self
        try:
            cluster = validate(Cluster, {"workers": workers})
        except SectionError as error:
            raise InputError(error.naming("--workers", "option")) from None
        return replace(self, heading=self.heading.model_copy(update={"cluster": cluster}))

    def resolved(self) -> dict[str, Any]:
        """Every key with its value or default, as `restore_config` reads it back."""
        return self.heading.model_dump(mode="json") | self.spec.model_dump(mode="json")


def load_config(source: str | Path, overrides: Mapping[str, object] | None = None) -> Config:
    """Read a TOML file or a bundled config. Overrides have dotted keys."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111 - leaves an unknown ~user alone
    looks_like_file = os.sep in str(source) or path.suffix.lower() == ".toml"
    if not (looks_like_file or os.path.isfile(path)):  # noqa: PTH113 - false for too long a name
        path = bundled_config(str(source))
    document = Document.read(path, str(source))
    if "name" not in map(plain_word, document.data):
        document.data["name"] = path.stem
    return _validated(document, overrides or {})


def restore_config(
    resolved: Mapping[str, Any], overrides: Mapping[str, object] | None = None
) -> Config:
    return _validated(Document("the stored config", dict(resolved)), overrides or {})


def _validated(document: Document, overrides: Mapping[str, object]) -> Config:
    for key, value in overrides.items():
        document.override(key, value)
    shared = {k: v for k, v in document.data.items() if plain_word(k) in Heading.model_fields}
    own = {key: value for key, value in document.data.items() if key not in shared}
    try:
        if "game" not in map(plain_word, shared):
            for key in get_close_matches("game", own, n=1):
                raise SectionError((key,), "did you mean 'game'?", unknown=True)
        heading = validate(Heading, shared)
        game = load_game(heading.game)
        known = [*Heading.model_fields, *game.spec.model_fields]
        for key in own:
            if plain_word(key) not in known:
                raise SectionError((key,), suggest(key, known), unknown=True)
        return Config(heading, game, validate(game.spec, own))
    except SectionError as error:
        raise InputError(f"{document.origin(error.path)}: {error}") from None
