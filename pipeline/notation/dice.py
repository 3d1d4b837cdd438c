"""Dice and runs of whole numbers: `"2d6, d8"`, `"12..40"`, `"10..40..5"`."""

import re

from pipeline.errors import InputError

MAX_RUN = 1_000

RUN = r"\s*(\d{1,9})\s*\.\.\s*(\d{1,9})\s*(?:\.\.\s*(\d{1,9})\s*)?"


def parse_run(text: str) -> range:
    parts = re.fullmatch(RUN, text)
    if not parts or not (step := int(parts[3] or 1)) or int(parts[1]) > int(parts[2]):
        raise InputError(f"{text!r:.40} is not an ascending run such as 12..40 or 10..40..5")
    run = range(int(parts[1]), int(parts[2]) + 1, step)
    if len(run) > MAX_RUN:
        raise InputError(f"{text!r} has more than {MAX_RUN:,} numbers")
    return run


def sides_of(die: str) -> str:
    return re.sub(r"^\s*1?[dD]", "", die)


def split_dice(text: str) -> list[str]:
    dice: list[str] = []
    for word in re.findall(r"[^\s,;+\[\]()]+", text.lower()):
        parts = re.fullmatch(r"(\d{1,2})d(\d+)", word)
        dice += [parts[2]] * int(parts[1]) if parts else [word]
    return [] if dice == ["none"] else dice
