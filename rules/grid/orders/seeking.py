"""What the searches are asked, and what is made of their answers: `to`, reach, routes and pursuit."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import dist

from rules.answers import Body, Reach
from rules.attacks import chosen
from rules.board.fog.terrain import with_the_dark_walled
from rules.field import Cell, Marker, Piece
from rules.geometry.cells import cell_name, on_board
from rules.grid.flight import contact, riders
from rules.grid.flight.telling import spell
from rules.grid.flight.track import Stop, Track
from rules.grid.notation.compass import level_facing
from rules.grid.notation.terms import Term
from rules.grid.orders.offers import can_finish, completed, words_of
from rules.ground.nearness import wall_between
from rules.ground.passages import Ground
from rules.reaches import Combined, OneEnding
from rules.refusal import Refusal
from rules.search import pursuit, reaching
from rules.search.aiming.goal import Goal, Then
from rules.search.aiming.touch import Touch
from rules.search.sweeping.outset import Outset
from rules.search.ways import way_to
from rules.steps import Refused, Word


@dataclass(frozen=True, kw_only=True)
class _AtMarker(Goal):
    marker: Marker

    @property
    def place(self) -> str:
        return f"at {self.marker.name}"

    def cells(self, ground: Ground) -> list[Cell]:
        """Any part of a large unit will do."""
        span, last = range(ground.space), ground.space - 1
        starts = dict.fromkeys((x - dx, y - dy) for x, y in self.marker.cells for dx in span for dy in span)
        fitting = [(x, y) for x, y in starts if min(x, y) >= 0 and on_board(ground.board, (x + last, y + last))]
        return fitting or list(self.marker.cells)


def outset(track: Track, *, double: bool = False, around: Body | None = None) -> Outset:
    """A unit that is sought is supposed to stay where it is, so even sealed orders go `around` it."""
    ground = track.ground
    if ground.board.dark:
        ground = replace(ground, board=with_the_dark_walled(ground.board))
    if around and around not in ground.bodies:
        ground = replace(ground, bodies=(*ground.bodies, around))
    return Outset(ground, track.position, track.starts(double=double), track.risky)


def body_of(track: Track, piece: Piece) -> Body:
    """A rider takes up its mount's room."""
    bodies = {body.piece.id: body for body in track.bodies}
    return bodies.get(piece.riding or piece.id) or bodies.get(piece.id) or Body(piece, 1)


def goal_of(track: Track, term: Term) -> Goal:
    target = term.target
    if marker := target.marker:
        altitude = target.altitude if marker.altitude is None else marker.altitude
        return _AtMarker(marker=marker, facing=target.facing, altitude=altitude)
    if target.piece is None:
        return Goal(cell=target.cell, edge=target.edge, facing=target.facing, altitude=target.altitude)
    if target.piece.id == track.piece.id:
        raise Refusal("illegal", f"Step {term.number}, {term.label}: that is the unit itself.", term.number)
    body = body_of(track, target.piece)
    if target.contact:
        touch = _touch(track, term, target.piece)
        return Goal(beside=body, touch=touch, facing=target.facing, altitude=target.altitude)
    if target.attack is not None:
        fire = track.gunnery.sure_fire(track.piece, target.piece, chosen(track.piece, target.attack))
        return Goal(beside=body, fire=fire, facing=target.facing, altitude=target.altitude)
    behind = level_facing(track.ground.lattice, body.piece.pose) if target.behind else None
    return Goal(beside=body, behind=behind, facing=target.facing, altitude=target.altitude)


def _touch(track: Track, term: Term, piece: Piece) -> Touch:
    verb, lead = term.target.contact, f"Step {term.number}, {term.label}"
    if stop := contact.unfit_to_touch(track, verb, piece):
        raise Refusal("illegal", f"{lead}: {stop.why}.", term.number)
    touch = contact.touch_of(track, verb, body_of(track, piece))
    if not touch.cells:
        raise Refusal("unreachable", f"{lead}: there is no open place beside {piece.name}.", term.number)
    return touch


def followed(track: Track, words: Sequence[Word]) -> Track:
    """Words that a search found, which are legal."""
    end = track.follow(words)
    assert isinstance(end, Track), (words, end)
    return end


def faced(track: Track, facing: str | None) -> Track:
    """Searches leave out the facing of a unit that may end facing any way."""
    if facing is None or not (track.pilot.faces_freely or track.forced):
        return track
    words = words_of(track, Term("face", detail=facing))
    turned = track if isinstance(words, Refused) else track.follow(words)
    return turned if isinstance(turned, Track) else track


def arrived(track: Track, goal: Goal) -> Track:
    """With the free steps that a search leaves out: the goal's facing, and opening a door between it and the piece."""
    if goal.fire:
        return _brought_to_bear(track, goal)
    if goal.touch:
        return _in_contact(track, goal)
    if goal.beside and wall_between(track.ground, track.position, goal.beside):
        opened = track.take(Word("open"))
        if isinstance(opened, Track) and not wall_between(opened.ground, opened.position, goal.beside):
            track = opened
    return faced(track, goal.facing)


def _in_contact(track: Track, goal: Goal) -> Track:
    """After the ram or the grapple, and any turn that is free; or unchanged, if it cannot be made from there."""
    assert goal.touch
    assert goal.beside
    verb, ways = goal.touch.verb, [goal.facing] if goal.facing else [None, *goal.touch.facings]
    ready = (each for way in ways if not contact.out_of_touch(each := faced(track, way), verb, goal.beside))
    made = (each.take(Word(verb, 0, goal.beside.piece.name)) for each in ready)
    return next((each for each in made if isinstance(each, Track)), track)


def _brought_to_bear(track: Track, goal: Goal) -> Track:
    """With no more turning than it takes, and with a door opened only if it must be."""
    lattice, now = track.ground.lattice, track.pilot.compass(track.helm)
    nearest_first = sorted(lattice.facings, key=lambda way: abs(lattice.short_turn(now, lattice.facings.index(way))))
    ready = (each for each in (track, track.take(Word("open"))) if isinstance(each, Track))
    ends = (faced(each, way) for each in ready for way in ([goal.facing] if goal.facing else [None, *nearest_first]))
    return next((end for end in ends if _bears(end, goal)), faced(track, goal.facing))


def _bears(track: Track, goal: Goal) -> bool:
    cell, level, _ = track.ground.bulk(track.position)
    return bool(goal.fire and goal.fire.bearing(cell, level, track.pilot.compass(track.helm), track.ground.opened))


def go_to(track: Track, term: Term, *, then: Then) -> Track:
    """The track after the cheapest safe way to a target."""
    if track.forced:
        return _put(track, term)
    goal = goal_of(track, term)
    if track.stuck and not (track.hindrance.held and is_at(track, goal)):
        raise Refusal("illegal", f"Step {term.number}, {term.label}: {track.stuck}.", term.number)
    if track.riding:
        return _leave_for(track, term, then)
    way = way_to(outset(track, around=goal.beside), goal, then=then)
    if goal.touch and way.words is not None and not way.missed:
        return _made(arrived(followed(track, way.words), goal), term)
    if goal.touch:  # the way that comes nearest to contact is no whole move
        way = way._replace(words=way_to(outset(track, around=goal.beside), Goal(beside=goal.beside), then=then).words)
        goal = Goal(beside=goal.beside)
    end = None if way.words is None else arrived(followed(track, way.words), goal)
    if end and not way.missed:
        if then == "stand" and not can_finish(end):  # the cheapest way is a dead end, and a whole move may not be
            with suppress(Refusal):
                return go_to(track, term, then="finish")
        return end
    message = f"Step {term.number}, {term.label}: {_lowered(way.missed, track)}"
    if end is None:
        raise Refusal("unreachable", message, term.number)
    offers = (spell(end),) if end.ending().kind == "safe" and not end.crowding() else ()
    cell, altitude = end.position
    asked = goal.altitude is not None and bool(altitude or goal.altitude)
    height = f", altitude {altitude}" * (asked or altitude != track.position.altitude)
    facing = f", facing {end.facing}" * end.pilot.has_facing
    nearest = f"The nearest it can get is {cell_name(cell)}{height}{facing}."
    raise Refusal("unreachable", f"{message} {nearest}", term.number, offers, "" if way.closed else _typed(term))


def leave_by(track: Track, term: Term) -> Track | None:
    """Off the map from a marker, if the piece meets a goal so and can do it in this move."""
    if track.piece.id not in term.target.leavers or track.forced:
        return None
    with suppress(Refusal):
        if isinstance(gone := go_to(track, term, then="go on").take(Word("exit")), Track):
            return gone
    return None


def _made(end: Track, term: Term) -> Track:
    """A search knows only where contact is made from, and the unit may be in no state to make it."""
    assert term.target.piece
    made = end if end.contact else end.take(Word(term.target.contact, 0, term.target.piece.name))
    if isinstance(made, Stop):
        raise Refusal("illegal", f"Step {term.number}, {term.label}: {made.why}.", term.number)
    return made


def _typed(term: Term) -> str:
    """The goal, as `/route` takes it."""
    facing, altitude = term.target.facing, term.target.altitude
    return term.label + f" facing {facing}" * bool(facing) + f" altitude {altitude}" * (altitude is not None)


def _lowered(sentence: str, track: Track) -> str:
    """A sentence made to follow a colon, unless it starts with a name."""
    first = sentence.partition(" ")[0]
    is_name = not first[1:].islower() or any(sentence.startswith(body.piece.name) for body in track.bodies)
    return sentence if is_name and first != "A" else sentence[:1].lower() + sentence[1:]


def ways_off(track: Track, term: Term) -> list[Track]:
    """A rider after each way of getting off, the nearest to its target first. There is at least one."""
    piece, lattice = term.target.piece, track.ground.lattice
    aims = [piece.pose.cell] if piece else goal_of(track, term).cells(track.ground)
    aim = min(aims, key=lambda cell: dist(lattice.centre(track.position.cell), lattice.centre(cell)))
    if not (ways := [off for off in _ways_off(track) if not off.hazards]):
        nowhere = (
            f"Step {term.number}, {term.label}: it is riding, and there is nowhere safe beside its mount to get off."
        )
        raise Refusal("unreachable", nowhere, term.number)

    def remoteness(off: Track) -> tuple[int, float]:
        return lattice.distance(off.position.cell, aim), dist(lattice.centre(off.position.cell), lattice.centre(aim))

    return sorted(ways, key=remoteness)


def _ways_off(track: Track) -> list[Track]:
    """In its present mode, then in each other."""
    in_any_mode = (track.follow(start.words) for start in track.starts())
    return [off for rider in in_any_mode if isinstance(rider, Track) for off in rider.ways_off()]


def _leave_for(track: Track, term: Term, then: Then) -> Track:
    """A rider gets off on whichever side gives the cheapest way there, with the fewest turns."""
    goal = goal_of(track, term)
    if (goal.fire or not goal.beside) and is_at(track, goal):
        return track
    ends: list[Track] = []
    refusals = []
    for off in ways_off(track, term):
        if off.over and is_at(off, goal):
            return off
        if off.over:
            message = f"Step {term.number}, {term.label}: {off.over}."
            refusals.append(Refusal("unreachable", message, term.number, (spell(off),)))
        elif not ends or _may_beat(off, goal, min(map(_price, ends))):
            try:
                ends.append(go_to(off, term, then=then))
            except Refusal as refusal:
                refusals.append(refusal)
    if not ends:
        raise refusals[0]
    return min(ends, key=_price)


def _price(end: Track) -> tuple[float, int]:
    steps = [each.step for each in end.history() if each.step]
    return sum(step.cost for step in steps), sum(step.turns for step in steps)


def _may_beat(off: Track, goal: Goal, price: tuple[float, int]) -> bool:
    """Spares the searches from the far side of a mount. No cell costs less than 1, or where costs are half-feet, 5."""
    cells = min(off.ground.lattice.distance(off.position.cell, cell) for cell in goal.cells(off.ground))
    return cells * off.ground.altitude_step <= price[0]


def is_at(track: Track, goal: Goal) -> bool:
    cell, altitude = track.position
    if goal.fire and not _bears(track, goal):
        return False
    if goal.beside and not goal.fire and riders.out_of_reach(track.ground, track.position, goal.beside):
        return False
    return (
        cell in goal.cells(track.ground) and goal.facing in (None, track.facing) and goal.altitude in (None, altitude)
    )


def _put(track: Track, term: Term) -> Track:
    target = term.target
    lead = f"Step {term.number}, {term.label}"
    if marker := target.marker:
        nearest = min(marker.cells, key=lambda cell: track.ground.lattice.distance(track.position.cell, cell))
        target = replace(target, cell=nearest, altitude=goal_of(track, term).altitude)
    if target.cell is None:
        raise Refusal("illegal", f"{lead}: a forced move goes to a cell, like D7.", term.number)
    floor = track.ground.floor(target.cell)
    altitude = track.position.altitude if target.altitude is None else target.altitude
    if track.pilot.passage.way in ("walk", "float"):
        altitude = min(floor, track.ground.board.ceiling)
    taken = track.take(Word("to", altitude, cell_name(target.cell)))
    if isinstance(taken, Stop):
        raise Refusal("illegal", f"{lead}: {taken.why}.", term.number)
    return faced(taken, target.facing)


def swerve(track: Track) -> Track | None:
    """The safe order that ends nearest to where a hold would, if nothing were in its way."""
    start, pilot, helm = outset(track), track.pilot, track.helm
    x, y, z = start.cube
    while pilot.ending(helm).kind in ("short", "grounded"):
        if isinstance(step := pilot.step(helm, pilot.plight(helm).duty or pilot.ahead(helm)), Refused):
            break
        helm = step.helm
        for leg in step.legs:
            x, y, z = x + leg.dx, y + leg.dy, z + leg.dz
    try:
        words = pursuit.swerve(start, (x, y, z))
    except Refusal:  # too big to search
        whole = completed(track, finish=True)
        return None if whole is None or whole.risky else whole
    return None if words is None else followed(track, words)


def reach(track: Track, *, double: bool, risky: bool) -> Reach:
    if not track.over and not track.riding:
        return reaching.reach(outset(track, double=double), risky=risky)
    ways = _ways_off(track)
    ends = [each for each in (track, *ways) if (each.over or each.riding) and not (each.exited or each.hazards)]
    single = (OneEnding(each.position.cell, each.facing, each.position.altitude) for each in ends)
    onward = (reaching.reach(outset(each, double=double), risky=risky) for each in ways if not each.over)
    return Combined((*single, *onward))
