"""`System` for any set of rules that has a step function."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any

from rules.answers import Body, Course, Flight, Key, Reach, Route, Stage, Standing
from rules.attacks import read_attacks
from rules.board.copies import altered
from rules.board.crowd import Crowd
from rules.board.same import Same
from rules.conditions import BINDING, grappled_with
from rules.dice.pools import Dice
from rules.field import Attack, Board, Cell, Field, Piece, Pose
from rules.foresight import Foresight, Work
from rules.geometry.cells import cell_name
from rules.geometry.lattice import lattice_of
from rules.grid import placing
from rules.grid.flight import flying, stages
from rules.grid.flight.courses import course_of, course_so_far
from rules.grid.flight.outcome import Plot
from rules.grid.flight.pilot import Pilot
from rules.grid.flight.poses import MOVE, pose_after, refitted, resumed, without_move
from rules.grid.flight.shoving import GridShover
from rules.grid.flight.track import Track
from rules.grid.foreseeing.foresight import GridForesight, MoveRules
from rules.grid.foreseeing.future import Tempo
from rules.grid.measures import GridMeasures
from rules.grid.notation.compass import level_facing, read_facing
from rules.grid.notation.dialect import GridVerb
from rules.grid.notation.order import read_order
from rules.grid.notation.terms import Term
from rules.grid.orders import chasing, judging, routing, seeking
from rules.grid.orders.keys import Pad
from rules.ground.passages import Ground, Position, floor_under
from rules.refusal import Refusal
from rules.search.sweeping.bounds import effort
from rules.stats import StatRule, read_pairs, without_none
from rules.system import Effort


class GridSystem(GridMeasures):
    stat_rules: Sequence[StatRule]
    pad: type[Pad] = Pad
    edge_save: int | None = None  # with this on a d20, a walker that is forced over an edge stops there, prone
    crew_keys: Sequence[str] = ()  # what a pose carries for its crew, which outlasts a new preset

    @property
    def verbs(self) -> Sequence[GridVerb]:
        return self.dialect.verbs

    @abstractmethod
    def helm(self, field: Field, piece: Piece) -> tuple[Pilot[Any], Any]:
        """The piece's pilot, and the helm that it starts a move with."""

    @abstractmethod
    def merged_stats(self, base: Mapping[str, str], typed: Mapping[str, str]) -> Mapping[str, str]:
        """`typed` laid over `base`, and checked as a whole."""

    # Setting up

    def read_stats(self, text: str, base: Mapping[str, str]) -> Mapping[str, str]:
        stats = without_none(self.merged_stats(base, read_pairs(text, self.stat_rules)))
        return {rule.stat.name: stats[rule.stat.name] for rule in self.stat_rules if rule.stat.name in stats}

    def read_attacks(self, text: str) -> tuple[Attack, ...]:
        return read_attacks(text, self.eyesight.spellings, step=self.range_step)

    def place(
        self,
        field: Field,
        stats: Mapping[str, str],
        at: str,
        *,
        facing: str | None = None,
        altitude: str | None = None,
        moving: Piece | None = None,
        count: int = 1,
    ) -> list[Pose]:
        cell, height = self._spot(field, at, altitude)
        track = self._track(field, moving or Piece("", "", "", stats, Pose(cell)))
        pilot, helm = track.pilot, track.helm
        if facing is not None:
            pitched = self.dialect.pitched and not placing.walks(track)
            helm = pilot.pointed(helm, read_facing(facing, track.ground.lattice, pitched))
        if moving:
            position = placing.moved_position(track, cell, height)
            return [
                pose_after(replace(track, turning=None), pilot.steadied(helm), position, finish=not _under_way(moving))
            ]
        pointed = replace(track.piece, pose=Pose(cell, 0, pilot.facing(helm)))
        _, helm = self.helm(field, pointed)
        positions = placing.new_positions(track, cell, height, count)
        return [pose_after(track, helm, position, finish=True) for position in positions]

    def free_places(
        self, field: Field, stats: Mapping[str, str], at: str, altitude: str | None, count: int
    ) -> list[str]:
        cell, height = self._spot(field, at, altitude)
        track = self._track(field, Piece("", "", "", stats, Pose(cell)))
        return [cell_name(each.cell) for each in placing.nearest_positions(track, cell, height, count)]

    def present_stats(self, piece: Piece) -> Mapping[str, str]:
        carry = piece.pose.carry
        return {
            name: str(carry.get(name, was)) if name in ("mode", "band") else was for name, was in piece.stats.items()
        }

    def restat(self, field: Field, piece: Piece, text: str, base: Mapping[str, str] | None = None) -> Piece:
        carry, typed = without_move(piece.pose).carry, read_pairs(text, self.stat_rules)
        stats = self.read_stats(text, self.present_stats(piece) if base is None else base)
        dropped = {"mode", "band", *(typed.keys() & {"run"})}
        kept = {name: value for name, value in carry.items() if name not in dropped}
        lattice, pose = lattice_of(field.board.grid), replace(piece.pose, carry=kept)
        if base is not None:  # nothing that its last move left it with is kept
            crew = {name: value for name, value in kept.items() if name in self.crew_keys}
            pose = replace(pose, facing=lattice.facings[level_facing(lattice, piece.pose)], carry=crew)
        track = self._track(field, replace(piece, stats=stats, pose=pose))
        if not piece.riding:
            lead = f"{piece.name} could not stay at {cell_name(piece.pose.cell)}"
            placing.require_room(track, track.position, lead)
            was = next((each for each in field.pieces if each.id == piece.id), piece)
            placing.require_room_to_grow(track, self.body(field, was).space, lead)
        restated = track.piece
        if _under_way(piece):
            as_paced = replace(piece, stats={**piece.stats, "speed_mod": stats.get("speed_mod", "0")})
            track = refitted(replace(track, piece=piece), self.helm(field, as_paced)[1])
        pose = pose_after(replace(track, piece=restated), track.helm, track.position, finish=not _under_way(piece))
        return replace(restated, pose=pose)

    def settle(self, field: Field, piece: Piece) -> Pose:
        if piece.riding:
            return piece.pose
        return replace(piece.pose, altitude=placing.settled_position(self._track(field, piece, alone=True)).altitude)

    def shifted(self, pose: Pose, by: Cell) -> Pose:
        return replace(pose, cell=(pose.cell[0] + by[0], pose.cell[1] + by[1]))

    # Looking

    def standing(self, field: Field, piece: Piece) -> Standing:
        cell, altitude, left = piece.pose.cell, piece.pose.altitude, []
        if _under_way(piece):
            track = self._track(field, piece, alone=True)
            pilot, helm = track.pilot, track.helm
            left = [f"{0 if track.over else pilot.left(helm):g} {self.budget_unit} left this turn"]
        else:
            pilot, helm = self.helm(field, piece)
        floor = floor_under(field.board, self.altitude_step, cell, pilot.space)
        grappled = [grappled_with(field, piece)] if piece.grapples else []
        return Standing(
            at=cell_name(cell),
            point=cell,
            altitude=altitude,
            facing=piece.pose.facing,
            space=pilot.space,
            airborne=altitude > floor,
            floor=floor,
            state=(*grappled, *pilot.state(helm), *left),
            badges=(*["grappled"] * len(grappled), *pilot.badges(helm))[:2],
        )

    # Moving

    def _track(self, field: Field, piece: Piece, *, alone: bool = False, forced: bool = False) -> Track:
        """The piece at the start of an order. `alone` leaves the other pieces out, where they cannot matter."""
        pilot, helm = self.helm(field, piece)
        bodies = () if alone else self._bodies(field)
        blocking: tuple[Body, ...] = bodies
        if field.together and not forced:
            blocking = tuple(body for body in bodies if body.piece.id in field.bound and body.piece.side == piece.side)
        tall = self.figure(field, piece).tall if field.board.areas else 1
        ground = Ground(field.board, self.altitude_step, pilot.space, piece.id, piece.side, blocking, tall=tall)
        position, track_of = Position(piece.pose.cell, piece.pose.altitude), partial(self._track, field, forced=forced)
        parts = (piece, pilot, helm, ground, position, bodies, self.gunnery(field), track_of, piece.riding)
        track = resumed(Track(*parts, forced=forced, hindrance=self.hindrance(field, piece)))
        return replace(track, over="", turning=None) if forced else track

    def _bodies(self, field: Field) -> Crowd:
        """Each move of a group leaves all the other pieces as they were, so their bodies are kept."""
        last = _last_crowd(self.name, Same(field.board))
        last[0] = crowd = last[0].become(field.pieces, partial(self.body, field))
        return crowd

    def _setting_out(self, field: Field, piece: Piece, terms: Sequence[Term]) -> Track:
        track = self._track(field, piece)
        return stages.unhurried(track) if field.unhurried and all(term.verb != "double" for term in terms) else track

    def plan(self, field: Field, piece: Piece, order: str, *, finish: bool = True) -> Course:
        read = read_order(field, self.dialect, order)
        if [term.verb for term in read.terms] == ["hold"]:
            return _judged_on(field, judging.hold(self._track(field, piece), finish=finish))
        try:
            start = self._setting_out(field, piece, read.terms)
            course = judging.plan(start, read, finish=finish, making_way=field.making_way)
        except Refusal as refusal:
            refusal.offers += read.other_reading
            if piece.grapples and grappled_with(field, piece) in refusal.message:
                raise self._unless_cut_free(field, piece, order, refusal, finish=finish) from None
            raise self.hindrance(field, piece).blamed(refusal) from None
        course = replace(course, offers=course.offers + read.other_reading) if read.other_reading else course
        return course if read.searches(self.dialect) else _judged_on(field, course)  # a worker would send it back

    def _unless_cut_free(self, field: Field, piece: Piece, order: str, refusal: Refusal, *, finish: bool) -> Refusal:
        """A grappled piece's refusal, with the same order after `cut free` if that would do."""
        offers = refusal.offers
        with suppress(Refusal):
            read = read_order(field, self.dialect, f"cut free, {order}")
            course = judging.plan(self._track(field, piece), read, finish=finish)
            offers = (course.order,) if course.complete else course.offers
        return Refusal(refusal.code, f"{refusal.message} To get away, start with “cut free”.", refusal.step, offers)

    def force(self, field: Field, piece: Piece, order: str) -> Course:
        track = self._track(field, piece, forced=True)
        return judging.plan(track, read_order(field, self.dialect, order), finish=not _under_way(piece))

    def shover(self, field: Field) -> GridShover:
        track_of = partial(self._track, field, forced=True)
        return GridShover(
            track_of, partial(self.body, field), self.measuring(field).measure, self.dialect, self.edge_save
        )

    def hold(self, field: Field, piece: Piece) -> Course:
        return _judged_on(field, judging.hold(self._track(field, piece)))

    def fly(self, field: Field, courses: Sequence[Course], dice: Dice) -> list[Flight]:
        if len(courses) == 1 and (flight := courses[0].plot.flight_on(field)):
            return [flight]
        starts = [self._start_of(field, course) for course in courses]
        if courses[1:] or field.together:  # alone, a piece is never in its own way
            moving = {course.piece.id for course in courses}
            still = Crowd(body for body in self._bodies(field) if body.piece.id not in moving)
            starts = [altered(track, ground=altered(track.ground, bodies=still)) for track in starts]
        return flying.fly(starts, courses, dice)

    def _start_of(self, field: Field, course: Course) -> Track:
        track = self._track(field, course.piece, forced=course.plot.forced)
        return stages.lent(altered(track, dropping=True) if course.plot.dropping else track, course.plot.leeway)

    def falling(self, field: Field, piece: Piece, *, down: bool = False) -> tuple[Course, str] | None:
        if piece.riding or (down and BINDING.value(field.house) == "off"):
            return None
        if not (why := "down" if down else self.why_it_falls(field, piece)):
            return None
        track = replace(self._track(field, piece, forced=True), dropping=True)
        if not track.pilot.creature or track.position.altitude <= track.ground.floor(track.position.cell):
            return None
        course = course_of(track, Plot((), not _under_way(piece), forced=True, dropping=True))
        return replace(course, order=""), why

    def why_it_falls(self, field: Field, piece: Piece) -> str:
        """What would bring it down as its turn comes, if it were flying."""
        if not piece.conditions:  # asked of all that are due, after each move
            return ""
        hindrance = self.hindrance(field, piece)
        return hindrance.fall(hovers=False) and hindrance.fall(self.helm(field, piece)[0].hovers)

    def stages(self, field: Field, course: Course) -> Sequence[Stage]:
        return stages.stages_of(self._start_of(field, course), course.plot)

    def finish_turn(self, field: Field, piece: Piece) -> Pose:
        return without_move(piece.pose)

    def keys(self, field: Field, piece: Piece, order: str, shift: str = "") -> Sequence[Sequence[Key]]:
        track = self._after(field, piece, read_order(field, self.dialect, order).terms)
        return self.pad(track).rows(shift)

    def _after(self, field: Field, piece: Piece, terms: Sequence[Term]) -> Track:
        track = self._track(field, piece)
        if [term.verb for term in terms] == ["hold"]:
            return replace(track, over="hold is the whole order")
        return judging.follow(track, terms, finish=False)

    # Searching

    def searches(self, field: Field, order: str) -> int:
        try:
            return read_order(field, self.dialect, order).searches(self.dialect)
        except Refusal:
            return 0

    def effort(self, field: Field, piece: Piece, *, double: bool = False, after: str = "") -> Effort:
        terms = takewhile(lambda term: not self.dialect[term.verb].seek, read_order(field, self.dialect, after).terms)
        needed = effort(seeking.outset(self._after(field, piece, tuple(terms)), double=double))
        return (
            "heavy"
            if (piece.riding or (field.unhurried and self.searches(field, after))) and needed == "light"
            else needed
        )

    def reach(self, field: Field, piece: Piece, *, double: bool = False, after: str = "", risky: bool = True) -> Reach:
        track = self._after(field, piece, read_order(field, self.dialect, after).terms)
        return seeking.reach(track, double=double, risky=risky)

    def route(self, field: Field, piece: Piece, goal: str) -> Route:
        terms = read_order(field, self.dialect, goal if goal.casefold().startswith("to ") else f"to {goal}").terms
        if len(terms) > 1:
            raise Refusal("unreadable", "A route takes one goal, like D7, D7 facing NE altitude 4, or behind a unit.")
        return routing.route_to(self._track(field, piece), terms[0], self._disengaged)

    def _disengaged(self, track: Track) -> Track | None:
        """After a word that lets it leave an enemy's reach in safety, if it needs one and searches leave that out."""
        return None

    def pursue(self, field: Field, piece: Piece, other: Piece, *, flee: bool = False) -> Course:
        track = self._track(field, piece)
        if track.riding or track.over or track.stuck:
            return self.hold(field, piece)
        body = seeking.body_of(track, other) if other in field.pieces else self.body(field, other)
        end = chasing.pursued(track, body, self.measuring(field).measure, self._disengaged, flee=flee)
        return course_so_far(end) if end else self.hold(field, piece)

    def foresight(self, field: Field, work: Work) -> Foresight:
        rules = MoveRules(self.altitude_step, self.body, self.measuring(field).measure, self._track, self.paces)
        return GridForesight(rules, field, work)

    def paces(self, track: Track) -> Sequence[Tempo]:
        """The kinds of move that an opponent chooses among, the plain one first."""
        plain, double = track.starts(), track.starts(double=True)
        return [Tempo(plain, acts=True), *[Tempo(double, acts=False)] * (double != plain)]

    def swerve(self, field: Field, piece: Piece) -> Course | None:
        track = self._track(field, piece)
        end = None if track.riding or track.over or track.stuck else seeking.swerve(track)
        return None if end is None else course_so_far(end)


@lru_cache(maxsize=4)
def _last_crowd(system: str, board: Same[Board]) -> list[Crowd]:
    return [Crowd()]


def _judged_on(field: Field, course: Course) -> Course:
    return altered(course, plot=course.plot._replace(field=field))


def _under_way(piece: Piece) -> bool:
    return MOVE in piece.pose.carry
