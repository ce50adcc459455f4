"""What the opponent is asked, and what it answers."""

from dataclasses import dataclass

from rules.answers import Course


@dataclass(frozen=True)
class Stance:
    """Plain `auto`, unless it is to `guard` a marker or a place as typed, or `escort` the unit with that id."""

    guard: str | None = None
    escort: str | None = None


AUTO = Stance()


@dataclass(frozen=True)
class Decision:
    """A whole move, judged on the side's view. Its `reason` follows the unit's name, and has the `named` ids in it."""

    course: Course
    reason: str
    named: tuple[str, ...] = ()

    @property
    def unit(self) -> str:
        return self.course.piece.id

    @property
    def order(self) -> str:
        return self.course.order or "hold"
