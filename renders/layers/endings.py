"""The name of the cell where a plan or a round of a route ends, which its pale token hides."""

from collections.abc import Iterator, Sequence

from renders.drawing.layout import Layout
from renders.drawing.palette import INK, WHITE, line_colour
from renders.drawing.pen import pill
from renders.drawing.room import Label, beside
from renders.layers.placing import Placed

_MOST = 8  # a group's plan with more has the rulers, and its words


def ending_labels(layout: Layout, placed: Sequence[Placed]) -> Iterator[Label]:
    """One for each cell, however many end there. The legend has those of a game's choices."""
    ghosts = {it.token.at: it for it in placed if it.token.ghost and it.token.at and not it.token.choice}
    numbered = all(each.token.label[:1].isdigit() for each in ghosts.values())
    for at, each in ghosts.items() if numbered or len(ghosts) <= _MOST else ():
        image = pill(at, layout.legible, INK, WHITE, line_colour(each.token.livery.colour))
        yield Label(image, list(beside(each.centre, each.size, image.size)), each.centre)
