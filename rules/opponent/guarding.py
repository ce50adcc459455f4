"""Keeping to a post, and standing in the way of the enemy's goals."""

import numpy as np

from rules.field import Marker, Piece
from rules.foresight import Closeness, Numbers
from rules.opponent.appraisal import DECISIVE, ROUND, Appraisal
from rules.opponent.errands import errand_of
from rules.opponent.situation import Situation

_LEASH = 2  # steps
_STRAYING = 300  # for each step beyond it
_RUNNERS = 4  # the nearest


def keep_to(appraisal: Appraisal, post: Numbers, name: str, *named: Piece) -> None:
    """Within a few steps of it, on the side of the nearest enemy. One that cannot stop circles there."""
    situation, piece, future = appraisal.situation, appraisal.piece, appraisal.future
    if not len(post):
        return
    steps = appraisal.steps(post)
    leash = _LEASH if situation.system.body(situation.field, piece) else 0
    appraisal.add(-_STRAYING, np.clip(steps - max(leash, steps.min()), 0, 20))
    appraisal.claim(2, appraisal.approach(post), f"makes for {name}", *named)
    appraisal.claim(1, appraisal.everywhere, f"circles back to {name}", *named, still=f"waits for a way to {name}")
    appraisal.claim(3, steps <= leash, f"guards {name}", *named)
    for enemy in situation.nearest(piece, situation.enemies)[:1]:
        appraisal.points -= appraisal.distances(appraisal.foresight.place(enemy)) // 4
    if not (future.rests & (steps <= leash)).any():
        places = future.places(1)
        steps = appraisal.foresight.steps(piece, places, post)
        appraisal.add(2 * _STRAYING, future.leading([places[steps <= steps.min(initial=ROUND) + leash]]).endings)


def contested(situation: Situation, piece: Piece) -> Marker | None:
    """The marker that an enemy is bound for, if this is the piece to mind it: the nearest of its side."""
    for enemy in situation.nearest(piece, situation.enemies)[:_RUNNERS]:
        if errand := errand_of(situation, enemy):
            marker = errand.marker_near(situation, enemy)
            post = situation.foresight.at(piece, marker)
            steps = {
                each.id: situation.foresight.steps(piece, situation.here(each), post)[0]
                for each in situation.view.field.pieces
                if each.side == piece.side and not each.riding and situation.can_act(each)
            }
            return marker if piece.id == min(steps, key=steps.__getitem__, default=None) else None
    return None


def bar_the_way(appraisal: Appraisal) -> None:
    """Spoil an enemy's hold by being there, and take up the room where it would arrive, if they can take it all."""
    situation, piece, foresight = appraisal.situation, appraisal.piece, appraisal.foresight
    if not situation.goals_of("reach", "hold", ours=False):
        return
    for enemy in situation.nearest(piece, situation.enemies)[:_RUNNERS]:
        if not (errand := errand_of(situation, enemy)):
            continue
        name = errand.marker_near(situation, enemy).name
        if errand.kind == "hold":
            posts = np.concatenate([foresight.at(piece, marker) for marker in errand.markers])
            moved = (each for each in situation.allies(piece) if not situation.still_to_move(each))
            if not any(foresight.place(each) in posts for each in moved):
                last = errand.goal.held + 1 >= errand.goal.rounds
                appraisal.add(DECISIVE if last else ROUND // 2, appraisal.at(posts))
                appraisal.claim(7, appraisal.at(posts), f"contests {name}")
        elif errand.kind == "reach" and situation.system.body(situation.field, piece):
            _fill(appraisal, enemy, np.intersect1d(situation.reach(enemy), errand.places), name)


def _fill(appraisal: Appraisal, enemy: Piece, gaps: Numbers, name: str) -> None:
    situation, around, on = appraisal.situation, appraisal.foresight.around, Closeness(0, 0)
    for ally in situation.allies(appraisal.piece) if len(gaps) else ():
        if ally.id not in situation.undecided:
            gaps = np.setdiff1d(gaps, around(enemy, ally, situation.here(ally), on))
    if not 0 < len(gaps) <= 4 * len(situation.undecided):
        return
    filled = sum(appraisal.at(around(appraisal.piece, enemy, gaps[[at]], on)) for at in range(len(gaps)))
    if len(gaps) < np.max(filled) + len(situation.undecided):
        appraisal.add(DECISIVE // 2 // len(gaps), np.asarray(filled))
        appraisal.claim(7, np.asarray(filled) > 0, f"bars {enemy.name}'s way to {name}", enemy)


def search(appraisal: Appraisal) -> None:
    """With no enemy known, go to where one was last seen, or else stay about where it is."""
    situation, piece, foresight = appraisal.situation, appraisal.piece, appraisal.foresight
    view = situation.view
    marks = [each for each in (view.fog.marks if view.fog else view.lost) if each.side != piece.side]
    if lost := situation.nearest(piece, [each for each in marks if foresight.place(each) != -1])[:1]:
        appraisal.hurry()
        nearer = appraisal.approach(foresight.around(piece, lost[0], situation.here(lost[0]), Closeness(0, 0)))
        appraisal.claim(2, nearer, "searches where it last saw an enemy")
    elif not appraisal.future.rests.all():
        appraisal.add(ROUND // 100, appraisal.future.rests)
