"""Getting on and off an ally."""

from collections.abc import Iterator
from functools import partial

from rules.field import Piece
from rules.geometry.cells import read_cell
from rules.grid.flight import riders
from rules.grid.flight.track import Stop, Track
from rules.grid.notation.dialect import GridVerb
from rules.grid.words.places import at_a_marker
from rules.ground.passages import Blocked, Position
from rules.steps import Refused, Word
from rules.system import WordHelp


def _board(track: Track, word: Word) -> Track | Stop:
    mount = riders.mount_to_board(track.ground, track.position, track.bodies, word.detail)
    return Stop(mount.why) if isinstance(mount, Refused) else boarded(track, word, mount)


def boarded(track: Track, word: Word, mount: Piece) -> Track | Stop:
    """Once the mount is known to be in reach."""
    if why := track.stuck or track.plight.helpless:
        return Stop(why)
    if track.ending().kind == "short":
        return Stop(track.pilot.shortfall(track.helm))
    position = Position(mount.pose.cell, mount.pose.altitude)
    return track.then(word, position=position, riding=mount.id, over="board must be the last step")


def _boardings(track: Track) -> Iterator[Word]:
    for piece, space in track.bodies:
        if track.ground.lattice.distance(piece.pose.cell, track.position.cell) <= max(space, track.ground.space):
            yield Word("board", 0, piece.name)


BOARD = GridVerb(
    name="board",
    help=(WordHelp("board Thorn, leave C4", "Last step: ride an adjacent ally. First step: get off"),),
    takes="unit",
    typed="board|mount",
    needs="an ally's name",
    rule=_board,
    changes="state",
    gentle=True,
    told="boards {detail}",
    failed="fails to board {detail}",
    keys=_boardings,
)


def _leave(track: Track, word: Word) -> Track | Stop:
    if not track.riding:
        return Stop("it is not riding anything")
    if track.stuck:
        return Stop(track.stuck)
    cell = read_cell(track.ground.board, word.detail)
    position = riders.way_off(track.ground, track.pilot.passage, track.mount(), cell)
    if isinstance(position, Refused | Blocked):
        return Stop(position.why, position if isinstance(position, Blocked) else None)
    over = "it has been carried since its last turn, so getting off is its whole move"
    carried = track.piece.carried and not track.forced
    return track.then(word, position=position, passed=(position,), riding=None, rank=track.rank, over=over * carried)


_LEAVE = "leave|dismount"
LEAVE = GridVerb(
    name="leave",
    takes="cell",
    typed=_LEAVE,
    read=partial(at_a_marker, "leave", _LEAVE),
    rule=_leave,
    mounted=True,
    gentle=True,
    told="gets off at {detail}",
)
