"""A flood of few helms with many positions each: a set is an array of bytes, and a stride reads it at an offset.

Its time goes on the number of NumPy calls and on misses of the cache. So all is done in place, and an array that is
done with is the next to be written.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from rules.search.sweeping.flooding.gates import Gates, Octets
from rules.search.sweeping.flooding.recipes import SCRATCH, recipes_of, registers_of
from rules.search.sweeping.flooding.wiring import Wiring

_LINE = 64  # bytes: arrays and windows begin at a line of the cache


class DenseFlood:
    """`seeds` are the positions of the first nodes."""

    def __init__(self, wiring: Wiring, gates: Gates, seeds: Sequence[int]) -> None:
        self._wiring, self._gates, self._seeds = wiring, gates, seeds
        self._size = gates.frame.size // 8
        self._margin = (gates.longest // 8 // _LINE + 2) * _LINE
        self._length = 2 * self._margin + -(-self._size // _LINE) * _LINE

    def run(self) -> Iterator[tuple[int, Octets]]:
        """The positions of every node, each as an offset and the bytes from there."""
        wiring, gates = self._wiring, self._gates
        recipes = recipes_of(wiring, tuple((stride, (delta % 8, screen)) for stride, (delta, screen) in gates.items()))
        others = len(recipes) + max(len(recipe.reads) for recipe in recipes.values())
        offsets = [(None, 0), *((stride, gate.delta // 8) for stride, gate in gates.items())]
        nothing, *spare = self._arrays(1 + SCRATCH + wiring.most_kept)
        scratch = [spare.pop() for _ in range(SCRATCH)]
        room, screens, seeds = self._laid(gates.room), self._screens(), list(map(self._laid, self._seeds))
        # Twice as long as need be, so that a tick before the first is empty too.
        history = {wire: [nothing] * (2 * wiring.last + 2) for wire in wiring.taps}
        for tick, (turns, (low, high)) in enumerate(zip(wiring.schedule, self._windows(), strict=True)):
            cuts = {stride: slice(low - offset, high - offset) for stride, offset in offsets}
            window = cuts[None]
            registers = registers_of(
                room[window], *([one[window] for one in each] for each in (scratch, screens, seeds))
            )
            registers += [nothing[window]] * others
            for wire, done in turns:
                out, reads, calls = recipes[wire]
                history[wire][tick] = array = spare.pop()
                registers[out] = array[window]
                for register, source, delay, stride in reads:
                    registers[register] = history[source][tick - delay][cuts[stride]]
                for call, one, other, into in calls:
                    call(registers[one], registers[other], registers[into])
                for source, when in done:
                    spare.append(history[source][when])
        box = slice(self._margin, self._margin + self._size)
        return ((0, history[wire][wiring.last][box]) for wire in wiring.wire_of)

    def _screens(self) -> list[Octets]:
        """What may pass each, as it lies before the bits are shifted within their bytes."""
        shifts = {gate.screen: gate.delta % 8 for gate in self._gates.values()}
        return [~self._laid(screen, -shifts[number]) for number, screen in enumerate(self._gates.screens)]

    def _arrays(self, count: int) -> list[Octets]:
        block = np.zeros(count * self._length + _LINE, np.uint8)
        return list(block[-block.ctypes.data % _LINE :][: count * self._length].reshape(count, -1))

    def _laid(self, bits: int, shift: int = 0) -> Octets:
        return np.frombuffer((bits << 8 * self._margin + shift).to_bytes(self._length, "little"), np.uint8)

    def _windows(self) -> Iterator[tuple[int, int]]:
        """The bytes that may be in use at each tick, and a line before. They only grow, so nothing stale is left."""
        deltas: dict[int, list[int]] = defaultdict(list)
        for taps in self._wiring.taps.values():
            for _, delay, stride in taps:
                if stride:
                    deltas[delay].append(self._gates[stride].delta)
        spreads = [(delay, min(each), max(each)) for delay, each in deltas.items()]
        lows = [min((bits & -bits).bit_length() - 1 for bits in self._seeds)]
        highs = [max(bits.bit_length() for bits in self._seeds)]
        for tick in range(1, self._wiring.last + 1):
            lows.append(min([lows[-1], *(lows[-delay] + least for delay, least, _ in spreads if delay <= tick)]))
            highs.append(max([highs[-1], *(highs[-delay] + most for delay, _, most in spreads if delay <= tick)]))
        for low, high in zip(lows, highs, strict=True):
            first, last = max(low // 8, 0) // _LINE, min(high // 8, self._size - 1) // _LINE
            yield self._margin + (first - 1) * _LINE, self._margin + (last + 1) * _LINE
