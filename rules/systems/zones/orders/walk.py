"""Judging an order, step by step."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from rules import limits
from rules.conditions import COMMON
from rules.field import Field, Piece
from rules.geometry.cells import is_cell
from rules.markers import marker_called
from rules.names import listed, pick, quoted
from rules.refusal import Refusal
from rules.systems.zones.fighting.gunnery import place_to_attack
from rules.systems.zones.fighting.vision import ZoneVision
from rules.systems.zones.map import places
from rules.systems.zones.map.carry import State, pose_of, positions_of, state_of
from rules.systems.zones.map.chart import CENTRE, Region, Side, ZonePosition, chart_of
from rules.systems.zones.map.footing import (
    Hop,
    InLane,
    Transit,
    Whereabouts,
    cost_of,
    gap_in_lane,
    hops_along,
    hops_down,
    hops_off,
    hops_onward,
    hops_to,
    lane_from,
    moves_within,
    position_of,
)
from rules.systems.zones.map.ways import Stretch, leg_between
from rules.systems.zones.orders.notation import ZoneTerm, ZoneVerb, read_steps
from rules.systems.zones.telling import counted

_UNLIMITED = 10**9
_UNFINISHED = "No moves are left this turn: an earlier step is not finished."
_COUNT = re.compile(r"(.+?) (?:by )?([0-9]{1,4})( moves?)?")


def speed_of(field: Field, piece: Piece) -> tuple[int, int]:
    """Its moves a turn, and how many fewer those are than its stat."""
    full = int(piece.stats.get("speed", 1))
    speed = min(COMMON.on(field, piece).speed(full), limits.ZONE_MOVES)
    return speed, full - speed


class Walk:
    """One unit's order so far. The rule of each word is a method here, which its entry in `verbs` names."""

    def __init__(
        self, field: Field, piece: Piece, verbs: Sequence[ZoneVerb], *, forced: bool = False, unhurried: bool = False
    ) -> None:
        self.field, self.piece, self.verbs, self.forced = field, piece, verbs, forced
        self.chart = chart_of(field)
        self.start = state_of(self.chart, field, piece)
        self.footing: Whereabouts = self.start.footing
        self.bound = self.start.bound
        self.hindrance = COMMON.on(field, piece)
        self.speed, self.cut = speed_of(field, piece)
        left = self.start.left_with(self.cut)
        self.left = _UNLIMITED if forced else self.speed if left is None else left
        self.leeway = _UNLIMITED if unhurried and self.speed else 0
        self.left += self.leeway
        self.riding = piece.riding is not None
        self.mount: Piece | None = None
        self.exits = False
        self.over = ""  # why no step may follow
        self.steps: list[str] = []
        self.hops: list[Hop] = []

    @property
    def at(self) -> ZonePosition:
        return position_of(self.footing)

    @property
    def region(self) -> Region:
        return self.chart.regions[self.at.zone]

    @property
    def order(self) -> str:
        return ", ".join(self.steps)

    @property
    def doubled(self) -> bool:
        """This order makes the turn a double move."""
        return "double" in self.steps

    @property
    def may_double(self) -> bool:
        barred = self.doubled or self.start.doubled or self.riding or self.hindrance.helpless
        return not barred and self.over in ("", _UNFINISHED)

    @property
    def held(self) -> bool:
        return bool(self.hindrance.held) and not self.forced

    @property
    def teleported(self) -> bool:
        return any(hop.kind == "teleport" for hop in self.hops)

    def _require_loose(self) -> None:
        if self.held:
            raise Refusal("illegal", f"{self.piece.name} cannot move ({self.hindrance.held}).")

    @property
    def plain(self) -> bool:
        return self.chart.steering.plain

    def read(self, order: str) -> list[ZoneTerm]:
        return read_steps(order, self.names(), self.verbs)

    def take(self, order: str) -> "Walk":
        steps = self.read(order)
        for number, step in enumerate(steps, 1):
            try:
                self.step(step)
            except Refusal as refusal:
                offers = [", ".join([*self.steps, offer]) for offer in refusal.offers] or [self.order]
                message = f"Step {number}, {quoted(step.text)}: {refusal.message}"
                refused = Refusal(refusal.code, message, number, tuple(filter(self._accepts, offers)))
                raise self.hindrance.blamed(refused) from None
        if steps and self.field.ways_out and self.steps and self.steps[-1].startswith("to "):
            self.leave_by(steps[-1].rest if steps[-1].verb and steps[-1].verb.needs else steps[-1].text)
        return self

    def leave_by(self, place: str) -> None:
        """Off the map, if that names a marker that it has come to, and it meets a goal so."""
        marker = marker_called(self.field, place)
        if self.forced or self.over or not marker or (marker.id, self.piece.id) not in self.field.ways_out:
            return
        if self.footing in positions_of(self.chart, marker.spots) and self.left >= self.plain:
            with suppress(Refusal):
                self.steps.append(self.exit_plainly("") if self.plain else self.exit(""))

    def _accepts(self, order: str) -> bool:
        trial = Walk(self.field, self.piece, self.verbs, forced=self.forced)
        with suppress(Refusal):
            for step in self.read(order):
                trial.step(step)
            return bool(order)
        return False

    def names(self) -> Iterator[str]:
        yield from (other.name for other in self.field.pieces)
        yield from (marker.name for marker in self.field.markers)
        for zone in self.field.board.zones:
            yield from (zone.name, *(rule.name for rule in zone.sides))

    def step(self, step: ZoneTerm) -> None:
        verb, rest = self._understood(step)
        if self.over and not (self.over == _UNFINISHED and verb.anytime):
            raise Refusal("illegal", self.over)
        if self.riding and not verb.mounted:
            offers = (f"leave, {step.text}", "leave")
            raise Refusal("illegal", f"{self.piece.name} is riding, and must first get off.", offers=offers)
        self.steps += filter(None, [verb.rule(self, rest)])

    def _understood(self, step: ZoneTerm) -> tuple[ZoneVerb, str]:
        """A place or unit alone means `to` it, even one whose name starts with a word of the notation."""
        verb, named = step.verb, places.ARROW.split(step.text)[0]
        to = next(each for each in self.verbs if each.name == "to")
        if verb and not verb.reserved and self._is_name(named.removeprefix("to ")):
            return to, step.text.removeprefix("to ")
        if verb and verb.needs and not step.rest:
            raise Refusal("unreadable", f"Say where, as in “{verb.needs}”.")
        is_zone = any(places.bare(zone.name) == named for zone in self.field.board.zones)
        if verb and not (step.rest and (verb.alone or (is_zone and not verb.needs))):
            return verb, step.rest
        if not is_zone and is_cell(self.field.board, step.text) and not self._is_name(step.text):
            message = "Zones have no facing or forward. Name a zone, or for the place nearest that cell put “to” first."
            raise Refusal("ambiguous", message, offers=(f"to {step.text.upper()}",))
        try:
            self._goal(step.text)
        except Refusal as refusal:
            if refusal.code != "not_found" or is_zone:
                raise
            hint = refusal.message.partition("”. ")[2] if "Did you mean" in refusal.message else ""
            within = "" if self.plain else ", centre, wheel, cross, along"
            steps = f"Steps are to, toward{within} and continue, with commas between them."
            raise Refusal("unreadable", f"That is no step or place. {hint or steps}") from None
        return to, step.text

    def _goal(self, text: str) -> ZonePosition:
        return places.read_goal(self.chart, self.field, self.piece, self.at, text)

    def _spend(self, hops: list[Hop], most: float = math.inf) -> bool:
        """Take the hops that the moves left allow, and say whether that was all of them."""
        if hops:
            self._require_loose()
        if cost_of(hops) and not self.speed and not self.forced:
            cause = f" ({self.hindrance.slowed})" * bool(self.hindrance.slowed)
            raise Refusal("illegal", f"{self.piece.name} has speed 0{cause}.")
        for hop in hops:
            if hop.cost > min(most, self.left):
                if most > self.left:
                    self.over = _UNFINISHED
                return False
            most, self.left, self.footing = most - hop.cost, self.left - hop.cost, hop.to
            self.hops.append(hop)
        return True

    def _begin(self, hops: list[Hop], end: ZonePosition) -> None:
        """Start on a wheel, a crossing or a lane, which may take more than this turn."""
        if cost_of(hops) and not self.left and self.speed:
            raise Refusal("illegal", f"It takes {counted(cost_of(hops))}, and none is left this turn.")
        finished = self._spend(hops)
        onward = hops_onward(self.footing)
        self.bound = None if finished or (onward and onward[-1].to == end) else end

    def head_for(self, goal: ZonePosition, most: float = math.inf) -> None:
        hops = hops_to(self.chart, self.footing, goal)
        if hops is None:
            target = self.chart.point(goal)
            open_to_it = moves_within(self.chart, self.footing, math.inf)
            nearest = min(open_to_it, key=lambda at: math.dist(self.chart.point(at), target))
            message = f"No open border leads from {self.region.zone.name} to {self.chart.name(goal)}."
            raise Refusal("unreachable", message, offers=(f"to {self.chart.name(nearest)}",))
        self.bound = None if self._spend(hops, most) else goal

    def destination(self, text: str) -> ZonePosition:
        """What may follow `to`."""
        return place_to_attack(self.field, self.piece, self.footing, text) or self._goal(text)

    def to(self, text: str) -> str:
        goal = self.destination(text)
        self.head_for(goal)
        return f"to {self.chart.name(goal)}"

    def toward(self, text: str) -> str:
        goal, count = self._goal_and_count(text)
        if count is None:
            self.head_for(goal)
            return f"to {self.chart.name(goal)}"
        name = self.chart.name(goal)
        self._require_loose()
        if not 1 <= count <= self.left:
            cause = f"That is {counted(count)}, with {self.left} left this turn." if count else "Give 1 move or more."
            raise Refusal("illegal", cause, offers=(f"to {name}",))
        self.head_for(goal, count)
        return f"toward {name} {counted(count) if self._is_name(f'{name} {count}') else count}"

    def _goal_and_count(self, text: str) -> tuple[ZonePosition, int | None]:
        """A last number counts moves, unless it ends a name or is a position's only depth."""
        found = _COUNT.fullmatch(text)
        if not found:
            return self._goal(text), None
        if not found[3] and self._is_name(text):
            if self._is_name(found[1]):
                offers = (f"to {text}", f"toward {found[1]} {counted(int(found[2]))}")
                raise Refusal("ambiguous", f"Is {found[2]} part of the name, or a count of moves?", offers=offers)
            return self._goal(text), None
        try:
            return self._goal(found[1]), int(found[2])
        except Refusal:
            if found[3] or not places.ARROW.search(text):
                raise
            return self._goal(text), None

    def _is_name(self, text: str) -> bool:
        return places.bare(text).removeprefix("behind ") in map(places.bare, self.names())

    def centre(self, _: str) -> str:
        self.head_for(ZonePosition(self.at.zone))
        return "centre"

    def carry_on(self, _: str) -> str:
        if self.bound:
            self.head_for(self.bound)
        elif hops := hops_onward(self.footing):
            self._begin(hops, position_of(hops[-1].to))
        else:
            raise Refusal("illegal", f"{self.piece.name} is not on its way anywhere. Give it a place to go to.")
        return "continue"

    def _hops_through(self, leg: Stretch) -> list[Hop]:
        if isinstance(self.footing, Transit) and self.footing.leg == leg:
            return hops_onward(self.footing)
        return hops_off(self.chart, self.footing) + hops_along(leg)

    def wheel(self, text: str) -> str:
        at, sides = self.at, self.region.sides
        side = places.read_side(self.chart, self.region, text)
        end = ZonePosition(at.zone, side, at.depth or 1)
        instead = (f"to {self.chart.name(end)}",)
        if at.side == CENTRE:
            raise Refusal("illegal", "At the centre there is no side to wheel from: move out.", offers=instead)
        if side == at.side:
            raise Refusal("illegal", f"{self.piece.name} already favours {sides[side].name}.", offers=instead)
        leg = leg_between(self.chart, at, end) or (Stretch("wheel", at, end, 1) if self.forced else None)
        if leg is None:
            possible = listed((sides[other].name for other in self.region.wheels[at.side]), "or", 8)
            message = f"{sides[side].name} is opposite {sides[at.side].name}; one wheel reaches only {possible}."
            raise Refusal("illegal", f"{message} Go by the centre, or wheel more than once.", offers=instead)
        self._begin(self._hops_through(leg), end)
        return f"wheel {sides[side].name}"

    def _edge(self, doing: str) -> Side:
        side = self.chart.edge_side(self.at)
        if side is None:
            size, at = self.region.zone.size, self.at
            offers = () if at.side == CENTRE else (f"to {self.chart.name(self.region.edge(at.side))}",)
            message = f"{doing} starts from an edge. {self.piece.name} is at depth {at.depth} of {size}."
            raise Refusal("illegal", message, offers=offers)
        return side

    def cross(self, text: str) -> str:
        side = self._edge("Crossing")
        if text and self.at.side not in places.sides_called(self.chart, self.region, text):
            meant = self.region.sides[places.read_side(self.chart, self.region, text)]
            if meant is not side:
                offers = (f"to {self.chart.name(meant.beyond)}",) if meant.beyond else ()
                raise Refusal("illegal", f"This is the {side.name} edge, not the {meant.name} edge.", offers=offers)
        if side.closed:
            raise Refusal("illegal", f"The {side.name} side of {self.region.zone.name} is closed.")
        if side.beyond is None:
            raise Refusal("illegal", f"No zone lies beyond the {side.name} side. To leave the map, use exit.")
        self._begin(self._hops_through(Stretch("cross", self.at, side.beyond, self.chart.crossing(side))), side.beyond)
        return "cross"

    def cross_plainly(self, text: str) -> str:
        """Over that very border, even where a way round is cheaper."""
        ways_out = self.chart.ways_out(self.at.zone)
        names = [self.chart.name(ZonePosition(zone)) for zone in ways_out]
        if not text and len(names) > 1:
            message = f"Into which zone: {listed(names, 'or', 8)}?"
            raise Refusal("ambiguous", message, offers=tuple(f"cross {name}" for name in names))
        goal = self._goal(text) if text else ZonePosition(next(iter(ways_out), self.at.zone))
        leg = leg_between(self.chart, self.at, goal)
        if leg is None:
            only = f"only to {listed(names, most=8)}" if names else "nowhere"
            message = f"The open borders of {self.region.zone.name} lead {only}."
            raise Refusal("illegal", message, offers=(f"to {self.chart.name(goal)}",) * (goal != self.at))
        self._begin(self._hops_through(leg), goal)
        return f"cross {self.chart.name(goal)}"

    def nowhere_within(self, _: str) -> str:
        raise Refusal("illegal", f"{places.NOWHERE_WITHIN} Name a zone to go to.")

    def along(self, text: str) -> str:
        region = self.region
        named, offset = places.read_side_and_depth(self.chart, region, text)
        name, size = region.sides[named].name, region.zone.size
        if offset is None and size > 1:
            offers = tuple(f"along {name} {lane}" for lane in sorted({1, size}))
            raise Refusal("ambiguous", f"How far off centre? Add a lane from 1 to {size}.", offers=offers)
        offset, footing = offset or 1, self.footing
        if isinstance(footing, InLane) and named in footing.lane.flank and offset == footing.lane.offset:
            self._begin(hops_onward(footing), footing.lane.exit)
            return f"along {name} {offset}"
        entry = self._edge("Side travel")
        lane = lane_from(region, self.at.side, named, offset)
        if lane is None:
            beside = [side.name for index, side in enumerate(region.sides) if region.runs_meet(self.at.side, index)]
            hint = f"From {entry.name} that is {listed(beside, 'or', 8)}." if beside else "This zone has only one run."
            offers = tuple(f"along {side} {offset}" for side in beside[:2])
            raise Refusal("illegal", f"A lane follows the next run, past a marked corner. {hint}", offers=offers)
        self._begin(hops_off(self.chart, footing) + hops_down(lane), lane.exit)
        return f"along {name} {offset}"

    def double(self, _: str) -> str:
        """A step of this order that ran out of moves goes on with the new ones."""
        self._require_loose()
        if self.hindrance.helpless:
            raise Refusal("illegal", f"{self.piece.name} cannot act ({self.hindrance.helpless}).")
        if not self.may_double:
            raise Refusal("illegal", f"{self.piece.name} is already making a double move this turn.")
        self.left += self.speed
        if self.over:
            self.over = ""
            self.carry_on("")
        return "double"

    def teleport(self, text: str) -> str:
        goal = self._goal(text)
        name, here = self.chart.name(goal), replace(self.piece, pose=pose_of(self.chart, State(self.footing)))
        if goal == self.footing:
            raise Refusal("illegal", f"{self.piece.name} is at {name} already.")
        there = replace(here, pose=pose_of(self.chart, State(goal)))
        if not (self.forced or ZoneVision(self.field).sees(here, there)):
            raise Refusal("illegal", f"{self.piece.name} cannot see {name} from {self.chart.name(self.at)}.")
        self.footing, self.bound = goal, None
        self.hops.append(Hop("teleport", 0, goal))
        return f"teleport {name}"

    def hold(self, _: str) -> str:
        return ""

    def leave(self, text: str) -> str:
        self._require_loose()
        if not self.riding:
            raise Refusal("illegal", f"{self.piece.name} is not riding anything. To leave the map, use exit.")
        mounts = [places.bare(other.name) for other in self.field.pieces if other.id == self.piece.riding]
        here = (self.at, ZonePosition(self.at.zone))
        if text and not any(name.startswith(places.bare(text)) for name in mounts) and self._goal(text) not in here:
            message = f"A rider gets off where its mount is, at {self.chart.name(self.at)}."
            raise Refusal("illegal", message, offers=("leave",))
        self.riding, self.footing = False, self.at
        if isinstance(self.start.footing, InLane):
            self.footing = self.start.footing  # or getting off would be a way round the lane's debt
        if self.piece.carried and not self.forced:
            self.left, self.over = 0, f"{self.piece.name} has been carried, so getting off is its whole move."
        return "leave"

    def board(self, text: str) -> str:
        self._require_loose()
        others = (other for other in self.field.pieces if other.id != self.piece.id)
        if not text:
            raise Refusal("unreadable", "Say what to board, as in “board Wagon”.")
        mount = pick(text, others, "unit", lambda other: other.name)
        if mount.side != self.piece.side:
            raise Refusal("illegal", f"{mount.name} is not an ally.")
        if mount.riding:
            raise Refusal("illegal", f"{mount.name} is itself riding.")
        if any(other.riding == self.piece.id for other in self.field.pieces):
            raise Refusal("illegal", f"{self.piece.name} has riders of its own.")
        footing = state_of(self.chart, self.field, mount).footing
        if apart := gap_in_lane(self.footing, footing):
            raise Refusal("illegal", f"{mount.name} is {counted(apart)} away along the lane.")
        there = position_of(footing)
        if there != self.at:
            going, same = f"to {self.chart.name(there)}", "zone" if self.plain else "position"
            message = f"{mount.name} is at {self.chart.name(there)}. Boarding needs the same {same}."
            raise Refusal("illegal", message, offers=(f"{going}, board {mount.name}", going))
        self.mount, self.bound, self.over = mount, None, "Boarding is the last step of a move."
        return f"board {mount.name}"

    def exit(self, _: str) -> str:
        self._require_loose()
        side = self._edge("Leaving the map")
        if side.closed:
            raise Refusal("illegal", f"The {side.name} side of {self.region.zone.name} is closed.")
        if side.beyond:
            raise Refusal("illegal", "A zone lies beyond this edge, so it is no way off the map.", offers=("cross",))
        if not self._spend(hops_off(self.chart, self.footing)):
            raise Refusal("illegal", f"{self.piece.name} is in transit, and has too few moves left to turn back.")
        self.exits, self.bound, self.over = True, None, "Leaving the map is the last step of a move."
        return "exit"

    def exit_plainly(self, _: str) -> str:
        """The edge of the map is a border like any other."""
        if all(side.beyond or side.closed for side in self.region.sides):
            raise Refusal("illegal", f"{self.region.zone.name} has no open side on the edge of the map.")
        if not self._spend([*hops_off(self.chart, self.footing), Hop("exit", 1, self.at)]):
            raise Refusal("illegal", "Leaving the map takes 1 move, and too few are left this turn.")
        self.exits, self.bound, self.over = True, None, "Leaving the map is the last step of a move."
        return "exit"
