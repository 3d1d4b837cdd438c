"""Dice: `"d6"`, `"2d6, d8"`."""

import re


def sides_of(die: str) -> str:
    return re.sub(r"^\s*1?[dD]", "", die)


def split_dice(text: str) -> list[str]:
    dice: list[str] = []
    for word in re.findall(r"[^\s,;+\[\]()]+", text.lower()):
        parts = re.fullmatch(r"(\d{1,2})d(\d+)", word)
        dice += [parts[2]] * int(parts[1]) if parts else [word]
    return [] if dice == ["none"] else dice
