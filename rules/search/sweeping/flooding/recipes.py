"""Each wire of a circuit as a fixed list of NumPy calls, whose operands are registers."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from rules.search.sweeping.flooding.gates import Octets
from rules.search.sweeping.flooding.network import NETWORKS
from rules.search.sweeping.flooding.wiring import Wiring
from rules.search.sweeping.helms import Stride

# The first registers hold the room, and three scratch arrays as bytes and as words. Then come the numbers to 63, the
# screens, the seeds, what each wire carries in this tick, and what one wire's taps read from earlier ticks.
_ROOM, _LOT, _GROUP, _SUM, _GROUP_WORDS, _SUM_WORDS, _GROUP_BUT_LAST, _LOT_BUT_FIRST, _SUM_BUT_FIRST, _BITS = range(10)
_SCREENS = _BITS + 64
_NUMBERS = [np.array(bits, "<u8") for bits in range(64)]
SCRATCH = 3

Call = tuple[np.ufunc, int, int, int]
Passing = tuple[int, int | None]  # how far a stride shifts bits within their bytes, and its screen
Lots = dict[int | None, list[int]]  # registers, by their screen


class Recipe(NamedTuple):
    """`reads` load taps into registers, each moved by the whole bytes of its stride. `calls` then fill `out`."""

    out: int
    reads: list[tuple[int, int, int, Stride | None]]
    calls: list[Call]


def registers_of(room: Octets, scratch: list[Octets], screens: list[Octets], seeds: list[Octets]) -> list[Any]:
    """Those up to the wires'."""
    lot, group, total = (each.view("<u8") for each in scratch)
    return [room, *scratch, group, total, group[:-1], lot[1:], total[1:], *_NUMBERS, *screens, *seeds]


@lru_cache(maxsize=NETWORKS)
def recipes_of(wiring: Wiring, passings: tuple[tuple[Stride, Passing], ...]) -> dict[int, Recipe]:
    passing = dict(passings)
    seeds = _SCREENS + len({screen for _, screen in passing.values()} - {None})
    outs = {wire: register for register, wire in enumerate(wiring.taps, seeds + len(wiring.seeded))}
    recipes = {}
    for wire, taps in wiring.taps.items():
        groups: dict[int, Lots] = defaultdict(lambda: defaultdict(list))
        groups[0][None] = [register for register, seeded in enumerate(wiring.seeded, seeds) if seeded == wire]
        groups[0][None] += [outs[tap.wire] for tap in taps if not tap.delay]
        earlier = enumerate((tap for tap in taps if tap.delay), seeds + len(wiring.seeded) + len(outs))
        reads = [(register, *tap) for register, tap in earlier]
        for register, _, _, stride in reads:
            shift, screen = passing[stride] if stride else (0, None)
            groups[shift][screen].append(register)
        calls = list(_calls(groups, outs[wire]))
        if any(tap.stride for tap in taps):
            calls.append((np.bitwise_and, outs[wire], _ROOM, outs[wire]))
        recipes[wire] = Recipe(outs[wire], reads, calls)
    return recipes


def _calls(groups: dict[int, Lots], out: int) -> Iterator[Call]:
    """Registers with one shift are joined first, and then shifted together."""
    unshifted = groups.pop(0)
    for index, (shift, lots) in enumerate(groups.items()):
        yield from _screened(lots, _GROUP)
        yield from _shifting(shift, first=not index)
    unshifted[None] += [_SUM] * bool(groups)
    yield from _screened(unshifted, out)


def _screened(lots: Lots, into: int) -> Iterator[Call]:
    """The union of some lots of registers, each less its screen."""
    joined: list[int] = []
    for screen, registers in lots.items():
        if screen is not None:
            lot = _LOT if joined else into
            yield from _joined(registers, lot)
            yield np.bitwise_and, lot if registers[1:] else registers[0], _SCREENS + screen, lot
            yield from _joined([*joined, lot], into)
            joined = [into]
    joined += lots.get(None, ())
    yield from _joined(joined if joined[1:] or joined == [into] else joined * 2, into)


def _joined(registers: list[int], into: int) -> Iterator[Call]:
    """Nothing for one register alone."""
    for index, register in enumerate(registers[1:]):
        yield np.bitwise_or, into if index else registers[0], register, into


def _shifting(bits: int, *, first: bool) -> Iterator[Call]:
    """Move `_GROUP` up by some bits, and add it to `_SUM`, or with `first` begin that."""
    yield np.right_shift, _GROUP_BUT_LAST, _BITS + 64 - bits, _LOT_BUT_FIRST
    yield np.left_shift, _GROUP_WORDS, _BITS + bits, _SUM_WORDS if first else _GROUP_WORDS
    if not first:
        yield np.bitwise_or, _SUM, _GROUP, _SUM
    yield np.bitwise_or, _SUM_BUT_FIRST, _LOT_BUT_FIRST, _SUM_BUT_FIRST
