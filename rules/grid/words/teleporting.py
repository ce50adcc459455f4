"""Going straight to a cell in sight, for nothing. No search uses it."""

from dataclasses import replace
from functools import partial

from rules.field import Cell, Piece
from rules.geometry.cells import cell_name, read_cell
from rules.grid.flight.outcome import meeting
from rules.grid.flight.telling import Phrase
from rules.grid.flight.track import Stop, Track
from rules.grid.notation.dialect import GridVerb
from rules.grid.words.places import at_a_marker
from rules.ground.passages import Blocked, Position
from rules.steps import Word
from rules.system import WordHelp


def _teleport(track: Track, word: Word) -> Track | Stop:
    """It changes nothing but the place, so first words may still follow."""
    if track.pilot.adrift and not (track.forced or track.hindrance.held):
        return Stop(track.hindrance.why_stuck)
    position = _landing(track, read_cell(track.ground.board, word.detail))
    if position == track.position:
        return Stop(f"it is at {word.detail} already")
    if not track.forced and not _in_sight(track, position):
        why = f"it cannot see {word.detail} from {cell_name(track.position.cell)}"
        return Stop(why, Blocked("wall", f"something that hides {word.detail}", why))
    if blocked := track.ground.unfit(position, track.pilot.passage):
        return Stop(blocked.why, blocked)
    for piece in track.ground.overlapping(position):
        return Stop(f"{word.detail} is not free: {piece.name} is there", meeting(piece))
    carried = bool(track.riding and track.piece.carried and not track.forced)
    over = "it has been carried since its last turn, so getting off is its whole move" * carried
    return track.then(word, position=position, passed=(position,), riding=None, rank=track.rank, over=over)


def _landing(track: Track, cell: Cell) -> Position:
    """One that was on the ground arrives on the ground. Any other keeps its altitude, or lands on what is higher."""
    ground, way, altitude = track.ground, track.pilot.passage.way, track.position.altitude
    floor = ground.floor(cell)
    if floor > ground.board.ceiling or ground.in_water(track.pilot.passage):
        return Position(cell, altitude)
    return Position(cell, floor if way in ("walk", "float") or track.footing.grounded else max(altitude, floor))


def _in_sight(track: Track, position: Position) -> bool:
    vision = track.gunnery.sure_vision(track.ground.opened)
    return vision.sees(_at(track, track.position), _at(track, position))


def _at(track: Track, position: Position) -> Piece:
    return replace(track.piece, pose=replace(track.piece.pose, cell=position.cell, altitude=position.altitude))


def _tell(phrase: Phrase) -> str:
    start, end = (_at(track, track.position) for track in (phrase.start, phrase.end))
    return f"teleports {phrase.end.gunnery.distance_words(start, end)} to {phrase.at}"


TELEPORT = GridVerb(
    name="teleport",
    help=(WordHelp("teleport H5", "Straight to a free cell in sight, for nothing"),),
    takes="cell",
    read=partial(at_a_marker, "teleport", "teleport"),
    rule=_teleport,
    mounted=True,
    gentle=True,
    told=_tell,
)
