"""Winning: who is caught, what follows from the end of a move or a round, and whose goal is met."""
