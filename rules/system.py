"""What may be asked of any rule system, in one small part for each job. A function takes the part that it needs.

Every method is pure, and says no by raising a `Refusal`.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

from rules.answers import (
    Body,
    CheckRequest,
    CheckResult,
    Course,
    Flight,
    Initiative,
    Key,
    Range,
    Reach,
    Roll,
    Route,
    RuleTable,
    Stage,
    Standing,
    Weather,
    ZoneOutline,
)
from rules.conditions import COMMON, ConditionRules, Hindrance
from rules.dice.formula import signed
from rules.dice.pools import Dice
from rules.field import Attack, Board, Cell, Field, Grid, Piece, Pose, Surface
from rules.foresight import Foresight, Work
from rules.house import HouseRule
from rules.instruments import Aimer, Gunnery, Surveyor, Vision
from rules.refusal import Refusal
from rules.shoves import Shover

# A light search takes some hundredths of a second at most, a heavy one up to a second, and a slow one several.
Effort = Literal["light", "heavy", "slow", "too big"]
MapPart = Literal["terrain", "thin walls", "zones"]

_SMALL_BOARD = 4_000  # cells


@dataclass(frozen=True)
class Stat:
    """A key of `stats`, for help and autocomplete."""

    name: str
    help: str
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class WordHelp:
    """A word of the order notation, for help."""

    example: str
    meaning: str


@dataclass(frozen=True, kw_only=True)
class Verb:
    """An entry in a system's table of order words, as far as help and autocomplete need it."""

    name: str
    help: tuple[WordHelp, ...] = ()
    before_name: tuple[str, ...] = ()

    @property
    def leads(self) -> tuple[str, ...]:
        """The words of it after which the name of a unit or a place is typed."""
        return self.before_name


class Rulebook(ABC):
    """What a system says of itself, with no battle to look at: for help, and for reading what people type."""

    name: str
    title: str
    credit: str
    summary: str
    good_for: str  # a short line for someone who is choosing a system
    known_as: Mapping[str, Mapping[str, str]] = MappingProxyType({})  # other names, with the house rules they imply
    grids: tuple[Grid, ...]  # the default first
    budget_unit: str  # what `Course.left` counts: "MV", "cubes", "ft"
    example_order: str
    stats: Sequence[Stat]
    presets: Mapping[str, str]  # name to stats, as a GM would type them
    preset_attacks: Mapping[str, str] = MappingProxyType({})  # the same, for the presets that have any
    house_rules: Sequence[HouseRule]
    altitude_unit: str | None = "level"  # "level", "ft", or None where there is no altitude
    altitude_step: int = 1  # altitude units to a cube
    range_step: int = 1  # units of range to a cell
    scale: str = ""  # for the map's header: "1 square = 5 ft"
    default_ceiling: int = 20
    surface: Surface = "grass"  # the ground that its maps show
    has_wind: bool = False
    has_facing: bool = True
    reads_stat_blocks: bool = False  # as well as pairs
    changes_of_pace: tuple[str, ...] = ()  # first words that a reach includes, and that its details tell apart
    ends_by_hand: bool = False  # whether turns do in a new battle

    @property
    @abstractmethod
    def verbs(self) -> Sequence[Verb]:
        """Its table of order words."""

    @property
    def cell_feet(self) -> int | None:
        """The length of a cell, where the rules give it one."""
        return None

    @property
    def words(self) -> Sequence[WordHelp]:
        return [line for verb in self.verbs for line in verb.help]

    @abstractmethod
    def tables(self, house: Mapping[str, str]) -> Sequence[RuleTable]: ...

    def condition_rules(self, house: Mapping[str, str]) -> ConditionRules:
        """What each condition means here."""
        return COMMON

    def hindrance(self, field: Field, piece: Piece) -> Hindrance:
        return self.condition_rules(field.house).on(field, piece)


class Mapmaking(ABC):
    """What its maps are made of, and what their places are called."""

    map_holds: tuple[MapPart, ...]  # what a GM may lay on the board
    orders_name_cells: bool

    @abstractmethod
    def extent(self, board: Board) -> Sequence[str]:
        """Phrases for the size of the map, as far as it matters to a move."""

    @abstractmethod
    def is_place(self, field: Field, text: str) -> bool:
        """Whether the text is the whole name of somewhere on this map."""

    def places(self, field: Field) -> Sequence[str]:
        """Named places, for autocomplete."""
        return ()

    def areas(self, field: Field) -> Sequence[ZoneOutline]:
        return ()

    def map_lacks(self, board: Board) -> str:
        """What the GM must do before a piece can be placed, if anything. It follows "Next, "."""
        return ""


class SettingUp(ABC):
    """Giving pieces their stats and their places, and keeping those possible as the board changes."""

    @abstractmethod
    def read_stats(self, text: str, base: Mapping[str, str]) -> Mapping[str, str]:
        """`base` with the `key=value` pairs of `text` laid over it, checked, and each in its one spelling."""

    def unread_stats(self, text: str) -> Sequence[str]:
        """What `read_stats` passes over, in a system that takes more than pairs."""
        return ()

    @abstractmethod
    def read_attacks(self, text: str) -> tuple[Attack, ...]:
        """From `cannon 6 port starboard; ballista 10 fore`. There are none in `none`, or in an empty text."""

    @abstractmethod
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
        """Poses for `count` new pieces at the free places nearest `at`; one piece goes exactly there or is refused.

        With `moving` it is the GM putting that piece somewhere else: it keeps its facing, altitude, mode and speed
        unless they are given, and is refused only off the board or inside something solid.
        """

    def free_places(
        self, field: Field, stats: Mapping[str, str], at: str, altitude: str | None, count: int
    ) -> list[str]:
        """Where so many pieces would fit, nearest `at`, even if it is only one."""
        return [at] * count

    def present_stats(self, piece: Piece) -> Mapping[str, str]:
        """The stats to show, with those that change in play (`mode`, `band`) as they now are."""
        return piece.stats

    @abstractmethod
    def restat(self, field: Field, piece: Piece, text: str, base: Mapping[str, str] | None = None) -> Piece:
        """The piece with some stats changed, including those that its pose carries (`run`, `mode`, `band`).

        With a `base` it becomes a new kind of piece: none of its old stats are kept. What a move under way has spent
        stays spent. Refuses if it would grow into the space of another of the field's pieces.
        """

    @abstractmethod
    def settle(self, field: Field, piece: Piece) -> Pose:
        """Its pose after the board changed under it. Refuses if that leaves it off the map or in something solid."""

    @abstractmethod
    def shifted(self, pose: Pose, by: Cell) -> Pose:
        """The pose once everything on the board has slid that far. It is to be settled afterwards."""


class Looking(ABC):
    """Where pieces are, how far apart, and who sees whom."""

    @abstractmethod
    def standing(self, field: Field, piece: Piece) -> Standing: ...

    @abstractmethod
    def body(self, field: Field, piece: Piece) -> Body | None:
        """The room that the piece takes up, or None where pieces are never in each other's way."""

    @abstractmethod
    def range(self, field: Field, one: Piece | str, other: Piece | str) -> Range:
        """Between two pieces, or places as typed."""

    @abstractmethod
    def vision(self, field: Field) -> Vision:
        """Sight, cover and flanking. It costs nothing until it is asked."""

    @abstractmethod
    def gunnery(self, field: Field) -> Gunnery:
        """Whose attacks bear on whom. It too costs nothing until it is asked."""

    @abstractmethod
    def aimer(self, field: Field) -> Aimer:
        """Where areas fall, and whom they catch."""

    @abstractmethod
    def surveyor(self, field: Field) -> Surveyor:
        """Where markers lie, and who is close enough to catch whom."""


class Moving(ABC):
    """Judging orders, and flying them."""

    @abstractmethod
    def plan(self, field: Field, piece: Piece, order: str, *, finish: bool = True) -> Course:
        """Judge an order. One that stops short of what the piece must do comes back with `complete` false.

        Without `finish` the turn goes on after this order: no minimum is checked, and the pose it ends in carries
        what is left of the move. Every method takes up from such a pose, and an empty order finishes it.
        """

    @abstractmethod
    def force(self, field: Field, piece: Piece, order: str) -> Course:
        """The GM's move: no limit on turning or speed, no check and no stall. A walker may fall off an edge."""

    @abstractmethod
    def shover(self, field: Field) -> Shover:
        """Pushes, pulls and slides."""

    @abstractmethod
    def hold(self, field: Field, piece: Piece) -> Course:
        """The least that the rules force on the piece. Never refused. Running into something is among its risks."""

    @abstractmethod
    def fly(self, field: Field, courses: Sequence[Course], dice: Dice) -> list[Flight]:
        """Fly courses on the real field, which may hold pieces that their players could not see.

        Several are flown at the same time, and the result does not depend on the order they are listed in.
        """

    def falling(self, field: Field, piece: Piece, *, down: bool = False) -> tuple[Course, str] | None:
        """The fall of a flier as its turn comes, or as it goes `down`, and the cause. It spends nothing."""
        return None

    @abstractmethod
    def stages(self, field: Field, course: Course) -> Sequence[Stage]:
        """Its start and each step, as far as the real field lets it go if every roll succeeds."""

    @abstractmethod
    def finish_turn(self, field: Field, piece: Piece) -> Pose:
        """The pose with any move under way dropped, for a turn that the GM ends."""

    @abstractmethod
    def keys(self, field: Field, piece: Piece, order: str, shift: str = "") -> Sequence[Sequence[Key]]:
        """The next steps after `order`, as at most four rows of five. Never searches."""


class Searching(ABC):
    """Finding orders. `searches` and `effort` answer at once, and say whether the rest should run in a worker."""

    @abstractmethod
    def searches(self, field: Field, order: str) -> int:
        """How many searches it takes to plan this order. One that takes none is judged within milliseconds."""

    @abstractmethod
    def effort(self, field: Field, piece: Piece, *, double: bool = False, after: str = "") -> Effort:
        """Says at once how big a search is: of the piece's reach after an order, or for the first `to` in it."""

    def effort_to_plan(self, field: Field, piece: Piece, order: str) -> Effort:
        """Says at once how much work `plan` is. It will refuse an order that is too big before it searches."""
        if not (searches := self.searches(field, order)):
            return "light"
        try:
            effort = self.effort(field, piece, after=order)
        except Refusal:  # of a step before the first search
            return "light"
        if effort == "too big" and piece.riding:  # what is left after getting off may not be
            return "slow"
        return "heavy" if effort == "light" and searches > 1 else effort

    def effort_to_look_ahead(self, field: Field, piece: Piece) -> Effort:
        """For `pursue` and `swerve`, which search the next move too."""
        effort = self.effort(field, piece)
        return "heavy" if effort == "light" else effort

    def effort_to_route(self, field: Field, piece: Piece) -> Effort:
        """A route may cross the whole board, and gives up when it has done enough work."""
        small = field.board.width * field.board.height <= _SMALL_BOARD
        return "heavy" if small and self.effort(field, piece) in ("light", "heavy") else "slow"

    @abstractmethod
    def reach(self, field: Field, piece: Piece, *, double: bool = False, after: str = "", risky: bool = True) -> Reach:
        """The endings of the orders that begin with `after`. Without `risky`, only the safe ones are sought."""

    @abstractmethod
    def route(self, field: Field, piece: Piece, goal: str) -> Route:
        """Safe courses to a goal, written as it would be after `to`, within `limits.ROUTE_ROUNDS` rounds."""

    @abstractmethod
    def pursue(self, field: Field, piece: Piece, other: Piece, *, flee: bool = False) -> Course:
        """The safe course that ends nearest the other piece, or farthest, and leaves a safe move next round.

        A chaser goes the long way round where that gets it there sooner.
        """

    @abstractmethod
    def foresight(self, field: Field, work: Work) -> Foresight:
        """The moves to come, for an opponent. It costs nothing until it is asked, and then counts its work."""

    def swerve(self, field: Field, piece: Piece) -> Course | None:
        """The safe order nearest to a hold that is not safe, if there is one."""
        return None


class Rolling(ABC):
    """The dice that are rolled outside a move."""

    name: str
    check_kinds: tuple[str, ...] = ()
    contests: tuple[str, ...] = ()  # those of them that are rolled against another piece
    difficulties: tuple[str, ...] = ()
    lowest_first: bool = False  # in initiative
    rerolls_initiative: bool = False  # each round

    def check(self, field: Field, piece: Piece, request: CheckRequest, dice: Dice) -> CheckResult:
        raise Refusal("illegal", f"The {self.name} rules have no checks of their own. Use /roll.")

    def initiative(self, field: Field, piece: Piece, dice: Dice) -> Initiative:
        face, bonus = dice.roll(20), int(piece.stats.get("init", 0))
        working = f"d20 ({face}){signed(bonus, 'init')} = {face + bonus}"
        return Initiative(face + bonus, bonus, Roll((face,), working))

    def weather(self, field: Field, dice: Dice) -> Weather | None:
        """The wind at the start of a new round, where the rules roll for it."""
        return None


class System(Rulebook, Mapmaking, SettingUp, Looking, Moving, Searching, Rolling):
    """One author's movement rules. Instances hold no state and can be pickled, so any method may run in a worker."""

    def under(self, house: Mapping[str, str]) -> "System":
        """The system as it describes itself under these house rules, where one of them changes its very words."""
        return self
