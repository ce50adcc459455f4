"""A unit's attacks, as the arcs of a scene."""

from dataclasses import replace

from bot.scenes.cast import Cast
from renders.scene import Arc
from rules.battle.sight.bearing import field_at_end
from rules.board.fog.cells import unpacked
from rules.board.sight.seeing import cells_in


def arcs_of(cast: Cast) -> tuple[Arc, ...]:
    """From where a plan ends, or from where the unit that looks stands. Attacks that cover the same cells are one."""
    view, course = cast.view, cast.shot.course
    unit = cast.units.get(cast.shot.subject or "")
    if unit is None or view.game or not (cast.shot.look or course) or (course and course.exits):
        return ()
    piece = replace(unit.piece, pose=course.end) if course else unit.piece
    gunnery = view.system.gunnery(field_at_end(view.field, course) if course else view.field)
    dark = set(cells_in(unpacked(view.board.dark), view.board.width))
    covered = {attack.name: gunnery.covered(piece, attack) - dark for attack in piece.attacks}
    alike = {cells: [name for name in covered if covered[name] == cells] for cells in covered.values() if cells}
    return tuple(Arc(", ".join(names), cells) for cells, names in alike.items())
