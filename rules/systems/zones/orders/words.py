"""The words of an order in zones, with sectors and in plain Fate."""

from dataclasses import replace

from rules.field import Field, Piece
from rules.system import WordHelp
from rules.systems.zones.house import is_plain
from rules.systems.zones.orders.notation import ZoneVerb
from rules.systems.zones.orders.walk import Walk

_TO = ZoneVerb(
    name="to",
    help=(
        WordHelp("to Gate", "to a zone's centre by the cheapest way, over several turns if need be"),
        WordHelp("to Yard > Gate 2", "to a position: in Yard, 2 out toward its Gate side. edge is full depth"),
        WordHelp("to Ledger", "to a marker, and off the map by it if that meets the unit's goal"),
        WordHelp("to Ogre", "to a unit; to behind Ogre goes one move past it"),
        WordHelp("to attack Ogre with bow", "to the nearest place from which that attack bears, or any of them"),
    ),
    before_name=("to", "behind", "to attack"),
    rule=Walk.to,
    typed=r"to|goto|(?:go|move) to|(?:go|move)(?! towards?\b| on$)",
    needs="to Gate",
    reserved=True,
)
VERBS = [
    _TO,
    ZoneVerb(
        name="toward",
        help=(WordHelp("toward Gate 2", "2 moves of the cheapest way there"),),
        before_name=("toward",),
        rule=Walk.toward,
        typed="towards?|(?:go|move) towards?",
        needs="toward Gate 2",
        reserved=True,
    ),
    ZoneVerb(
        name="centre",
        help=(WordHelp("centre", "to the centre of this zone"),),
        rule=Walk.centre,
        typed="cent(?:re|er)",
        alone=True,
        reserved=True,
    ),
    ZoneVerb(
        name="wheel",
        help=(WordHelp("wheel north", "round to another side, at the same depth"),),
        rule=Walk.wheel,
        typed="wheel(?: to| towards?)?",
        needs="wheel north",
        reserved=True,
    ),
    ZoneVerb(
        name="cross",
        help=(WordHelp("cross", "from an edge, over the border to the next zone's edge"),),
        rule=Walk.cross,
        typed="cross(?: to| into)?",
        reserved=True,
    ),
    ZoneVerb(
        name="along",
        help=(WordHelp("along north 2", "from an edge, across the zone in a lane 2 off centre, toward that side"),),
        rule=Walk.along,
        needs="along north 1",
        reserved=True,
    ),
    ZoneVerb(
        name="continue",
        help=(WordHelp("continue", "go on to where the unit was bound, or with its wheel or lane"),),
        rule=Walk.carry_on,
        typed="continue|cont|go on$",
        alone=True,
        reserved=True,
    ),
    ZoneVerb(
        name="double",
        help=(WordHelp("double, to Gate", "once, at any point of the turn: a double move, at twice the speed"),),
        rule=Walk.double,
        typed="double(?: move)?",
        alone=True,
        anytime=True,
        reserved=True,
        keys=lambda walk: [("Double move", "double")] * bool(walk.speed),
    ),
    ZoneVerb(
        name="board",
        help=(WordHelp("board Wagon", "last step: ride on an ally at the same position"),),
        before_name=("board",),
        rule=Walk.board,
        reserved=True,
        keys=lambda walk: [(f"Board {other.name}", f"board {other.name}") for other in walk.field.pieces],
    ),
    ZoneVerb(
        name="leave",
        help=(WordHelp("leave", "first step: get off"),),
        rule=Walk.leave,
        mounted=True,
        reserved=True,
        keys=lambda walk: [("Get off", "leave")] * walk.riding,
    ),
    ZoneVerb(
        name="exit",
        help=(WordHelp("exit", "last step: leave the map by an edge with no zone beyond"),),
        rule=Walk.exit,
        alone=True,
        reserved=True,
        keys=lambda walk: [("Leave the map", "exit")],
    ),
    ZoneVerb(
        name="teleport",
        help=(WordHelp("teleport Gate", "straight to a place in sight, for nothing"),),
        before_name=("teleport",),
        rule=Walk.teleport,
        typed="teleport(?: to)?",
        needs="teleport Gate",
    ),
    ZoneVerb(name="hold", rule=Walk.hold, typed="hold|stay", alone=True, mounted=True, reserved=True),
]
_NAMED = {verb.name: verb for verb in VERBS}
PLAIN_VERBS = [
    replace(
        _TO,
        help=(
            WordHelp("to Gate", "to a zone by the cheapest way, over several turns if need be"),
            WordHelp("to Ogre", "to the zone that a unit or a marker is in"),
            WordHelp("to attack Ogre with bow", "to the nearest zone from which that attack bears, or any of them"),
        ),
        before_name=("to", "to attack"),
    ),
    _NAMED["toward"],
    replace(
        _NAMED["cross"],
        help=(WordHelp("cross Gate", "straight into a neighbour, even where a way round is cheaper"),),
        before_name=("cross",),
        rule=Walk.cross_plainly,
    ),
    replace(_NAMED["continue"], help=(WordHelp("continue", "go on to where the unit was bound"),)),
    _NAMED["double"],
    replace(_NAMED["board"], help=(WordHelp("board Wagon", "last step: ride on an ally in the same zone"),)),
    _NAMED["leave"],
    replace(
        _NAMED["exit"],
        help=(WordHelp("exit", "last step, 1 move: leave the map from a zone on its rim"),),
        rule=Walk.exit_plainly,
    ),
    replace(_NAMED["teleport"], help=(WordHelp("teleport Gate", "straight to a zone in sight, for nothing"),)),
    _NAMED["hold"],
    *(
        replace(_NAMED[name], help=(), rule=Walk.nowhere_within, needs="", reserved=False)
        for name in ("centre", "wheel", "along")
    ),
]


def walk_of(field: Field, piece: Piece, *, forced: bool = False, unhurried: bool = False) -> Walk:
    """At the start of an order, with the words of the field's rules."""
    return Walk(field, piece, PLAIN_VERBS if is_plain(field.house) else VERBS, forced=forced, unhurried=unhurried)
