"""The endings of this move from which a chaser can come alongside soonest, looked up in its group's countdown."""

from collections import defaultdict
from dataclasses import dataclass

from rules.search.aiming.scent import Scent
from rules.search.sweeping.bitboards import Places, common, joined, whole
from rules.search.sweeping.bounds import farthest
from rules.search.sweeping.countdown import Carried, fewest_moves
from rules.search.sweeping.helms import Carry, Node
from rules.search.sweeping.moves import MoveSearch
from rules.search.sweeping.onward import end_of
from rules.search.sweeping.outset import Outset
from rules.search.sweeping.sharing import SharedArena
from rules.steps import Word

_CELLS = 20  # in a move: one that is longer has too many helms to be worth trying
_ROUNDS = 24


@dataclass(frozen=True)
class Lead:
    """From the `endings`, and from no others within the scent's levels, so many more `rounds` are enough."""

    scent: Scent
    move: MoveSearch
    rounds: int
    endings: Carried

    @property
    def is_flat_out(self) -> bool:
        """Whether it closes in at its top speed, on its quarry's level, and has farther to go."""
        scent = self.scent
        gained = scent.length - scent.steps_left(joined(self.endings.values()))
        return bool(self.rounds) and len(scent.arena.frame.box.zs) == 1 and gained == farthest(scent.outset.starts)

    def passes(self, second: Outset) -> bool:
        """Whether that second move follows one of its endings."""
        frame, helms = self.move.arena.frame, self.move.helms
        if second.cube[2] not in frame.box.zs:
            return False
        here, footing = whole(frame.only(*second.cube)), second.ground.footing(second.position)
        launches = {helms.launch(start)[1:] for start in second.starts}
        return any(
            bits & here and launches == {launch[1:] for launch in helms.next_round(carry, footing)}
            for carry, bits in self.endings.items()
        )

    def words(self) -> tuple[Word, ...] | None:
        """To the one farthest along the scent, and then the nearest. None if allies leave it no move after that."""
        move, (_, best) = self.move, self.scent.farthest_along(joined(self.endings.values()))

        def target(node: Node, places: Places) -> Places:
            offset, bits = move.arena.safe(node, common(places, (0, best)))
            return offset, bits and bits & self.endings.get(node.carry, 0) >> offset

        path = move.plainest(target, best)
        node, place = end_of(move, path)
        if not move.following({node: place}).survey(move.arena.safe).hits:
            return None
        return self.scent.outset.spell([(path.origin.launch.words, path.edges)])[0]


def lead_of(scent: Scent) -> Lead | None:
    """None where a countdown would take too much work or would not be shared, or where allies hold up the way."""
    arena, across = scent.arena, farthest(scent.outset.starts)
    utmost = max(across, scent.outset.starts[0].mover.utmost().across)
    if not isinstance(arena, SharedArena) or scent.miss or across > _CELLS or scent.length > _ROUNDS * utmost:
        return None
    move = MoveSearch.within(arena, scent.outset, lasting=True)
    endings: dict[Carry, int] = defaultdict(int)
    for node, places in move.survey(None).reached.items():
        if bits := whole(arena.safe(node, places)):
            endings[node.carry] |= bits
    goal = scent.wanted & arena.vacant[0]
    if not (soonest := fewest_moves(endings, goal, arena.steps) if goal else None):
        return None
    rounds, best = soonest
    return None if rounds and scent.is_crowded(joined(best.values()), across) else Lead(scent, move, rounds, best)
