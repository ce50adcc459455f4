"""A flood of few helms with many positions each: a set is an array of bytes, and a stride reads it at an offset.

Its time goes on the number of NumPy calls and on misses of the cache. So all is done in place, an array that is
done with is the next to be written, and a long flood begins in a narrower box.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from rules.search.sweeping.flooding.gates import Gates, Octets
from rules.search.sweeping.flooding.recipes import SCRATCH, recipes_of, registers_of
from rules.search.sweeping.flooding.stages import FloodStage, stages_of
from rules.search.sweeping.flooding.wiring import Wiring

_LINE = 64  # bytes: arrays and windows begin at a line of the cache


class DenseFlood:
    """`seeds` are the positions of the first nodes."""

    def __init__(self, wiring: Wiring, gates: Gates, seeds: Sequence[int]) -> None:
        self._wiring, self._stages = wiring, stages_of(wiring, gates, seeds)
        passings = tuple((stride, (delta % 8, screen)) for stride, (delta, screen) in gates.items())
        self._recipes = recipes_of(wiring, passings)
        self._size = gates.frame.size // 8
        self._margin = (gates.longest // 8 // _LINE + 2) * _LINE
        self._length = 2 * self._margin + -(-self._size // _LINE) * _LINE
        self._nothing, *arrays = self._arrays(1 + SCRATCH + wiring.most_kept)
        self._scratch, self._sets = arrays[:SCRATCH], arrays[SCRATCH:]
        self._spare = self._sets.copy()
        # Twice as long as need be, so that a tick before the first is empty too.
        self._history = {wire: [self._nothing] * (2 * wiring.last + 2) for wire in wiring.taps}

    def run(self) -> Iterator[tuple[int, Octets]]:
        """The positions of every node, each as an offset and the bytes from there."""
        wiring, box = self._wiring, slice(self._margin, self._margin + self._size)
        for stage, wider in zip(self._stages, [*self._stages[1:], None], strict=True):
            windows = list(self._windows(stage))
            self._flood(stage, windows)
            if wider:
                low, high = (max(end - self._margin, 0) for end in windows[-1])
                stage.gates.frame.widen([each[box] for each in self._sets], range(low, high), wider.gates.frame)
        return ((0, self._history[wire][wiring.last][box]) for wire in wiring.wire_of)

    def _flood(self, stage: FloodStage, windows: list[tuple[int, int]]) -> None:
        recipes, history, spare, gates = self._recipes, self._history, self._spare, stage.gates
        others = len(recipes) + max(len(recipe.reads) for recipe in recipes.values())
        offsets = [(None, 0), *((stride, gate.delta // 8) for stride, gate in gates.items())]
        room, given = self._laid(gates.room), (self._scratch, self._screens(gates), list(map(self._laid, stage.seeds)))
        for tick in stage.ticks:
            low, high = windows[tick]
            cuts = {stride: slice(low - offset, high - offset) for stride, offset in offsets}
            window = cuts[None]
            registers = registers_of(room[window], *([one[window] for one in each] for each in given))
            registers += [self._nothing[window]] * others
            for wire, done in self._wiring.schedule[tick]:
                out, reads, calls = recipes[wire]
                history[wire][tick] = array = spare.pop()
                registers[out] = array[window]
                for register, source, delay, stride in reads:
                    registers[register] = history[source][tick - delay][cuts[stride]]
                for call, one, other, into in calls:
                    call(registers[one], registers[other], registers[into])
                for source, when in done:
                    spare.append(history[source][when])

    def _screens(self, gates: Gates) -> list[Octets]:
        """What may pass each, as it lies before the bits are shifted within their bytes."""
        shifts = {gate.screen: gate.delta % 8 for gate in gates.values()}
        return [~self._laid(screen, -shifts[number]) for number, screen in enumerate(gates.screens)]

    def _arrays(self, count: int) -> list[Octets]:
        block = np.zeros(count * self._length + _LINE, np.uint8)
        return list(block[-block.ctypes.data % _LINE :][: count * self._length].reshape(count, -1))

    def _laid(self, bits: int, shift: int = 0) -> Octets:
        return np.frombuffer((bits << 8 * self._margin + shift).to_bytes(self._length, "little"), np.uint8)

    def _windows(self, stage: FloodStage) -> Iterator[tuple[int, int]]:
        """The bytes that may be in use at each tick, and a line before. They only grow, so nothing stale is left."""
        deltas: dict[int, list[int]] = defaultdict(list)
        for taps in self._wiring.taps.values():
            for _, delay, stride in taps:
                if stride:
                    deltas[delay].append(stage.gates[stride].delta)
        spreads = [(delay, min(each), max(each)) for delay, each in deltas.items()]
        lows = [min((bits & -bits).bit_length() - 1 for bits in stage.seeds)]
        highs = [max(bits.bit_length() for bits in stage.seeds)]
        for tick in range(1, stage.ticks.stop):
            lows.append(min([lows[-1], *(lows[-delay] + least for delay, least, _ in spreads if delay <= tick)]))
            highs.append(max([highs[-1], *(highs[-delay] + most for delay, _, most in spreads if delay <= tick)]))
        for low, high in zip(lows, highs, strict=True):
            first, last = max(low // 8, 0) // _LINE, min(high // 8, stage.gates.frame.size // 8 - 1) // _LINE
            yield self._margin + (first - 1) * _LINE, self._margin + (last + 1) * _LINE
