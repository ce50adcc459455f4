"""Dice are handed in, so the rules hold no randomness."""

from typing import Protocol


class Dice(Protocol):
    def roll(self, sides: int) -> int:
        """One face, from 1 to `sides`."""
