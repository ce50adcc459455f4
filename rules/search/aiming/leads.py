"""The endings of this move from which a chaser can come alongside soonest, looked up in its group's countdown."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from rules.search.aiming.scent import Scent
from rules.search.sweeping.bitboards import Places, Stencil, common, joined, whole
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
_ANYWHERE = -1


@dataclass(frozen=True)
class Lead:
    """From the `endings`, and from no others within the scent's levels, so many more `rounds` are enough.

    They are some of those that the move has `reached`, which are safe unless an ally is there.
    """

    scent: Scent
    move: MoveSearch
    reached: Carried
    rounds: int
    endings: Carried

    @property
    def is_flat_out(self) -> bool:
        """Whether it closes in at its top speed, on its quarry's level, and has farther to go."""
        scent = self.scent
        gained = scent.length - scent.steps_left(joined(self.endings.values()))
        return bool(self.rounds) and len(scent.arena.frame.box.zs) == 1 and gained == farthest(scent.outset.starts)

    @cached_property
    def is_crowded(self) -> bool:
        """Whether allies leave so little room to stop on the way that moves as long as this one need a round more."""
        return self._lacks_room(farthest(self.scent.outset.starts))

    @property
    def is_jammed(self) -> bool:
        """Whether even its longest moves would."""
        return self.is_crowded and self._lacks_room(_utmost(self.scent.outset))

    def _lacks_room(self, across: int) -> bool:
        return bool(self.rounds) and self.scent.is_crowded(joined(self.endings.values()), across)

    def if_alone(self) -> "Lead | None":
        """Its lead if it could end this move where allies are."""
        return _lead(self.scent, self.move, self.reached, _ANYWHERE)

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
        there = Stencil(best)

        def target(node: Node, places: Places) -> Places:
            if not (places := there.of(places))[1]:
                return places
            return common(move.arena.safe(node, places), (0, self.endings.get(node.carry, 0)))

        path = move.plainest(target, best)
        node, place = end_of(move, path)
        if not move.following({node: place}).survey(move.arena.safe).hits:
            return None
        return self.scent.outset.spell([(path.origin.launch.words, path.edges)])[0]


def lead_of(scent: Scent) -> Lead | None:
    """None where a countdown would take too much work or would not be shared."""
    arena, outset = scent.arena, scent.outset
    too_long = farthest(outset.starts) > _CELLS or scent.length > _ROUNDS * _utmost(outset)
    if not isinstance(arena, SharedArena) or scent.miss or too_long:
        return None
    move = MoveSearch.within(arena, outset, lasting=True)
    reached: dict[Carry, int] = defaultdict(int)
    for node, places in move.survey(None).reached.items():
        if bits := whole(arena.steps.arena.safe(node, places)):
            reached[node.carry] |= bits
    return _lead(scent, move, reached, arena.vacant[0])


def _lead(scent: Scent, move: MoveSearch, reached: Carried, room: int) -> Lead | None:
    """`room` is where this move may end."""
    endings = {carry: some for carry, bits in reached.items() if (some := bits & room)}
    goal = scent.wanted & scent.arena.vacant[0]
    soonest = fewest_moves(endings, goal, move.open_steps) if goal else None
    return Lead(scent, move, reached, *soonest) if soonest else None


def _utmost(outset: Outset) -> int:
    """No move, now or later, goes more cells than this."""
    return max(farthest(outset.starts), outset.starts[0].mover.utmost().across)
