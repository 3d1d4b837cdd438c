"""Dice blackjack.

Words used throughout:

hand      the dice that a player has not thrown yet
position  a hand and a score that has not bust
state     the mover's position, the other's, and whether the other is holding
scale     the product of a hand's faces
move      0 to hold; then one for each kind of die, smallest first

Many states are solved at once, as an array [quantity, mover's position, other's position]. The
first quantity is the mover's value. The others are chances of a draw, when equally good moves are
chosen to make it least and to make it greatest.

Everything is kept multiplied by both hands' scales. The mean over a die's faces is then a plain
sum, and every number is an integer, unless a mixed strategy lies ahead. The same code runs on
int64, on float64 for games too large for that, and on Python's fractions.
"""
