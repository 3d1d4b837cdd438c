"""Hold'em against a dealer: every deal counted, none visited.

Words used throughout:

known cards  the player's hand, and the dealer's card if one is seen
view         a way to look at a board: by ranks alone, or with one suit told apart from the rest
kind         a card in a view: its rank, plus 13 if it is of the view's suit
board type   a board in a view: a multiset of kinds
lead         the player's wins less losses, over every way to finish the deal

At most one suit can make a flush on a full board. So anything summed over the ways to finish a
board is its sum in the rank view, plus one correction for each suit that can still make a flush.
That puts 42,783 types in place of 2.1 million boards.

`board_types`, `boards` and `strengths` hold the tables that no hand changes. For one hand,
`showdown` settles the river's types, `views` carries sums back to earlier streets, `lines` makes
the decisions and `deals` counts the outcomes. `by_board` gives the sums on each real board, and
`position` answers for a single board by plain enumeration.
"""

FLOP, TURN, RIVER = 3, 4, 5  # a street is the number of board cards shown
WIN, TIE, LOSE = range(3)
