"""A config's rules in sentences."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import pairwise

from pipeline.games.holdem.rules import Decision, Rules, Wager
from pipeline.games.holdem.side_bets import SideBet
from pipeline.games.holdem.spec import Seen, Spec
from pipeline.notation.amounts import amount_text
from pipeline.notation.cards import RANK_LETTERS, RANK_PLURALS, STREETS
from pipeline.notation.categories import CATEGORY_NAMES
from pipeline.notation.words import as_code, as_words, listed

_WHEN = ["Before the flop", "After the flop", "After the turn", "After the river"]
_SIDE_CARDS = {
    "hole": "the hole cards",
    "flop": "the player's two cards and the flop",
    "final": "the player's final hand",
}


def rules_in_words(spec: Spec) -> Iterator[str]:
    rules = spec.rules
    yield (
        f"The player posts an ante{' and an equal blind' * bool(rules.blind)}, and gets two cards "
        "from one 52-card deck, as does the dealer. Five board cards follow as flop, turn and "
        "river, and the best five of seven cards wins."
    )
    if spec.seen.anything:
        yield f"Before the first decision the player sees {seen_in_words(spec.seen)}."
    for when, decision in zip(_WHEN, rules.decisions(), strict=True):
        if decision:
            yield f"{when}, the player {_choice(decision)}."
    if rules.single_bet:
        yield "The first play bet ends the player's decisions."
    if any(one and one.otherwise == "fold" for one in rules.decisions()):
        yield "A fold loses everything staked so far."
    if rules.dealer_qualifies == CATEGORY_NAMES[0]:
        yield "The dealer always qualifies."
    else:
        yield f"The dealer qualifies with {_hand(rules.dealer_qualifies)} or better."
    wagers = _wagers(rules)
    yield from (_settlement(name, wager) for name, wager in wagers.items())
    won_anyway = any(wager.unqualified == "win" for wager in wagers.values())
    yield (
        "Ties push"
        + ", but for a wager that wins because the dealer does not qualify" * won_anyway
        + "."
    )
    yield from (_side_bet(name, bet) for name, bet in spec.side_bets.items())
    yield "Of equally good actions, the player takes the one that stakes least."


def action_words(spec: Spec) -> dict[str, str]:
    """For the first decision's actions and their columns: `bet_2_5` is `bet 2.5`."""
    sizes = spec.rules.preflop.bet if spec.rules.preflop else ()
    bets = zip(spec.stakes.streets[0].actions[1:], sizes, strict=True)
    words = {action.name: f"bet {amount_text(size)}" for action, size in bets if len(sizes) > 1}
    return words | {f"value_{name}": f"value {text}" for name, text in words.items()}


def seen_in_words(seen: Seen) -> str:
    dealer = [[], ["one of the dealer's cards"], ["both of the dealer's cards"]][seen.dealer]
    board = ["one flop card" if one == STREETS[1] else f"the {one} card" for one in seen.board]
    return listed(dealer + board)


def _choice(decision: Decision) -> str:
    antes = "ante" if decision.bet == (Fraction(1),) else "antes"
    return f"bets {listed(map(amount_text, decision.bet), 'or')} {antes}, or {decision.otherwise}s"


def _wagers(rules: Rules) -> dict[str, Wager]:
    play = rules.play if any(rules.decisions()) else None
    named = {"The ante": rules.ante, "The blind": rules.blind, "A play bet": play}
    return {name: wager for name, wager in named.items() if wager}


def _settlement(name: str, wager: Wager) -> str:
    text = f"{name} pays {_paytable(wager.odds)}" if wager.odds else f"{name} pushes on a win"
    if wager.odds and CATEGORY_NAMES[0] not in wager.odds:
        text += "; a win with less pushes"
    if wager.bad_beat:
        text += f". On a loss it pays {_paytable(wager.bad_beat)}"
        text += "; a loss with less loses it" * (CATEGORY_NAMES[0] not in wager.bad_beat)
    unqualified = {"push": "pushes", "win": "is settled as a win, whoever has the better hand"}
    if wager.unqualified in unqualified:
        text += f". If the dealer does not qualify, it {unqualified[wager.unqualified]}"
    return text + "."


def _paytable(pays: Mapping[str, Fraction]) -> str:
    """Each line holds up to the next."""
    lines, floors = [], [*map(CATEGORY_NAMES.index, pays), len(CATEGORY_NAMES)]
    for odds, (floor, ceiling) in zip(pays.values(), pairwise(floors), strict=True):
        span = CATEGORY_NAMES[floor:ceiling]
        hands = _hand(span[0])
        if span == CATEGORY_NAMES:
            hands = "any hand"
        elif len(span) > 1 and not floor:
            hands = f"{_hand(span[-1])} or less"
        elif len(span) > 1:
            hands += " or better" if ceiling == floors[-1] else f" up to {_hand(span[-1])}"
        lines.append(f"{_odds(odds)} with {hands}")
    return listed(lines)


def _side_bet(name: str, bet: SideBet) -> str:
    lines = listed(f"{_odds(odds)} on {as_words(line)}" for line, odds in bet.pays.items())
    rule = "the highest line that fits" if bet.on == "hole" else "each line up to the next"
    return (
        f"The side bet {as_code(name)} settles on {_SIDE_CARDS[bet.on]}, whatever the player does. "
        f"It pays {lines} ({rule}), and otherwise loses."
    )


def _odds(odds: Fraction) -> str:
    return f"{odds.numerator:,} to {odds.denominator:,}" if odds else "nothing (a push)"


def _hand(name: str) -> str:
    if name not in CATEGORY_NAMES:
        return f"a pair of {RANK_PLURALS[RANK_LETTERS.index(name[0])]}"
    return as_words(name) if name.startswith(("two", "three", "four")) else f"a {as_words(name)}"
