"""Looking at the battle: /map and /status."""

from typing import Annotated

from bot.commands.options import Public, one_unit
from bot.reading import times
from bot.referee.answering import history
from bot.referee.declaring.asking import Asking, Suggestions
from bot.referee.declaring.declare import About, Needs, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.turns.buttons import SET_UP, join_button
from bot.referee.words import goals, wording
from bot.referee.words.text import bold, named, plain
from bot.scenes import area_words
from bot.scenes.shot import Shot
from rules.answers import ZoneOutline
from rules.battle.sight.areas import by_label, caught
from rules.battle.view import View, view_of
from rules.board.doors import cell_by, door_state, doors_of, secret_name, wall_counts
from rules.names import capitalised, listed
from rules.refusal import Refusal

_PATCHES_TOLD = 20


def _focuses(asking: Asking) -> Suggestions:
    return ["all", *one_unit(asking)]


@command("map", "focus:all", needs=Needs.ANY_BATTLE)
async def show_map(
    table: Table,
    focus: Annotated[str | None, About("A unit, cells like B2:M10, or all", _focuses)] = None,
    round: Annotated[int | None, About("A past round, as it ended. 0 is the set-up", bounds=(0, None))] = None,
    public: Public = False,
) -> Reply:
    """See the map, now or as it was."""
    view = table.public_view if public else table.view
    title = wording.heading(view)
    if round is not None:
        past = await history.end_of_round(table, round) if 0 <= round <= view.round else None
        if past is None:
            raise Refusal("not_found", f"There has been no round {round}. The battle is at: {title}.")
        title = (
            "The set-up" if round == 0 else f"Round {round}, so far" if round == view.round else f"End of round {round}"
        )
        view = view_of(past, view.viewer)
    text = f"{bold(view.name)} · {plain(title)}"
    picture = await table.picture(Shot(focus=focus, title="" if round is None else title, overview=True), view)
    if public:
        table.publish(text, picture)
    return Reply(text, picture, facts={"units": [wording.unit_facts(view, unit) for unit in view.units]})


@command("status", "", needs=Needs.ANY_BATTLE)
async def status(table: Table) -> Reply:
    """Everything on the map in words: whose turn it is, and where each unit stands."""
    view = table.view
    lines = [f"{bold(view.name)} · {plain(view.system.title)}", plain(view.briefing), _board(view)]
    lines.append(wording.whose_turn(view) or bold(wording.heading(view)))
    if view.initiative or (view.lairs and view.options.turns == "initiative"):
        lines.append(f"Initiative: {plain(', '.join(f'{name} {score}' for name, score in _initiative(view)))}")
    if view.turn_mode == "popcorn" and view.status != "setup":
        left = [unit for unit in view.units if unit.takes_turns and unit.id not in view.turns.called]
        left = [unit for unit in left if view.options.riders_act or not unit.riding]
        lines.append(f"Yet to act: {wording.names(left) or 'nobody'}.")
    for side in view.sides:
        if units := [unit for unit in view.units if unit.side == side]:
            lines += [f"\n{bold(side)}", *(f"• {wording.unit_line(view, unit)}" for unit in units)]
    lines += _last_seen(view)
    lines += [*map(wording.absence, view.absences), *goals.briefing(view), *_areas(view), *_ground(view)]
    if not view.units:
        lines.append("No units yet. Add one with /unit add.")
    buttons = ((SET_UP if table.is_gm else join_button(table),),) if view.status == "setup" else ()
    facts = {"units": [wording.unit_facts(view, unit) for unit in view.units]}
    return Reply("\n".join(filter(None, lines)), buttons=buttons, facts=facts)


def _initiative(view: View) -> list[tuple[str, int]]:
    """Units and named places, in order."""
    places = [(lair.name, lair.place) for lair in view.lairs]
    places += [(view.unit(id).name, view.turns.initiative[id]) for id in view.initiative if view.unit(id).active]
    way = 1 if view.system.lowest_first else -1
    return [(name, at.score) for name, at in sorted(places, key=lambda each: (way * each[1].score, -each[1].tiebreak))]


def _last_seen(view: View) -> list[str]:
    marks = view.fog.marks if view.fog else ()
    places = (f"{bold(mark.name)} at {plain(view.system.standing(view.field, mark).at)}" for mark in marks)
    return [f"\nLast seen: {listed(places, most=_PATCHES_TOLD)}."] if marks else []


def _board(view: View) -> str:
    board, system = view.board, view.system
    facts = [f"GM {listed(map(named, view.gms), most=5) or 'nobody'}", f"turns: {view.options.turns}"]
    if view.game:
        facts = [f"difficulty: {view.options.difficulty}"]
    if view.fog:
        facts.append(f"fog: {view.options.fog}")
    if view.options.deadline and not view.game:
        facts.append(f"deadline {times.spelled(view.options.deadline)}")
    facts += system.extent(board)
    if system.has_wind:
        facts.append(f"wind from {view.wind.source}, strength {view.wind.strength}")
    return " · ".join(facts)


def _areas(view: View) -> list[str]:
    lines = []
    for label, area in by_label(view).items():
        inside = f" In it: {wording.names(units)}." if (units := caught(view, area)) else ""
        lines.append(f"• {bold(label)} ({area_words.look(area)}): {plain(area_words.describe(view, area))}.{inside}")
    return ["\n**Areas**", *lines] if lines else []


def _ground(view: View) -> list[str]:
    board, lines, fogged = view.board, [], bool(view.fog and not view.viewer.is_gm)
    if board.terrain:
        lines.append(f"\nTerrain: {listed(map(wording.patch, board.terrain), most=_PATCHES_TOLD)}.")
    if board.thin_walls:
        states = (
            f"{'a door' if fogged else number} by {cell_by(door)} is {door_state(door)}"
            for number, door in doors_of(board).items()
        )
        doors = listed(states, most=_PATCHES_TOLD)
        lines.append(f"The {'known ' * fogged}map has {wall_counts(board.thin_walls)}. {capitalised(doors)}")
    if board.secret_doors:
        places = (f"{secret_name(door)} by {cell_by(door)}{', locked' * door.locked}" for door in board.secret_doors)
        lines.append(f"Secret doors: {listed(places, most=_PATCHES_TOLD)}.")
    zones = map(_zone, view.system.areas(view.field))
    return [*lines, *([f"\nZones: {plain(listed(zones))}."] if board.zones else [])]


def _zone(zone: ZoneOutline) -> str:
    details = "; ".join([*[f"size {zone.size}"] * bool(zone.size), *zone.aspects])
    return f"{zone.name} ({details})" if details else zone.name
