"""The errors that users are meant to see. Each message is one line that names the cause."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pipeline.result import RunResult


class EdgebookError(Exception):
    """A run or a check failed."""


class InputError(EdgebookError, ValueError):
    """What was asked for makes no sense, or cannot be done."""


class CheckError(EdgebookError):
    """Assembled tables break one of their game's invariants."""


class RunError(EdgebookError):
    """A run ended without publishing. What it solved is kept."""

    def __init__(self, result: "RunResult") -> None:
        super().__init__(f"{result.name}: {result.error}")
        self.result = result


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or all of them."""
    choices = list(known)
    if nearest := get_close_matches(word.lower(), choices, n=1):
        return f"did you mean {nearest[0]!r}?"
    return f"choose from {', '.join(choices)}" if choices else "there are none yet"


def one_line(error: BaseException) -> str:
    """An unexpected error's type and message."""
    message = " ".join(str(error).split())
    if isinstance(error, EdgebookError):
        return message
    return f"{type(error).__name__}: {message}".removesuffix(": ")
