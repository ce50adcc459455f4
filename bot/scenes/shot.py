"""What a picture is of."""

from dataclasses import dataclass

from rules.answers import Course, Reach, Route
from rules.battle.sight.looking import Look
from rules.field import Area
from rules.system import Effort


@dataclass(frozen=True)
class Shot:
    """With nothing set, the battle as it stands. Units are named by id, and any that the view lacks is ignored.

    `focus` is as typed: a unit, a side, a zone, cells or `all`. `unit` is whom the picture is about, and `moved` are
    those whose last move the post tells. `altitude` shows one level of `reach` and `threats`. `threats` pairs each
    enemy with its reach, and those `closing` can get at `unit`. `command` starts an order for `unit`, as in
    `/move order:`. `look` is what `unit` sees. `target` pairs a unit with the endings of `reach` from which an
    attack bears on it. `group` are the plans of several units, and `choices` are one unit's, which go by number
    and have only warnings for notes.
    A busy reach shows only where it ends, unless `details` are asked for.
    """

    focus: str | None = None
    unit: str | None = None
    moved: tuple[str, ...] = ()
    reach: Reach | None = None
    altitude: int | None = None
    side_view: bool = False
    course: Course | None = None
    route: Route | None = None
    threats: tuple[tuple[str, Reach], ...] = ()
    closing: frozenset[str] = frozenset()
    command: str = ""
    area: Area | None = None  # one that is being aimed
    effort: Effort = "light"  # of reading its reaches
    title: str = ""
    look: Look | None = None
    target: tuple[str, Reach] | None = None
    group: tuple[Course, ...] = ()
    choices: tuple[Course, ...] = ()
    details: bool = False
    overview: bool = False  # every unit is in it, however small that makes the cells

    @property
    def courses(self) -> tuple[Course, ...]:
        return self.route.courses if self.route else (self.course,) if self.course else self.group or self.choices

    @property
    def unstarted(self) -> bool:
        """At the helm before any step. What would happen if the unit stayed is told in words, and not drawn."""
        return bool(self.reach and self.course and self.course.order in ("", "stay"))

    @property
    def subject(self) -> str | None:
        return self.unit or next((course.piece.id for course in self.courses), None)
