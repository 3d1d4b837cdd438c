"""Independent solvers of the simultaneous and hidden games, by plain recursion in fractions."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product

from benchmarks.plain_dice import Sequential, mean, without


def determinant(matrix):
    if not matrix:
        return Fraction(1)
    minors = ([row[:n] + row[n + 1 :] for row in matrix[1:]] for n in range(len(matrix)))
    return sum((-1) ** n * matrix[0][n] * determinant(minor) for n, minor in enumerate(minors))


def game_value(matrix):
    """By Shapley and Snow: some square submatrix has an equalising mix that is optimal."""
    if max(map(min, matrix)) == min(map(max, zip(*matrix, strict=True))):
        return max(map(min, matrix))
    guaranteed = []
    for size in range(1, min(len(matrix), len(matrix[0])) + 1):
        for rows, columns in product(
            combinations(matrix, size), combinations(range(len(matrix[0])), size)
        ):
            square = [[row[c] + 2 for c in columns] for row in rows]
            weights = [
                determinant([*square[:n], [1] * size, *square[n + 1 :]]) for n in range(size)
            ]
            if (total := sum(weights)) and all(weight / total >= 0 for weight in weights):
                earned = (
                    sum(w * x for w, x in zip(weights, c, strict=True))
                    for c in zip(*rows, strict=True)
                )
                guaranteed.append(min(value / total for value in earned))
    return max(guaranteed)


class Simultaneous(Sequential):
    def __init__(self, dice, limit, passing):
        super().__init__(dice, limit, passing)
        self.alone = Sequential(dice, limit, passing=False).value
        self.value = cache(self.solve)

    def solve(self, score, hand, theirs, their_hand, held):
        if held:
            return self.alone(score, hand, theirs, their_hand, True)

        def entry(ours, other):
            if not ours and not other:
                return Fraction((score > theirs) - (score < theirs))
            results = []
            for a, b in product(throws(score, hand, ours), throws(theirs, their_hand, other)):
                if self.passing or (ours and other) or max(a[0], b[0]) > self.limit:
                    results.append(self.opened(*a, *b))
                else:
                    results.append(self.alone(*a, *b, True) if ours else -self.alone(*b, *a, True))
            return mean(results)

        return game_value([[entry(a, b) for b in {0, *their_hand}] for a in {0, *hand}])


def throws(score, hand, die):
    return (
        [(score + face + 1, without(hand, die)) for face in range(die)] if die else [(score, hand)]
    )


def best_against(dice, limit, scores):
    """What the best hidden response earns against these final scores' chances; a bust is 0."""

    def final(score):
        return sum(chance * ((score > other) - (score < other)) for other, chance in scores.items())

    @cache
    def value(score, hand):
        if score > limit:
            return final(0)
        return max(
            [final(score), *(mean([value(*a) for a in throws(score, hand, d)]) for d in hand)]
        )

    return max(
        mean([value(*a) for a in ways])
        for ways in Sequential(dice, limit, False).openings().values()
    )


def pure_distributions(dice, limit):
    """The final scores of every pure hidden strategy of a tiny game."""

    def mixtures(outcomes):
        sums = {(0,) * (limit + 1)}
        for outcome in outcomes:
            sums = {
                tuple(a + Fraction(b, len(outcomes)) for a, b in zip(so_far, more, strict=True))
                for so_far, more in product(sums, reachable(*outcome))
            }
        return sums

    @cache
    def reachable(score, hand):
        stop = {tuple(int(n == (score if score <= limit else 0)) for n in range(limit + 1))}
        return stop.union(*(mixtures(throws(score, hand, die)) for die in hand if score <= limit))

    return set().union(*map(mixtures, Sequential(dice, limit, False).openings().values()))
