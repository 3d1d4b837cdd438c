"""Dice and runs of whole numbers: `"d6"`, `"2d6, d8"`, `"12..40"`, `"10..40..5"`."""

import re
from typing import Annotated

from pydantic import BeforeValidator

from pipeline.config.section import Whole, as_list
from pipeline.errors import InputError

MAX_RUN = 1_000

RUN = r"\s*(\d{1,9})\s*\.\.\s*(\d{1,9})\s*(?:\.\.\s*(\d{1,9})\s*)?"


def _sides(typed: object) -> object:
    return re.sub(r"^\s*1?[dD]", "", typed) if isinstance(typed, str) else typed


Die = Annotated[Whole, BeforeValidator(_sides)]


def parse_run(text: str) -> range:
    parts = re.fullmatch(RUN, text)
    if not parts or not (step := int(parts[3] or 1)) or int(parts[1]) > int(parts[2]):
        raise InputError(f"{text!r:.40} is not an ascending run such as 12..40 or 10..40..5")
    run = range(int(parts[1]), int(parts[2]) + 1, step)
    if len(run) > MAX_RUN:
        raise InputError(f"{text!r} has more than {MAX_RUN:,} numbers")
    return run


def _listed(typed: object) -> object:
    if isinstance(typed, str) and ".." in typed:
        return list(parse_run(typed))
    return as_list(typed)


RunOrList = BeforeValidator(_listed)


def _several(typed: object) -> object:
    if not isinstance(typed, str):
        return as_list(typed)
    dice: list[str] = []
    for word in re.findall(r"[^\s,;+\[\]()]+", typed.lower()):
        parts = re.fullmatch(r"(\d{1,2})d(\d+)", word)
        dice += [parts[2]] * int(parts[1]) if parts else [word]
    return [] if dice == ["none"] else dice


SeveralDice = BeforeValidator(_several)
