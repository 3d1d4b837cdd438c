"""The baseline for dice: the sequential game by plain recursion, in Python's fractions."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product

Dice = tuple[int, ...]


def without(hand: Dice, *thrown: int) -> Dice:
    rest = list(hand)
    for die in thrown:
        rest.remove(die)
    return tuple(rest)


class Sequential:
    def __init__(self, dice: Dice, limit: int, passing: bool, ends_when_out_of_dice: bool = False):
        self.dice, self.limit = tuple(sorted(dice)), limit
        self.passing, self.ends_when_out_of_dice = passing, ends_when_out_of_dice
        self.value = cache(lambda *state: max(self.moves(*state).values()))

    def moves(
        self, score: int, hand: Dice, theirs: int, their_hand: Dice, held: bool
    ) -> dict[str, Fraction]:
        if held or (self.ends_when_out_of_dice and not hand):
            values = {"hold": Fraction((score > theirs) - (score < theirs))}
        else:
            values = {"hold": -self.value(theirs, their_hand, score, hand, True)}
        for die in set(hand):
            rest, total = without(hand, die), Fraction(0)
            for new in range(score + 1, score + die + 1):
                if new > self.limit:
                    total -= 1
                elif held and not self.passing:
                    total += self.value(new, rest, theirs, their_hand, True)
                else:
                    total -= self.value(theirs, their_hand, new, rest, False)
            values[f"d{die}"] = total / die
        return values

    def openings(self) -> dict[Dice, list[tuple[int, Dice]]]:
        """Each opening's equally likely scores, with the dice left."""
        return {
            (a, b): [(x + y + 2, without(self.dice, a, b)) for x, y in product(range(a), range(b))]
            for a, b in combinations(self.dice, 2)
        }

    def opened(self, score: int, hand: Dice, theirs: int, their_hand: Dice) -> Fraction:
        if max(score, theirs) > self.limit:
            return Fraction((theirs > self.limit) - (score > self.limit))
        value: Fraction = self.value(score, hand, theirs, their_hand, False)
        return value

    def opening_values(self) -> dict[Dice, Fraction]:
        openings = self.openings()

        @cache
        def after_best_reply(score: int, hand: Dice) -> Fraction:
            return min(
                mean([self.opened(score, hand, *b) for b in reply]) for reply in openings.values()
            )

        return {dice: mean([after_best_reply(*a) for a in ways]) for dice, ways in openings.items()}


def mean(values: list[Fraction]) -> Fraction:
    return sum(values, Fraction(0)) / len(values)
