"""Units as tokens, and their moves as paths."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any

from bot.scenes.choices import dangers, outcome, spoken
from bot.scenes.shot import Shot
from renders.drawing import icons
from renders.drawing.labels import labels, series, tabs
from renders.drawing.palette import BUTTON, RISKY, liveries
from renders.scene import Art, Colour, Livery, Token, Trail, TrailKind
from rules.answers import Risk, Standing, Waypoint
from rules.battle.parts import grapples
from rules.battle.parts.fog import Mark
from rules.battle.units import Unit
from rules.battle.view import View
from rules.field import Grid, Point
from rules.geometry.cells import cell_name
from rules.geometry.lattice import lattice_of
from rules.names import clipped

_PITCHES = {"up": 1, "down": -1}
_MOST_PAST_TRAILS = 24  # beyond this they hide more than they tell


@lru_cache(maxsize=128)
def angle_of(facing: str | None, grid: Grid) -> int | None:
    """None for no facing, any facing, and straight up or down."""
    lattice, level = lattice_of(grid), (facing or "").partition("+")[0]
    return lattice.facings.index(level) * lattice.notch if level in lattice.facings else None


def pitch_words(facing: str | None) -> str:
    """As in "climbing" for `E+up`, and nothing for a level facing."""
    level, _, pitch = (facing or "").rpartition("+")
    verb = {"up": "climbing", "down": "diving"}.get(pitch, "")
    return verb if level or not verb else f"{verb} straight {pitch}"


def _ordinal(number: int) -> str:
    return f"{number}{'th' if number // 10 == 1 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def centre(point: Point, space: int) -> Point:
    return point[0] + (space - 1) / 2, point[1] + (space - 1) / 2


def _trail(kind: TrailKind, colour: Colour, space: int, waypoints: Sequence[Waypoint]) -> Trail:
    points = [point for point, _ in groupby([each.point for each in waypoints])]
    bends = dict.fromkeys([was.point for was, now in pairwise(waypoints) if now.turn or now.facing != was.facing])
    if space == 1:
        return Trail(kind, colour, tuple(points), tuple(bends))
    through, turns = (tuple(centre(point, space) for point in each) for each in (points, bends))
    return Trail(kind, colour, through, turns)


def _if_it_fails(risk: Risk, *, alone: bool) -> str:
    """Several that look alike on the map share one line of the legend."""
    if not alone:
        return "where it ends if it goes wrong"
    return f"if the roll fails, {risk.failure}" if risk.odds else risk.failure


def icon_of(view: View, unit: Unit | Mark) -> str:
    """Its own, or else one that fits its name, or else its system's. Empty for letters."""
    if unit.icon == icons.LETTERS or (isinstance(unit, Mark) and unit.icon is None):
        return ""
    return (
        unit.icon
        if unit.icon and unit.icon in icons.ICONS
        else icons.in_name(series(unit.name)[0]) or icons.usual(view.system_name, unit.stats)
    )


def _tabs(units: Mapping[str, Unit | Mark], labels: Mapping[str, str], faces: Mapping[str, str]) -> dict[str, str]:
    """What tells each from those of its side with the same face. Letters need nothing more."""
    alike: dict[tuple[str, str], list[str]] = {}
    for id, unit in units.items():
        if faces[id]:
            alike.setdefault((unit.side, faces[id]), []).append(id)
    return {
        id: tab
        for ids in alike.values()
        for id, tab in zip(ids, tabs([units[id].name for id in ids], [labels[id] for id in ids]), strict=True)
    }


class Cast:
    """The units on the map, with a token for each. A rider's token is also part of its mount's.

    `marks` stand where units were last seen under fog.
    """

    def __init__(self, view: View, shot: Shot, art: Mapping[str, Art]) -> None:
        self.view, self.shot = view, shot
        self.liveries, self._step = liveries(view.sides), view.system.altitude_step
        self.units = {unit.id: unit for unit in view.units if not unit.exited}
        self.standings = {id: view.standing(unit) for id, unit in self.units.items()}
        marks = view.fog.marks if view.fog else ()
        # What the channel knows comes first, so that it and the GM see the same labels.
        named = [*(unit.piece for unit in sorted(view.units, key=lambda unit: (unit.hidden, unit.asleep))), *marks]
        self.labels = dict(zip((each.id for each in named), labels([each.name for each in named]), strict=True))
        drawn: dict[str, Unit | Mark] = {**self.units, **{mark.id: mark for mark in marks}}
        self._icons = {id: icon_of(view, each) for id, each in drawn.items()}
        portraits = {id: unit.art for id, unit in self.units.items() if unit.art}
        self._tabs = _tabs(drawn, self.labels, self._icons | portraits)
        self.marks = {mark.id: self._mark(mark) for mark in marks}
        self.tokens = {id: self._token(unit, art.get(unit.art or "")) for id, unit in self.units.items()}
        for id, unit in self.units.items():
            if unit.riding in self.tokens:
                mount, rider = self.tokens[unit.riding], self.tokens[id]
                rider = replace(rider, facing=None, heading=None, notes=(f"on {mount.name}", *rider.notes))
                self.tokens[unit.riding] = replace(mount, riders=(*mount.riders, rider))

    def standing_alone(self) -> dict[str, Token]:
        return {id: token for id, token in self.tokens.items() if self.units[id].riding not in self.tokens}

    def sides(self) -> tuple[tuple[str, Livery], ...]:
        """Those on the map, if there are more than ours and theirs."""
        here = dict.fromkeys(unit.side for unit in self.units.values())
        return tuple((side, self.liveries[side]) for side in here) if len(here) > 2 else ()

    def leads(self) -> list[Unit]:
        """Whom the picture is about: its subject, then those who may move, then those who just have."""
        acting = (id for id, token in self.tokens.items() if token.active)
        return [self.units[id] for id in (self.shot.subject, *acting, *self.shot.moved) if id in self.units]

    def _mark(self, piece: Mark) -> Token:
        standing = self.view.system.standing(self.view.field, piece)
        posed: dict[str, Any] = self._posed(standing) | {"facing": None, "heading": None, "transit": None}
        posed |= {"icon": self._icons[piece.id], "tab": self._tabs.get(piece.id, "")}
        livery = self.liveries[piece.side]
        return Token(self.labels[piece.id], piece.name, livery, notes=("last seen",), last_seen=True, **posed)

    def _as_seen(self, unit: Unit) -> list[str]:
        """In a look, its cover; and whether it is seen, where the light on its cell would mislead."""
        look = self.shot.look
        if look is None or look.zones or unit.id == self.shot.subject:
            return []
        lit = unit.pose.cell in look.cells
        sighting = next((each.sighting for each in look.units if each.piece.id == unit.id), None)
        if sighting is None:
            return ["out of sight"] * lit
        return [sighting.cover_words.partition(" (")[0]] if sighting.cover != "none" else ["in sight"] * (not lit)

    def ghosts(self) -> Iterator[Token]:
        """Where a plan ends, or each move of a route, or each choice, which looks like its button."""
        shot = self.shot
        for number, course in enumerate(shot.courses, 1):
            if course.piece.id not in self.units or shot.unstarted or not (len(course.path) > 1 or shot.choices):
                continue
            token = self.tokens[course.piece.id]
            end = self.view.system.standing(self.view.field, replace(course.piece, pose=course.end))
            posed: dict[str, Any] = self._posed(end) | {"at": spoken(end.at)}
            ghost = Token(token.label, token.name, token.livery, ghost=True, icon=token.icon, **posed)
            if shot.choices:  # the legend gives its altitude, which here would be read as its number
                plain: dict[str, Any] = {"icon": "", "altitude": 0, "pitch": 0, "heading": None, "transit": None}
                feared = tuple(dangers(self.view, course))
                notes = (*outcome(self.view, self.standings[course.piece.id], end), *feared)
                label, livery = f"{number}{'!' * bool(feared)}", Livery(RISKY if feared else BUTTON, "square")
                ghost = replace(ghost, label=label, livery=livery, notes=notes, choice=True, **plain)
            elif shot.route:
                level = end.altitude == course.piece.pose.altitude and not ghost.pitch
                ghost = replace(ghost, label=_ordinal(number), icon="", altitude=0 if level else ghost.altitude)
            yield ghost

    def paths(self) -> Iterator[Trail]:
        shot = self.shot
        for pair in grapples.pairs(self.units.values()):
            one, other = (self.tokens[id] for id in pair)
            if one.point != other.point:  # one right above the other has only its note
                yield Trail("grapple", one.livery.colour, (one.point, other.point))
        quiet = shot.reach or shot.threats or shot.courses or len(self.units) > _MOST_PAST_TRAILS
        for unit in self.view.units:
            if len(unit.trail) > 1 and unit.id in shot.moved:
                yield self.path("moved", unit, unit.trail)
            elif len(unit.trail) > 1 and unit.active and not quiet:
                yield self.path("past", unit, unit.trail)
        for id, trail in self.view.fog.trails.items() if self.view.fog and not quiet else ():
            if len(trail) > 1:
                yield _trail("past", self.marks[id].livery.colour, self.marks[id].space, trail)
        for course in shot.courses:
            if (mover := self.units.get(course.piece.id)) and course.path and not shot.unstarted:
                yield self.path("choice" if shot.choices else "plan", mover, course.path)
                failures = [risk for risk in course.risks if risk.failure_path]
                for risk in failures:
                    words = _if_it_fails(risk, alone=len(failures) == len(shot.courses) == 1)
                    yield replace(self.path("failure", mover, risk.failure_path), words=words)
                for each in (each for each in course.provoked if each.enemy in self.tokens):
                    ends = self.tokens[each.enemy].point, centre(each.cell, self.standings[mover.id].space)
                    words = f"{clipped(self.units[each.enemy].name, 20)} may strike at {cell_name(each.cell)}"
                    yield Trail("strike", self.liveries[mover.side].colour, ends, words=words)

    def path(self, kind: TrailKind, unit: Unit, waypoints: Sequence[Waypoint]) -> Trail:
        space = (self.standings.get(unit.id) or self.view.standing(unit)).space
        return _trail(kind, self.liveries[unit.side].colour, space, waypoints)

    def _token(self, unit: Unit, art: Art | None) -> Token:
        view, standing, health = self.view, self.standings[unit.id], unit.hit_points
        pitched = [words] if (words := pitch_words(standing.facing)) else []
        tuned = view.game and unit.side != view.game.side_among(view.units)  # its conditions only balance the scenario
        borne = [*(() if tuned else (each.name for each in unit.conditions)), *unit.aspects]
        notes = ["down"] if unit.down else [*borne, *pitched, *standing.badges]
        return Token(
            label=self.labels[unit.id],
            name=unit.name,
            livery=self.liveries[unit.side],
            icon=self._icons[unit.id],
            tab=self._tabs.get(unit.id, ""),
            health=max(0, health.current) / health.maximum if health else None,
            conditions=len(borne),
            notes=(*["hidden"] * unit.hidden, *self._as_seen(unit), *notes),
            art=art,
            active=unit.id in view.waiting and view.status == "running" and view.turn_mode != "free",
            featured=unit.id == self.shot.subject or (unit.id in self.shot.moved and len(self.shot.moved) <= 3),
            hidden=unit.hidden,
            down=unit.down,
            asleep=unit.asleep and view.viewer.is_gm and not unit.down,
            **self._posed(standing),
        )

    def _posed(self, standing: Standing) -> dict[str, Any]:
        """The fields of a token that say where it is."""
        facing = angle_of(standing.facing, self.view.board.grid)
        return {
            "point": centre(standing.point, standing.space),
            "at": standing.at,
            "space": standing.space,
            "facing": facing,
            "heading": None if standing.heading == facing else standing.heading,
            "pitch": _PITCHES.get((standing.facing or "").rpartition("+")[2], 0),
            "altitude": standing.altitude,
            "lift": max(1, (standing.altitude - standing.floor) // self._step) if standing.airborne else 0,
            "transit": standing.transit,
        }
