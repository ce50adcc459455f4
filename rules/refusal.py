"""The one way anything says no."""

from typing import Literal

Code = Literal[
    "unreadable",
    "ambiguous",
    "illegal",
    "incomplete",
    "unreachable",
    "not_your_turn",
    "forbidden",
    "not_found",
    "stale",
    "limit",
    "fault",  # ours, not the player's
]


class Refusal(Exception):
    """A request that changes nothing, with its cause in the players' words.

    `message` is plain text, never markup, so it may quote what was typed. `step` counts an order's steps as typed,
    from 1. `offers` are whole legal orders to try instead, best first; the message does not repeat them. `goal` is a
    destination that is beyond this move, and that a route may get to.
    """

    def __init__(
        self, code: Code, message: str, step: int | None = None, offers: tuple[str, ...] = (), goal: str = ""
    ) -> None:
        super().__init__(code, message, step, offers, goal)  # all, so that it crosses to a worker process and back
        self.code = code
        self.message = message
        self.step = step
        self.offers = offers
        self.goal = goal

    def __str__(self) -> str:
        return self.message


class Crowded(Exception):
    """Not yet a refusal: the order ends on the piece with this id, and will until that has moved."""

    def __init__(self, by: str) -> None:
        super().__init__(by)
        self.by = by
