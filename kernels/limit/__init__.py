"""Two-player limit poker, by counterfactual regret minimisation over the public tree.

The public tree alternates cards and betting. A *board* is the cards so far, in the order of their
rounds. A *line* is the betting of the earlier rounds, and a round's betting is the same on every
line but for the chips already in. An *edge* is one action in that betting. A player's *reach* is
the weight of each hand, times the chance that the player's own actions lead here with it.

One pass serves one player, the *hero*. It carries the opponent's reach down to every end of the
game, and the value of each of the hero's hands back up. All arrays of a board are [edge, hand,
line], so that the lines fill a vector's lanes, and share one sweep over the hands sorted by
strength.

Boards that differ only by swapping suits are solved once, and so are the hands on a board.
"""
