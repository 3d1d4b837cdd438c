"""Hold'em against a dealer: every deal counted, none visited.

Words used throughout:

known cards  the player's hand, and any of the dealer's that are seen; together, a *start*
view         a way to look at a board: by ranks alone, or with one suit told apart from the rest
kind         a card in a view: its rank, plus 13 if it is of the view's suit
board type   a board in a view: a multiset of kinds
lead         the player's wins less losses, over every way to finish the deal

At most one suit can make a flush on a full board. So anything summed over the ways to finish a
board is its sum in the rank view, plus one correction for each suit that can still make a flush.
That puts 42,783 types in place of 2.1 million boards.

`board_types` and `boards` hold the tables that no hand changes. `showdown` settles the river's
types for one start, from `by_rank` and `flushes`.

For any rules, `cells` values the showdowns, `dealing` moves between streets and `play` decides and
counts. Where `Stakes.follows_the_lead`, one number a board decides everything, and a shorter way
gives the same counts: `views` carries the leads back, `lines` decides and `deals` counts.
`features` and `decisions` describe the play in a person's terms.
"""

FLOP, TURN, RIVER = 3, 4, 5  # a street is the number of board cards shown
WIN, TIE, LOSE = range(3)
