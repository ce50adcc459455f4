"""Ships, cars and aircraft from above, since a side view that is turned to its course is only a blob.

A plan is 100 long, from its stern at -50 to its bow at 50. Its parts are listed from the lowest up.
"""

from collections.abc import Iterator
from math import cos, pi, sin
from typing import Literal, NamedTuple

from PIL import Image

from renders.drawing.palette import DOOR, INK, WHITE
from renders.drawing.pen import XY, Pen, toward
from renders.scene import Colour

Finish = Literal["plain", "livery", "dark", "wood"]


class Bodywork(NamedTuple):
    """Points are (to starboard, ahead)."""

    finish: Finish
    points: tuple[XY, ...]


def _shape(finish: Finish, *half: XY) -> Bodywork:
    """From its starboard half, bow first."""
    return Bodywork(finish, (*half, *((-x, y) for x, y in reversed(half))))


def _box(finish: Finish, beam: float, front: float, back: float) -> Bodywork:
    return _shape(finish, (beam, front), (beam, back))


def _disc(finish: Finish, ahead: float, radius: float) -> Bodywork:
    return _shape(finish, *((radius * sin(step * pi / 8), ahead + radius * cos(step * pi / 8)) for step in range(9)))


def _pair(finish: Finish, *points: XY) -> Iterator[Bodywork]:
    """To starboard, and the same to port."""
    return (Bodywork(finish, tuple((side * x, y) for x, y in points)) for side in (1, -1))


def _hull(finish: Finish, beam: float) -> Bodywork:
    widths = ((0, 50), (0.42, 39), (0.75, 26), (0.94, 12), (1, -4), (0.96, -24), (0.7, -46), (0.42, -49))
    return _shape(finish, *((beam * share, y) for share, y in widths))


def _sail(ahead: float, span: float) -> Bodywork:
    """On its yard, and bellied towards the bow. It is thin and dark, to leave the hull its shape."""
    belly = ((0, 8), (0.5, 7), (0.85, 4), (1, -2), (0.5, 0), (0, 1))
    return _shape("dark", *((span * share, ahead + y) for share, y in belly))


def _oars(reach: float) -> Iterator[Bodywork]:
    for y in (14, 0, -14, -28):
        yield from _pair("plain", (8, y + 2), (reach, y - 7), (reach, y - 11), (8, y - 2))


def _wheels(beam: float, *axles: float, length: float = 9) -> Iterator[Bodywork]:
    return (_box("dark", beam, y + length, y - length) for y in axles)


def _body(beam: float, front: float = 40) -> Bodywork:
    return _shape("plain", (beam * 0.45, front), (beam, front - 12), (beam, -42), (beam * 0.75, -47))


def _windscreen(beam: float, ahead: float) -> Bodywork:
    return _shape("dark", (0, ahead + 3), (beam, ahead), (beam * 0.8, ahead - 10))


def _wings(span: float, root: float, chord: float, sweep: float) -> Bodywork:
    tip = root - sweep
    return _shape("plain", (0, root), (span, tip), (span, tip - chord * 0.55), (0, root - chord))


def _cigar(beam: float) -> Bodywork:
    widths = ((0, 47), (0.45, 42), (0.8, 31), (1, 12), (0.96, -6), (0.7, -26), (0.15, -47))
    return _shape("plain", *((beam * share, y) for share, y in widths))


_FINS = _shape("plain", (0, -18), (22, -40), (22, -49), (0, -44))
_TAIL = _wings(18, -33, 14, 8)
_COCKPIT = _shape("dark", (0, 34), (4.5, 25), (4.5, 12))
_CABIN = _shape("plain", (0, 42), (11, 36), (15, 16), (12, -8), (3, -18), (3, -48))
_ROTOR = tuple(_pair("dark", (-27, 38), (-30, 35), (27, -18), (30, -15)))
_CHASSIS = _shape("plain", (0, 46), (7, 36), (10, 8), (17, -4), (15, -40))
_HORSES = tuple(_pair("wood", (9, 42), (16, 26), (16, -8), (3, -8), (3, 26)))
_DELTA = _shape("plain", (0, 50), (12, 14), (32, -24), (32, -42), (14, -34))

PLANS: dict[str, tuple[Bodywork, ...]] = {
    "ship": (_hull("plain", 23), _sail(-33, 27), _sail(-10, 33)),
    "clipper": (_hull("plain", 20), _sail(-31, 31), _sail(-9, 25)),
    "sloop": (_hull("plain", 21), _sail(-18, 31)),
    "galley": (*_oars(34), _hull("plain", 19), _box("wood", 8, -18, -38)),
    "longship": (*_oars(29), _hull("plain", 18), _sail(-10, 31)),
    "ironclad": (_hull("plain", 21), _box("dark", 2, 28, 10), *(_disc("dark", y, 7) for y in (8, -12, -31))),
    "freighter": (_hull("plain", 21), _box("wood", 10, 12, -18), _box("dark", 11, -27, -37)),
    "speedboat": (_hull("plain", 21), _windscreen(14, 4), _box("wood", 10, -14, -34)),
    "airship": (_FINS, _cigar(23), *(_box("livery", 21, y, y - 6) for y in (20, 4)), _box("dark", 1.5, -22, -49)),
    "submarine": (_FINS, _cigar(13), _shape("dark", (0, 22), (5, 15), (5, -2), (0, -10))),
    "submersible": (_FINS, _cigar(20), _disc("dark", 18, 11)),
    "car": (*_wheels(25, 20, -28), _body(20), _windscreen(16, 15), _box("dark", 13, -26, -34)),
    "racer": (*_wheels(25, 20, -24), _CHASSIS, _box("plain", 22, -37, -45), _disc("dark", -8, 8)),
    "jeep": (*_wheels(26, 20, -28), _body(20), _windscreen(16, 14), _box("livery", 13, -6, -38)),
    "truck": (*_wheels(24, 24, -30), _body(18, 44), _windscreen(14, 30), _box("plain", 20, 10, -46)),
    "carrier": (*_wheels(26, 16, -8, -32), _body(21, 44), _disc("dark", 6, 8), _box("livery", 12, -14, -38)),
    "tank": (_box("dark", 26, 26, -42), _box("plain", 18, 20, -38), _box("plain", 3.5, 46, 0), _disc("livery", -9, 12)),
    "bike": (_box("dark", 5, 46, -48), _cigar(11), _box("plain", 22, 20, 14), _disc("dark", -6, 9)),
    "wagon": (*_wheels(26, 2, -30), _box("wood", 4, 44, 10), *(_box("plain", 19, y, y - 20) for y in (16, -4, -24))),
    "chariot": (*_wheels(26, -30), *_HORSES, _shape("plain", (10, -14), (20, -24), (20, -44))),
    "plane": (_wings(44, 20, 24, 4), _TAIL, _cigar(8), _COCKPIT),
    "jet": (_wings(38, 26, 42, 36), _TAIL, _hull("plain", 8), _COCKPIT),
    "glider": (_wings(46, 16, 16, 3), _TAIL, _cigar(6), _COCKPIT),
    "ornithopter": (_wings(40, 12, 17, -10), _wings(40, -4, 17, 12), _cigar(7), _COCKPIT),
    "helicopter": (_wings(14, -38, 10, 0), _CABIN, _windscreen(10, 34), *_ROTOR),
    "spaceship": (_DELTA, _box("livery", 8, -14, -40), _COCKPIT),
}


def draw_craft(name: str, colour: Colour, size: XY, facing: int) -> Image.Image:
    """Pointing that way, about its middle. `size` is what 100 in its plan comes to, across and along."""
    paints: dict[Finish, Colour] = {"plain": WHITE, "livery": colour, "dark": INK, "wood": DOOR}
    pen, line = Pen(max(size) * 1.2 + 4), max(0.8, min(2.5, size[0] / 48))
    for finish, points in PLANS[name]:
        turned = [toward(facing + 90, x * size[0] / 100, toward(facing, y * size[1] / 100)) for x, y in points]
        pen.polygon(turned, paints[finish], None if finish == "dark" else INK, line)
    return pen.done()
