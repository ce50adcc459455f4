"""A move picked from the menus under a reach. Each pick is a preview, and nothing happens until Confirm."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain

from bot.commands import places
from bot.commands.places import Sortie, read_sortie
from bot.commands.searching import effort_to_read, reach_of
from bot.commands.turn import drafts, orders
from bot.referee.answering.perform import exactly, perform
from bot.referee.declaring.declare import digest, press
from bot.referee.declaring.forms import menu
from bot.referee.destinations import MOST_ENDINGS, Destinations, Ways, destinations, ways_to_end
from bot.referee.messages import MOST_ROWS, Button, Buttons, Reply
from bot.referee.table import Table
from bot.referee.words import wording
from bot.referee.words.text import bold
from bot.scenes.shot import Shot
from rules.answers import Course, Reach
from rules.battle.moves import require_in_play
from rules.battle.view import View
from rules.geometry.cells import cell_name
from rules.geometry.lattice import lattice_of
from rules.markers import LEAD
from rules.names import capitalised
from rules.refusal import Refusal

_ASIDE = 5  # columns shown on each side of those picked
_GONE = Refusal("stale", "Things have changed, and that is no longer there to pick. Look again with /reach.")


@press("places")
async def back_to_the_reach(table: Table, ticket: str) -> Reply:
    sortie = read_sortie(table, ticket)
    level = {} if sortie.altitude is None else {"altitude": str(sortie.altitude)}
    return await perform(table, "reach", {"unit": exactly([sortie.unit]), "double": sortie.double, **level})


async def _search(table: Table, sortie: Sortie) -> tuple[Shot, Destinations]:
    view = table.view
    reach, effort = await _reach(table, sortie), effort_to_read(view, [sortie.unit], double=sortie.double)
    grid, has_facing = view.board.grid, view.system.has_facing
    found = await table.search(effort, destinations, grid, has_facing, reach, sortie.altitude)
    return Shot(unit=sortie.unit.id, reach=reach, altitude=sortie.altitude, effort=effort), found


async def _reach(table: Table, sortie: Sortie) -> Reach:
    require_in_play(sortie.unit)
    return await reach_of(table, table.view, sortie.unit, double=sortie.double)


def _to_pick_from(table: Table, sortie: Sortie, shot: Shot, menus: Buttons) -> Reply:
    if not menus:
        raise _GONE
    table.shot = shot
    back = sortie.button(table, "Back", "places")
    return Reply(f"Pick where {bold(sortie.unit.name)} ends.", buttons=(*menus, (back,)))


@press("cells")
async def pick_among_cells(table: Table, ticket: str, *ends: str) -> Reply:
    """A reach that is too wide for its names is shown up close."""
    sortie, (left, top, right, bottom) = read_sortie(table, ticket), map(int, ends)
    shot, found = await _search(table, sortie)
    part = found.between((left, top), (right, bottom))
    if part.cells and found.is_wide:
        shot = replace(
            shot, focus=places.box_of([it for it in found.cells if left - _ASIDE <= it[0] <= right + _ASIDE])
        )
    return _to_pick_from(table, sortie, shot, places.cell_menus(table, sortie, part, MOST_ROWS - 1))


@press("spots")
async def pick_among_spots(table: Table, ticket: str, start: str, stop: str) -> Reply:
    sortie = read_sortie(table, ticket)
    shot, found = await _search(table, sortie)
    return _to_pick_from(table, sortie, shot, places.spot_menus(table, sortie, found.spots[int(start) : int(stop)]))


@press("spot")
async def go_to_a_spot(table: Table, ticket: str, mark: str) -> Reply:
    sortie = read_sortie(table, ticket)
    for spot in (await _reach(table, sortie)).spots():
        if digest(spot.name) == mark:
            return await _preview(table, sortie, await _way(table, sortie, _doubled(sortie.double, spot.name)))
    raise _GONE


@press("cell")
async def go_to_a_cell(
    table: Table, ticket: str, x: str, y: str, low: str = "", high: str = "", facing: str = "", altitude: str = ""
) -> Reply:
    """The cheapest way there, with the other endings to pick from: the cell's, or those of one of its tiers."""
    sortie, cell = read_sortie(table, ticket), (int(x), int(y))
    effort = effort_to_read(table.view, [sortie.unit], double=sortie.double)
    extra, ways = await table.search(effort, ways_to_end, await _reach(table, sortie), cell, sortie.altitude)
    ways = _within(ways, int(low), int(high)) if low else ways
    if not ways:
        raise _GONE
    level = altitude or ("" if sortie.altitude is None else str(sortie.altitude))
    if low and not level:
        level = str(_nearest_first(sortie, chain(*ways.values()))[0])
    goal = cell_name(cell) + f" facing {facing}" * bool(facing) + f" altitude {level}" * bool(level)
    course = await _way(table, sortie, _doubled(extra + sortie.double, goal))

    def entry(label: str, *ending: object) -> Button:
        return sortie.button(table, label, "cell", *cell, low, high, *ending)

    return await _preview(table, sortie, course, _endings(table.view, sortie, ways, facing, entry))


def _within(ways: Ways, low: int, high: int) -> Ways:
    kept = {facing: [level for level in levels if low <= level <= high] for facing, levels in ways.items()}
    return {facing: levels for facing, levels in kept.items() if levels}


def _nearest_first(sortie: Sortie, levels: Iterable[int]) -> list[int]:
    return sorted(levels, key=lambda level: abs(level - sortie.unit.pose.altitude))


def _doubled(times: int, goal: str) -> str:
    return f"{'double, ' * times}to {goal}"


def _by_facing(view: View, ways: Ways) -> Ways:
    """Round the compass, with `any` spelled out. A unit with no facing has the one that is empty."""
    if not view.system.has_facing:
        return {"": sorted(set[int]().union(*ways.values()))}
    compass = lattice_of(view.board.grid).facings
    spelled = {facing: sorted({*ways.get(facing, ()), *ways.get("any", ())}) for facing in compass}
    rest = {facing: ways[facing] for facing in ways if facing not in (*compass, "any")}
    places = {facing: number for number, facing in enumerate(compass)}
    ordered = sorted({**spelled, **rest}.items(), key=lambda each: places.get(each[0].partition("+")[0], len(compass)))
    return {facing: levels for facing, levels in ordered if levels}


def _endings(view: View, sortie: Sortie, ways: Ways, picked: str, entry: Callable[..., Button]) -> Buttons:
    """If there is a choice. Where they are too many for one message, the facing is picked first."""
    ways = _by_facing(view, ways)
    pairs = [(facing, level) for facing, levels in ways.items() for level in levels]
    if len(pairs) > MOST_ENDINGS and picked not in ways:
        return menu("Pick a facing", [entry(f"Facing {facing}", facing) for facing in ways])
    if len(pairs) > MOST_ENDINGS:
        pairs = [(picked, level) for level in sorted(_nearest_first(sortie, ways[picked])[:MOST_ENDINGS])]
    facings, levels = (len(set(each)) > 1 for each in zip(*pairs, strict=True))
    entries = []
    for facing, level in pairs:
        label = ", ".join([f"facing {facing}"] * bool(facing) + [wording.height(view, level)] * levels)
        entries.append(entry(capitalised(label), facing, level))
    return (
        menu(f"Or another {' and '.join(['facing'] * facings + ['altitude'] * levels)}", entries) if pairs[1:] else ()
    )


@press("close on")
async def close_on(table: Table, ticket: str, enemy: str) -> Reply:
    return await _pursue(table, read_sortie(table, ticket), enemy, flee=False)


@press("get away")
async def get_away(table: Table, ticket: str, enemy: str) -> Reply:
    return await _pursue(table, read_sortie(table, ticket), enemy, flee=True)


async def _pursue(table: Table, sortie: Sortie, enemy: str, *, flee: bool) -> Reply:
    """One round of `chase` or `flee`."""
    view, piece = table.view, sortie.unit.piece
    require_in_play(sortie.unit)
    if not (view.knows(enemy) and view.unit(enemy).active):
        raise _GONE
    system, field = view.system, view.field_ahead
    effort = system.effort_to_look_ahead(field, piece)
    course = await table.search(effort, system.pursue, field, piece, view.unit(enemy).piece, flee=flee)
    return await _preview(table, sortie, course)


@press("make for")
async def make_for_a_marker(table: Table, ticket: str, id: str) -> Reply:
    """All the way if it can, or else the first round of the way."""
    sortie, view = read_sortie(table, ticket), table.view
    marker = next((each for each in view.markers if str(each.id) == id and each.lies), None)
    if marker is None:
        raise _GONE
    goal, system, field, piece = f"{LEAD}{marker.name}", view.system, view.field_ahead, sortie.unit.piece
    try:
        course = await _way(table, sortie, f"to {goal}")
    except Refusal as refusal:
        if refusal.code != "unreachable":
            raise
        try:
            route = await table.search(system.effort_to_route(field, piece), system.route, field, piece, goal)
            course = route.courses[0] if route.courses else system.hold(field, piece)
        except Refusal:
            if not refusal.offers:
                raise
            course = await _way(table, sortie, refusal.offers[0])
    return await _preview(table, sortie, course)


async def _way(table: Table, sortie: Sortie, order: str) -> Course:
    """A whole move, as the reach shows them, so that the turn can end there."""
    return (await orders.judge(table, [sortie.unit], order, finish=True, now=False)).courses[0]


async def _preview(table: Table, sortie: Sortie, course: Course, menus: Buttons = ()) -> Reply:
    order, finish = "hold" if course.stopped else course.order or "stay", not table.view.ends_by_hand
    judged = await orders.judge(table, [sortie.unit], order, finish=finish, now=False)
    plan = drafts.new_plan(table, [sortie.unit], order, "", finish=finish)
    reply = await drafts.preview(table, plan, judged, with_hits=True)
    *hits, last = reply.buttons or ((),)
    return replace(reply, buttons=(*menus, *hits, (*last, sortie.button(table, "Back", "places"))))
