"""Between poses, which are stored, and helms, which are not.

A pose's carry holds what its system remembers between moves. While a turn that ends by hand goes on, it also holds
the move so far, under `move`.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rules.conditions import Hindrance
from rules.field import Pose
from rules.grid.flight.track import Track, Turning
from rules.ground.passages import Position
from rules.steps import Word

MOVE = "move"
_ENDED = "its move is over for this turn"


def pose_after(track: Track, helm: Any, position: Position, *, finish: bool, over: bool = False) -> Pose:
    """Keys of the old carry that the pilot does not write, such as a dogfight's margin, are kept."""
    pilot = track.pilot
    carry = {**without_move(track.piece.pose).carry, **pilot.carry(pilot.next_round(helm))}
    if not finish:
        carry[MOVE] = {"helm": helm._asdict(), "rank": track.rank, "over": over or bool(track.over)}
        carry[MOVE]["doubled"] = track.doubled
        kept = {"pace": track.hindrance.pace, "overspent": track.overspent}
        carry[MOVE] |= {name: value for name, value in kept.items() if value}
        if track.turning and not track.forced:
            carry[MOVE]["turning"] = {"helm": track.turning.helm._asdict(), "word": list(track.turning.word)}
    return Pose(position.cell, position.altitude, pilot.facing(helm), carry)


def resumed(track: Track) -> Track:
    """A fresh track, taken up from where its piece's move was left."""
    move = track.piece.pose.carry.get(MOVE)
    if move is None:
        return track
    turning = move.get("turning")
    going = replace(
        track,
        overspent=move.get("overspent", 0),
        helm=restored(track.helm, move["helm"]),
        rank=move["rank"],
        doubled=bool(move.get("doubled", move["helm"].get("left", 0) > track.helm.left)),
        over=_ENDED * move["over"],
        turning=Turning(restored(track.helm, turning["helm"]), Word(*turning["word"])) if turning else None,
    )
    pace = move.get("pace", {})
    return going if pace == track.hindrance.pace else _repaced(going, Hindrance(**pace))


def _repaced(track: Track, was: Hindrance) -> Track:
    """Its conditions have changed since the move was left."""

    def repaced(helm: Any) -> tuple[Any, int]:
        if (new := track.pilot.repaced(helm, was, track.doubled)) == helm:
            return helm, track.overspent
        left = new.left - track.overspent
        return new._replace(left=max(left, 0)), max(-left, 0)

    helm, overspent = repaced(track.helm)
    turning = track.turning and track.turning._replace(helm=repaced(track.turning.helm)[0])
    return replace(track, helm=helm, overspent=overspent, turning=turning)


def refitted(track: Track, was: Any) -> Track:
    """A move under way, after the piece's stats changed. `was` is the helm that its old stats would start one with.

    What the move has spent stays spent. `track` is a fresh one for the new stats, on a piece that holds the move.
    """
    changed = {name: new for name, old, new in zip(was._fields, was, track.helm, strict=True) if new != old}
    going = resumed(track)
    gained = (track.helm.left - was.left) * (2 if going.doubled else 1)

    def refit(helm: Any) -> Any:
        return helm._replace(**changed | {"left": max(helm.left + gained, 0)})

    turning = going.turning and going.turning._replace(helm=refit(going.turning.helm))
    return replace(going, helm=refit(going.helm), turning=turning)


def restored(fresh: Any, stored: Mapping[str, int]) -> Any:
    return fresh._replace(**{name: stored[name] for name in fresh._fields if name in stored})


def without_move(pose: Pose) -> Pose:
    if MOVE not in pose.carry:
        return pose
    return replace(pose, carry={key: value for key, value in pose.carry.items() if key != MOVE})
