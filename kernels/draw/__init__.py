"""Video poker: the best of the 32 holds of every deal.

A card's *kind* is 0 for the joker, and otherwise its rank plus one. Some cards are *suited* if all
but the wild ones share a suit. Their *shape* is their multiset of kinds and whether they are
suited. A *line* is a row of the paytable.

A hand's line depends only on its shape. So does the number of hands on each line that contain some
given cards, which makes a table of a few thousand rows. A hold's draws are the hands that contain
the held cards and no discard, and inclusion and exclusion gets those from that table. It is all
whole numbers in numpy; nothing needs compiling.
"""

HAND = 5
HOLDS = 1 << HAND  # bit n of a hold keeps the card in position n
