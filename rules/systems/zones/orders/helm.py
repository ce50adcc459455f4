"""The buttons that play a turn without typing."""

from collections.abc import Callable, Iterator
from copy import copy

from rules import limits
from rules.answers import Key
from rules.field import Field, Piece
from rules.markers import LEAD
from rules.refusal import Refusal
from rules.systems.zones.map.chart import CENTRE
from rules.systems.zones.map.footing import hops_onward, moves_within
from rules.systems.zones.map.ways import legs_from
from rules.systems.zones.orders.walk import Walk
from rules.systems.zones.orders.words import walk_of

_ROW, _PAD = 5, 20
_LABEL_LENGTH = 80
_JOURNEY = 9  # zone sizes: about four zones away

Offer = tuple[str, str]  # a label, and the step it adds


def keys(field: Field, piece: Piece, order: str, shift: str) -> list[list[Key]]:
    """`shift` names a second pad, `zones` or `lanes`, and then the page of a pad that has too many keys."""
    walk = walk_of(field, piece).take(order)
    pad = shift.rstrip("0123456789")
    page = int(shift.removeprefix(pad) or 0)
    pads: dict[str, tuple[str, Callable[[Walk], Iterator[Key]]]] = {
        "zones": ("Go to…", _journeys),
    }
    if not walk.plain:
        pads["lanes"] = "Side lane…", lambda walk: _legal(walk, _lanes(walk))
    if pad in pads:
        steps, turns = list(pads[pad][1](walk)), [Key("Other steps", walk.order)]
    else:
        steps = list(_legal(walk, _steps(walk)))
        turns = [Key(label, walk.order, name) for name, (label, of) in pads.items() if any(of(walk))]
    if len(steps) + len(turns) > _PAD:
        room = _PAD - len(turns) - 1
        page = page if page * room < len(steps) else 0
        steps = [*steps[page * room : (page + 1) * room], Key("More…", walk.order, f"{pad}{page + 1}")]
    shown = steps + turns
    return [shown[start : start + _ROW] for start in range(0, len(shown), _ROW)]


def _legal(walk: Walk, offers: Iterator[Offer]) -> Iterator[Key]:
    """The offers that the rules accept, and that do something this turn."""
    earlier = walk_of(walk.field, walk.piece).take(", ".join(walk.steps[:-1]))
    for label, text in offers:
        trial = _after(walk, text)
        if trial is None or (trial.hops == walk.hops and text.startswith(("to", "centre", "continue"))):
            continue
        order = _joined(earlier, trial).order if walk.hops != earlier.hops else trial.order
        if len(order) <= limits.ORDER_LENGTH:
            yield Key(label[:_LABEL_LENGTH], order)


def _after(walk: Walk, text: str) -> Walk | None:
    trial = copy(walk)
    trial.steps, trial.hops = list(walk.steps), list(walk.hops)
    try:
        trial.step(walk.read(text)[0])
    except Refusal:
        return None
    return trial


def _joined(earlier: Walk, walk: Walk) -> Walk:
    """The last two steps as one `to`, where that goes the very same way."""
    direct = _after(earlier, f"to {walk.chart.name(walk.bound or walk.at)}")
    if direct is None or walk.mount or walk.exits or walk.doubled != earlier.doubled:
        return walk
    return direct if (direct.hops, direct.bound) == (walk.hops, walk.bound) else walk


def _steps(walk: Walk) -> Iterator[Offer]:
    """Where it can go from here, and then the keys of the other words."""
    if not walk.riding:
        yield from _ways_on(walk)
    for verb in sorted(walk.verbs, key=lambda verb: verb.anytime):
        yield from verb.keys(walk) if verb.keys else ()


def _ways_on(walk: Walk) -> Iterator[Offer]:
    chart, at, sides = walk.chart, walk.at, walk.region.sides
    if walk.bound:
        yield f"Continue to {chart.name(walk.bound)}", "continue"
    elif hops_onward(walk.footing):
        yield "Continue", "continue"
    if walk.footing != at:
        yield f"Stop at {chart.name(at)}", f"to {chart.name(at)}"
    for kind, _, end, cost in legs_from(chart, at):
        if walk.plain:
            yield f"To {chart.name(end)}" + f" ({cost} moves)" * (cost > 1), f"cross {chart.name(end)}"
        elif kind == "cross":
            yield f"Cross to {chart.regions[end.zone].zone.name}" + f" ({cost})" * bool(cost), "cross"
        elif kind == "wheel":
            yield f"Wheel to {sides[end.side].name} ({cost})", f"wheel {sides[end.side].name}"
        elif end.side == CENTRE:
            yield "In to the centre", "centre"
        else:
            yield f"Out toward {sides[end.side].name}" if kind == "out" else "In", f"to {chart.name(end)}"


def _lanes(walk: Walk) -> Iterator[Offer]:
    region = walk.region
    runs = {region.runs[index]: side.name for index, side in enumerate(region.sides)}
    for name in runs.values():
        yield from ((f"Along {name} {lane}", f"along {name} {lane}") for lane in range(1, region.zone.size + 1))


def _journeys(walk: Walk) -> Iterator[Key]:
    """The markers, and the zones nearby, nearest first. Each is a legal step, however many turns away."""
    if walk.left and not walk.over and not walk.riding:
        for marker in walk.field.markers:
            trial = _after(walk, f"to {LEAD}{marker.name}") if marker.lies else None
            if trial and trial.hops != walk.hops and len(trial.order) <= limits.ORDER_LENGTH - len(", exit"):
                trial.leave_by(f"{LEAD}{marker.name}")
                yield Key(f"🚩 {marker.name}", trial.order)
        size = 1 if walk.plain else walk.region.zone.size
        for at in moves_within(walk.chart, walk.footing, walk.left + _JOURNEY * size):
            order = ", ".join([*walk.steps, f"to {walk.chart.name(at)}"])
            if at.side == CENTRE and at != walk.footing and len(order) <= limits.ORDER_LENGTH:
                yield Key(walk.chart.name(at), order)
