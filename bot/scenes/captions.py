"""The words of a picture: its header, and the alt text that tells the same to a screen reader."""

from collections.abc import Iterator

from bot.scenes.area_words import describe, extent
from bot.scenes.cast import Cast, pitch_words
from bot.scenes.fog import fog_in_words
from bot.scenes.overlays import ReachLayers, spans
from bot.scenes.threats import verdicts_of
from renders.scene import Frame, Header, Rose, Scene
from rules.battle.units import Unit
from rules.battle.view import View
from rules.board.doors import cell_by, door_state, secret_name
from rules.geometry.cells import cell_name
from rules.geometry.lattice import lattice_of
from rules.names import capitalised, clipped, counted, listed

ALT_LENGTH = 1024

_PREVIEW = "Only a preview"
_MARKERS_FIRST = 3  # are told before the units
_WINDS = ("N", "NNE", "NE", "E", "SE", "SSE", "S", "SSW", "SW", "W", "NW", "NNW")


def header_of(cast: Cast) -> Header:
    view, title = cast.view, cast.shot.title or _purpose(cast)
    turn = _turn(view) or _just_moved(cast)
    lines = [each for each in dict.fromkeys([title, turn, view.name]) if each] or [view.system.title]
    sides = {view.unit(id).side for id in view.waiting} if _turn(view) and view.status == "running" else set()
    side = cast.units[cast.shot.subject].side if title and cast.shot.subject in cast.units else None
    side = side or (sides.pop() if len(sides) == 1 and not title else None)
    source = view.wind.source
    wind = Rose(30 * _WINDS.index(source), view.wind.strength, f"Wind from {source}") if view.system.has_wind else None
    about = [cast.shot.subject] if title else view.waiting
    one = about[0] if len(about) == 1 and about[0] in cast.tokens else None
    icon, facing = (cast.tokens[one].icon, cast.standings[one].facing) if one else ("", None)
    faces = _whereabouts(cast.standings[one].at if one and not view.board.zones else "", facing)
    if faces and one and turn and list(view.waiting) != [one]:  # beside other names
        faces = f"{cast.units[one].name}: {faces[0].lower()}{faces[1:]}"
    previews = cast.shot.courses and not (cast.shot.choices or cast.shot.unstarted)
    parts = [_PREVIEW if previews else "", faces, *lines[1:-1], view.system.scale, *lines[1:][-1:]]
    subtitle = " · ".join(filter(None, parts))
    return Header(_stage(view), lines[0], subtitle, cast.liveries[side] if side else None, wind, icon)


def _whereabouts(cell: str, facing: str | None) -> str:
    """Such as "At D4, facing E, climbing"."""
    level = (facing or "").partition("+")[0]
    faces = f"facing {level}" if level not in ("", "up", "down") else ""
    return capitalised(", ".join(filter(None, [cell and f"at {cell}", faces, pitch_words(facing)])))


def _purpose(cast: Cast) -> str:
    shot, unit = cast.shot, cast.units.get(cast.shot.subject or "")
    if unit is None:
        return ""
    if shot.look:
        return f"What {unit.name} sees"
    if shot.route:
        return f"{unit.name}: route of {counted(len(shot.route.courses), 'round')}"
    if shot.course:
        return f"{unit.name}: no steps yet" if shot.unstarted else f"Plan for {unit.name}"
    if shot.threats:
        return ": ".join(filter(None, [f"Threats to {unit.name}", _closing(cast, unit)]))
    return f"Reach of {unit.name}" if shot.reach else ""


def _closing(cast: Cast, unit: Unit) -> str:
    """Who can get at it. With enemies that were too big to search, it never says that none can."""
    searched = [id for id, _ in cast.shot.threats if id in cast.units]
    if names := [cast.units[id].name for id in searched if id in cast.shot.closing]:
        return listed(names, most=2)
    return "none where it is now" * all(
        each.id in searched or each.riding is not None for each in cast.view.enemies(unit)
    )


def _just_moved(cast: Cast) -> str:
    """In free play, where it is nobody's turn."""
    names = [unit.name for id, unit in cast.units.items() if id in cast.shot.moved and len(unit.trail) > 1]
    return f"{listed(names, most=2)} moved" if names and cast.view.status == "running" else ""


def _stage(view: View) -> str:
    if view.status == "setup":
        return "Set-up"
    return "Exploring" if view.turns.exploring else "Free play" if view.turn_mode == "free" else f"Round {view.round}"


def _turn(view: View) -> str:
    if view.status != "running":
        return {"paused": "Paused", "ended": "The battle is over"}.get(view.status, "")
    units = [view.unit(id) for id in view.waiting]
    if view.turn_mode == "free" or not (units or view.unseen):
        return ""
    unseen = ["something unseen" if units else "Something unseen"] * bool(view.unseen)
    names = listed([*(unit.name for unit in units), *unseen], most=2)
    if view.turn_mode == "simultaneous":
        return f"Orders due from {names if units else names.lower()}"
    if len(units) > 3 and len({unit.side for unit in units}) == 1:
        return f"{capitalised(units[0].side)} to move: {len(units)} units"
    return f"{names} to move"


def alt_text(cast: Cast, scene: Scene, reach: ReachLayers | None) -> str:
    """What matters most comes first, since Discord keeps only so much."""
    rest = " /status lists every unit."
    told = ""
    for sentence in _sentences(cast, scene, reach):
        if len(told) + len(sentence) + len(rest) >= ALT_LENGTH:
            return (told.strip() or clipped(sentence, ALT_LENGTH - len(rest))) + rest
        told += f"{sentence} "
    return told.strip()


def _sentences(cast: Cast, scene: Scene, reach: ReachLayers | None) -> Iterator[str]:
    view, shot, header = cast.view, cast.shot, scene.header
    yield ". ".join(each for each in dict.fromkeys([f"Map. {header.stage}", header.title, _turn(view)]) if each) + "."
    if header.wind:
        yield f"{header.wind.words}, strength {header.wind.strength}."
    if shot.area:
        yield f"Aimed: {clipped(extent(view, shot.area), 200)}."
    yield from (f"{each}." for each in verdicts_of(cast))
    if reach and scene.reach:
        yield from _reach(cast, reach)
        yield from (f"{capitalised(each)}." for each in reach.example(scene.frame, scene.reach.covered))
    if shot.look:
        yield f"In sight: {listed((each.piece.name for each in shot.look.units), most=8) or 'no other unit'}."
    yield from _threats(cast, scene)
    for number, course in enumerate(shot.courses, 1):
        which = f"Round {number}" if shot.route else f"Move {number}" if shot.choices else "Planned"
        yield clipped(f"{which}: {course.piece.name} {course.words}", 200) + "."
        yield from (clipped(f"If it goes wrong, {risk.failure}", 120) + "." for risk in course.risks if risk.failure)
        yield from (clipped(risk.what, 120) + "." for risk in course.risks if not risk.failure)
    yield from (f"Marker: {clipped(each.words, 120)}." for each in scene.landmarks[:_MARKERS_FIRST])
    first = (shot.subject, *shot.moved)
    for id in sorted(cast.units, key=lambda id: (id not in first, not scene.frame.holds(cast.tokens[id].point))):
        yield _unit(cast, id, scene.frame)
    yield from (f"Marker: {clipped(each.words, 120)}." for each in scene.landmarks[_MARKERS_FIRST:])
    yield from (f"{area.name}: {clipped(describe(view, area), 200)}." for area in view.board.areas)
    yield from (f"{mark.name} ({mark.label}) was last seen at {mark.at}." for mark in cast.marks.values())
    yield from fog_in_words(view)
    yield from _ground(scene)


def _reach(cast: Cast, reach: ReachLayers) -> Iterator[str]:
    for word, risky in (("In reach", False), ("With a risk", True)):
        if names := [spot.name for spot in reach.spots if spot.risky == risky]:
            yield f"{word}: {clipped(listed(names, most=8), 300)}."
    for word, layer in (
        ("Safe", {*reach.safe}),
        ("Provoking", reach.provoking),
        ("Risky", {*reach.risky} - reach.provoking),
    ):
        if layer:
            cells = listed(map(cell_name, sorted(layer)), most=8)
            yield f"{word} endings in {lattice_of(cast.view.board.grid).counted(len(layer))}: {cells}."
    if reach.provoked:
        yield f"Those that provoke, provoke {clipped(listed(reach.provoked, 'or', most=3), 120)}."
    if len(reach.altitudes) > 1:
        yield f"Altitudes {clipped(spans(reach.altitudes, reach.step), 100)}."
    yield from (f"{capitalised(remark)}." for remark in reach.remarks() if remark[0].isalpha())


def _threats(cast: Cast, scene: Scene) -> Iterator[str]:
    if cast.shot.threats and not scene.threats:
        yield "No enemy can come into the picture."
    own = {*scene.reach.safe, *(spot.point for spot in scene.reach.spots)} if scene.reach else None
    for each in scene.threats:
        shared = "" if own is None else f", {len(own & each.places.keys())} of them in this reach"
        yield f"{listed(each.names, most=3)} can end in {counted(len(each.places), 'place')}{shared}."


def _unit(cast: Cast, id: str, frame: Frame) -> str:
    unit, standing, token = cast.units[id], cast.standings[id], cast.tokens[id]
    feet = " ft" if cast.view.system.altitude_unit == "ft" else ""
    mount = cast.units.get(unit.riding or "")
    facts = [
        f"riding {mount.name}" if mount else f"at {standing.at}",
        standing.facing and not mount and f"facing {standing.facing}",
        token.heading is not None and f"heading {token.heading:.0f}°",
        standing.altitude and f"altitude {standing.altitude}{feet}",
        standing.transit and f"in transit {standing.transit[1]}",
        unit.hit_points,
        token.asleep and "asleep",
        *(note for note in token.notes if note != pitch_words(standing.facing)),
        not frame.holds(token.point) and "outside the picture",
    ]
    return f"{unit.name} ({token.label}, {unit.side}) {', '.join(str(fact) for fact in facts if fact)}."


def _ground(scene: Scene) -> Iterator[str]:
    ground, frame = scene.ground, scene.frame
    if ground.areas:
        names = (area.name + f" (size {area.size})" * bool(area.size) for area in ground.areas)
        yield f"Zones: {listed(names, most=8)}."
    else:
        yield f"Shown: {cell_name((frame.left, frame.top))} to {cell_name((frame.right, frame.bottom))}."
    for patch in ground.terrain:
        cells = " to ".join(map(cell_name, dict.fromkeys([patch.first, patch.last])))
        yield f"{patch.name.capitalize()} {cells}{f', height {patch.height}' if patch.height else ''}."
    for door in (wall for wall in ground.thin_walls if wall.door is not None):
        yield f"Door {'' if ground.explored else f'{door.door} '}by {cell_by(door)}, {door_state(door)}."
    for door in ground.secret_doors:
        yield f"Secret door {secret_name(door)} by {cell_by(door)}."
    for kind in ("window", "low wall"):
        if count := sum(wall.kind == kind for wall in ground.thin_walls):
            yield f"{counted(count, kind)}."
