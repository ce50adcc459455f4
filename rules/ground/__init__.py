"""What the board lets through: `Ground` judges one leg and says why not, `Masks` judges it from every cube of a box."""

from rules.ground.masks import Box, Mask, Masks
from rules.ground.passages import Blocked, Body, Ground, Moved, Position

__all__ = ["Blocked", "Body", "Box", "Ground", "Mask", "Masks", "Moved", "Position"]
