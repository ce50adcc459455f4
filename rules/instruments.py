"""What a rule system lends for one field, to ask it many questions: of sight, attacks, areas and markers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from rules.answers import Reach, Waypoint
from rules.field import Area, Attack, Cell, Cover, Marker, Piece, Point


@dataclass(frozen=True)
class Sighting:
    """One unit or place as seen from another. It is `too_far` if only the viewer's `sight` keeps it from being seen.

    `cover_words` are the game's own. `between` are nearest first, and `flanking` are the viewer's allies that flank it.
    """

    sees: bool
    too_far: bool
    cover: Cover
    cover_words: str
    between: tuple[Piece, ...] = ()
    flanking: tuple[Piece, ...] = ()


@dataclass(frozen=True)
class ZoneInSight:
    """The `places` of one zone that are seen. Their ground is what lies within an odd number of the `outlines`."""

    id: int
    name: str
    whole: bool
    places: tuple[str, ...]
    outlines: tuple[tuple[Point, ...], ...]


class Vision(Protocol):
    """Who sees what on one field. Each end is a piece, in any pose that it is given, or a place as typed."""

    def limit_words(self, viewer: Piece | str) -> str:
        """How far it sees, such as "60 ft"; empty for no limit."""

    def sees(self, viewer: Piece | str, target: Piece | str) -> bool: ...

    def seen_by_any(self, viewers: Sequence[Piece], targets: Sequence[Piece]) -> list[Piece]:
        """The targets that at least one of the viewers sees."""

    def has_line(self, one: Piece | str, other: Piece | str) -> bool:
        """Whether the cover between them is less than total, however dark or obscured it is."""

    def cells_seen(self, viewer: Piece | str, *, skip: int = 0) -> int:
        """As bits, `row * width + column`, without those in `skip`. A map of zones has none."""

    def zones_seen(self, viewer: Piece | str) -> Sequence[ZoneInSight]:
        """Its own first. A map of cells has none."""

    def sighting(self, viewer: Piece | str, target: Piece | str) -> Sighting: ...


class Template(NamedTuple):
    """A shape, with its length in cells. In zones, all but an aura are simply the zone."""

    kind: Literal["burst", "aura", "cube", "line", "cone", "cells"]
    size: int = 0


@dataclass(frozen=True)
class Aiming:
    """Where a shape is put: `at` and `toward` pieces, or places as typed. `unit` is the piece that aims it."""

    template: Template
    at: Piece | str
    toward: Piece | str | None = None
    unit: Piece | None = None
    altitude: str | None = None


class Gunnery(Protocol):
    """Whose attacks bear on whom, on one field. An attack bears on a piece that is seen, in range and in arc."""

    def bearing(self, attacker: Piece, target: Piece) -> tuple[Attack, ...]: ...

    def covered(self, attacker: Piece, attack: Attack) -> frozenset[Cell]:
        """The cells in which it would bear on something at its own height, to draw. A map of zones has none."""

    def vantages(self, attacker: Piece, target: Piece, attacks: Sequence[Attack], reach: Reach) -> Reach:
        """The safe endings of the attacker's reach from which one of those attacks bears."""


class Aimer(Protocol):
    """Areas on one field."""

    def lay(self, aiming: Aiming) -> Area:
        """Where the shape falls: an area with nothing but its place."""

    def follow(self, aura: Area, piece: Piece) -> Area:
        """The aura, laid around the piece."""

    def catches(self, area: Area, piece: Piece, path: Sequence[Waypoint] = ()) -> bool:
        """Whether the piece is in the area, or would be at some point of the path."""


class Surveyor(Protocol):
    """Markers on one field, and who is close to whom. A piece may be given in any pose."""

    def lay(self, marker: Marker, at: str, altitude: str | None = None) -> Marker:
        """The marker at that place, as typed. Refuses one that no unit could get to."""

    def settle(self, marker: Marker) -> Marker:
        """What is left of it after the board has changed. Refuses if no unit could now get to it."""

    def dropped(self, marker: Marker, piece: Piece) -> Marker:
        """The marker on the ground where the piece is."""

    def is_at(self, piece: Piece, marker: Marker) -> bool:
        """Whether some part of the piece is where the marker lies."""

    def is_way_out(self, marker: Marker) -> bool:
        """Whether a unit could leave the map from it."""

    def ways_out(self) -> Sequence[str]:
        """The places to lay such a marker at, as they are typed."""

    def nearest(self, marker: Marker, to: Piece | str | None = None) -> str:
        """As a place to type, the part of it that is nearest a piece or a place, or else its middle."""

    def place_words(self, marker: Marker) -> str:
        """Where it lies: "U5, altitude 5"."""

    def are_close(self, one: Piece, other: Piece, range: int, altitude: int | None = None) -> bool:
        """Within that range and that difference of altitude, with no thin wall between them."""

    def close_words(self, range: int, altitude: int | None = None) -> str:
        """The same in words, to go before a name: "within 2 hexes of"."""
