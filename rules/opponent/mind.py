"""Deciding a group's moves: who goes first, what each is for, and the best ending that leaves it a way on."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from rules.battle.state import Difficulty
from rules.battle.view import View
from rules.field import Marker, Piece
from rules.foresight import Future, Spent
from rules.names import fold
from rules.opponent import escorting, fighting, guarding, hunting, running, steering
from rules.opponent.appraisal import DECISIVE, Appraisal
from rules.opponent.catches import catchers_of
from rules.opponent.errands import Errand, errand_of
from rules.opponent.forecasts import Forecaster
from rules.opponent.orders import AUTO, Decision, Stance
from rules.opponent.situation import WITS, Situation
from rules.refusal import Refusal

Motive = Callable[[], None]

_TRIES = 8
_TO_LAST = 1_500_000  # steps of work for the group, to see that each has a way on, whatever else it has spent
_NO_DEAD_END = 100 * DECISIVE


def decide(
    view: View, units: Sequence[str], stance: Stance = AUTO, difficulty: Difficulty = "normal"
) -> list[Decision]:
    """A move for each of these units of one side, by id, in the order to fly them. `view` is the `side_view`."""
    if view.viewer.is_gm:
        raise ValueError("A GM's view knows more than a side does.")
    if not units:
        return []
    mind, decisions = Mind(view, units, stance, difficulty), []
    work = mind.situation.work
    left = work.left
    for number, id in enumerate(mind.in_order()):
        work.left = share = 2 * left // (len(units) - number + 1)  # the first work out much that the rest use
        decisions.append(mind.decide(mind.situation.piece(id)))
        left -= share - work.left
    return decisions


class Mind:
    def __init__(self, view: View, units: Sequence[str], stance: Stance, difficulty: Difficulty) -> None:
        side = view.unit(units[0]).side
        known = (unit for unit in view.units if unit.side == side or not unit.hidden)
        self.situation = Situation(replace(view, units=tuple(known)), units, WITS[difficulty])
        self._forecaster = Forecaster(self.situation)
        self._post = None if stance.guard is None else self._marker(stance.guard)
        self._ward, self._reserve = stance.escort, _TO_LAST // max(len(units), 10)
        if self._ward and not any(piece.id == self._ward for piece in self.situation.field.pieces):
            raise Refusal("not_found", "The unit to escort is not on the map.")

    def _marker(self, text: str) -> Marker:
        names = fold(text), fold(text).removeprefix("marker ")
        if marker := next((each for each in self.situation.field.markers if fold(each.name) in names), None):
            return marker
        laid = self.situation.surveyor.lay(Marker("", "The post"), text)
        return replace(laid, name=self.situation.surveyor.place_words(laid))

    def in_order(self) -> list[str]:
        """Riders before their mounts, runners before their escorts, and the front rank before those behind it."""
        situation = self.situation

        def place_in_line(piece: Piece) -> tuple[bool, bool, bool, int]:
            errand = errand_of(situation, piece)
            leads = piece.id == self._ward or (errand is not None and not self._has_stance(piece))
            ahead = errand.places if errand else situation.places(situation.enemies)
            gap = situation.foresight.distances(ahead, situation.foresight.place(piece)).min(initial=DECISIVE)
            return not piece.riding, not leads, fighting.shoots(situation, piece), int(gap)

        group = [piece for piece in situation.field.pieces if piece.id in situation.undecided]
        return [piece.id for piece in sorted(group, key=place_in_line)]

    def _has_stance(self, piece: Piece) -> bool:
        return self._post is not None or self._ward not in (None, piece.id)

    def _errand_of(self, piece: Piece) -> Errand | None:
        """A stance takes the place of an errand."""
        return None if self._has_stance(piece) else errand_of(self.situation, piece)

    @property
    def _post_now(self) -> Marker | None:
        """One of the group may have picked it up."""
        return self._post and (self.situation.marker(self._post.id) or self._post)

    def _other_carrier(self, marker: Marker, piece: Piece) -> Piece | None:
        return next((each for each in self.situation.field.pieces if each.id == marker.carrier != piece.id), None)

    def decide(self, piece: Piece) -> Decision:
        situation, onward = self.situation, None
        decision = None
        if future := situation.choices(piece):
            decision = self.way_out(piece, future)
            if decision is None:
                decision, onward = self.choose(self.appraise(piece, future))
        else:
            with suppress(Refusal):
                decision = self._steered(piece)
        decision = decision or self.hold(piece)
        situation.settle(decision.course, onward)
        return decision

    def appraise(self, piece: Piece, future: Future) -> Appraisal:
        appraisal = Appraisal(self.situation, piece, future)
        for motive in self._motives(appraisal):
            with suppress(Spent):
                motive()
        return appraisal

    def way_out(self, piece: Piece, future: Future) -> Decision | None:
        situation = self.situation
        errand = self._errand_of(piece)
        for marker in errand.markers if errand and errand.kind == "exit" else ():
            order = future.way_out(situation.foresight.at(piece, marker, leaving=True))
            if order and (course := situation.judged(piece, order)):
                return Decision(course, f"leaves by {marker.name}")
        return None

    def _motives(self, appraisal: Appraisal) -> Iterator[Motive]:
        """Those that matter most come first, since the work may run out."""
        situation, piece = self.situation, appraisal.piece
        errand = self._errand_of(piece)
        hunts = hunting.hunts_of(situation, piece)
        yield partial(fighting.leave_hazards, appraisal)
        yield partial(running.leave_lying, appraisal, errand)
        yield from (partial(hunting.pounce, appraisal, *hunt) for hunt in hunts)
        yield partial(guarding.bar_the_way, appraisal)
        if errand:
            yield partial(running.head_for, appraisal, errand)
        yield partial(running.dodge, appraisal)
        if errand:
            yield partial(running.run, appraisal, errand)
        elif post := self._post_now:
            yield from self._guarding(appraisal, post)
        elif hunts and not self._has_stance(piece):
            yield partial(hunting.hunt, appraisal, self._forecaster, hunts)
        elif ward := self._ward_of(piece):
            yield from self._escorting(appraisal, ward)
        elif running.hunts_for(situation, piece):
            yield partial(running.keep_away, appraisal)
        elif marker := guarding.contested(situation, piece):
            yield from self._guarding(appraisal, marker)
        elif any(not each.riding for each in situation.enemies):
            yield partial(fighting.close_in, appraisal, self._forecaster)
            yield partial(fighting.attack, appraisal)
        else:
            yield partial(guarding.search, appraisal)
        yield partial(running.slip_away, appraisal)

    def _steered(self, piece: Piece) -> Decision | None:
        """By the chief of those motives alone."""
        situation = self.situation
        if errand := self._errand_of(piece):
            return steering.make_for(situation, piece, errand.marker_near(situation, piece), errand.kind)
        if post := self._post_now:
            if carrier := self._other_carrier(post, piece):
                return steering.follow(situation, piece, carrier)
            return steering.make_for(situation, piece, post, "hold")
        hunts = () if self._has_stance(piece) else hunting.hunts_of(situation, piece)
        if other := hunts[0][1] if hunts else self._ward_of(piece):
            return steering.follow(situation, piece, other)
        for goal in running.hunts_for(situation, piece):
            if catchers := catchers_of(situation, goal, piece):
                return steering.flee(situation, piece, catchers[0])
        targets = fighting.targets_of(situation, piece)
        return steering.follow(situation, piece, targets[0]) if targets else None

    def _ward_of(self, piece: Piece) -> Piece | None:
        """The one that it is told to escort, or else the nearest that has an errand."""
        situation = self.situation
        if self._has_stance(piece):
            return next((each for each in situation.field.pieces if each.id == self._ward), None)
        allies = situation.nearest(piece, situation.allies(piece)) if situation.goals_of("reach", ours=True) else ()
        return next((each for each in allies if not each.riding and errand_of(situation, each)), None)

    def _guarding(self, appraisal: Appraisal, marker: Marker) -> Iterator[Motive]:
        situation = self.situation
        if carrier := self._other_carrier(marker, appraisal.piece):
            yield from self._escorting(appraisal, carrier)
            return
        yield partial(guarding.keep_to, appraisal, situation.foresight.at(appraisal.piece, marker), marker.name)
        yield partial(fighting.attack, appraisal)

    def _escorting(self, appraisal: Appraisal, ward: Piece) -> Iterator[Motive]:
        situation, piece = self.situation, appraisal.piece
        threats = escorting.threats_to(situation, piece, ward)
        yield from (partial(escorting.shield, appraisal, goal, ward) for goal in threats)
        if threats or not appraisal.future.nimble or situation.still_to_move(ward):
            yield partial(escorting.keep_up, appraisal, self._forecaster, ward)
        if not threats:
            beside = situation.foresight.around(piece, ward, situation.here(ward), situation.next_to)
            yield partial(guarding.keep_to, appraisal, beside, ward.name, ward)
            yield partial(fighting.attack, appraisal)

    def choose(self, appraisal: Appraisal) -> tuple[Decision | None, Future | None]:
        """With its future from there. If every ending is a dead end, it takes the best of them all the same."""
        situation, future, first = self.situation, appraisal.future, int(appraisal.points.argmax())
        spare = max(self._reserve - situation.work.left, 0)
        situation.work.left += spare
        try:
            for tried in range(_TRIES):
                ending = int(appraisal.points.argmax())
                lasts, onward = self._lasts(appraisal, ending)
                if lasts and (decision := self.decision(appraisal, ending)):
                    return decision, onward
                appraisal.points[ending] -= 3 * _NO_DEAD_END
                for moves in () if lasts or tried else range(1, 1 + self._moves_to_last):
                    with suppress(Spent):
                        appraisal.add(_NO_DEAD_END, future.leading([None] * moves).endings | appraisal.ends_well)
            return self.decision(appraisal, self._least_bad(appraisal, first)), None
        finally:
            situation.work.left -= spare

    def _least_bad(self, appraisal: Appraisal, first: int) -> int:
        best = int(appraisal.points.argmax())
        return best if appraisal.points[best] > _NO_DEAD_END // 2 else first

    @property
    def _moves_to_last(self) -> int:
        return 2 + (self.situation.wits.depth > 4)

    def _lasts(self, appraisal: Appraisal, ending: int) -> tuple[bool, Future | None]:
        """Whether it has safe moves after that ending, or a way out for its goal; and its future from there."""
        situation = self.situation
        if appraisal.future.rests[ending] or appraisal.ends_well[ending]:
            return True, None
        piece = appraisal.future.piece_at(ending)
        if not (onward := situation.foresight.future(situation.field, piece, hurried=True)):
            return False, None
        with suppress(Spent):
            return bool(len(onward.places(self._moves_to_last - 1))), onward
        return True, onward

    def decision(self, appraisal: Appraisal, ending: int) -> Decision | None:
        piece, claim = appraisal.piece, appraisal.reason(ending)
        if course := self.situation.judged(piece, appraisal.future.order(ending, appraisal.target(ending))):
            words = claim.words if isinstance(claim.words, str) else claim.words(replace(piece, pose=course.end))
            stays = len({(each.point, each.altitude) for each in course.path}) < 2
            return Decision(course, (stays and claim.still) or words, tuple(each.id for each in claim.named))
        return None

    def hold(self, piece: Piece) -> Decision:
        system, field = self.situation.system, self.situation.field
        course = system.hold(field, piece)
        if not course.safe and (swerve := system.swerve(field, piece)):
            return Decision(swerve, "steers clear")
        return Decision(course, "rides on" if piece.riding else "holds" if course.safe else "has no safe move")
