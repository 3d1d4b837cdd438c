"""Words: as keys, in any case and with any separator, and in sentences."""

import re
from collections.abc import Iterable


def plain_word(text: str) -> str:
    """`Full House` and `full-house` are both `full_house`."""
    return re.sub(r"[\s_-]+", "_", text.strip().lower())


def as_words(name: str) -> str:
    return name.replace("_", " ")


def as_flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def as_heading(name: str) -> str:
    words = as_words(name).replace("std dev", "standard deviation")
    return words[:1].upper() + words[1:]


def as_code(text: object) -> str:
    """Marked for a report's prose, where a backtick of its own would end the mark."""
    return "`" + str(text).replace("`", "\N{MODIFIER LETTER GRAVE ACCENT}") + "`"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object], last: str = "and") -> str:
    """`a, b and c`."""
    *first, final = map(str, items)
    return f"{', '.join(first)} {last} {final}" if first else final
