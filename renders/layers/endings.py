"""The name of the place where a plan, a round of a route or an offered move ends, which its pale token hides."""

from collections.abc import Iterator, Sequence

from renders.drawing import fonts
from renders.drawing.layout import Layout
from renders.drawing.palette import INK, WHITE, line_colour
from renders.drawing.pen import pill
from renders.drawing.room import Label, beside
from renders.layers.placing import Placed

_LONGEST = 28  # letters, of a place in zones
_MOST = 8  # a group's plan with more has the rulers, and its words


def ending_labels(layout: Layout, placed: Sequence[Placed]) -> Iterator[Label]:
    """One for each place, however many end there."""
    ghosts = {each.token.at: each for each in placed if each.token.ghost and each.token.at}
    numbered = all(each.token.label[:1].isdigit() for each in ghosts.values())
    for at, each in ghosts.items() if numbered or len(ghosts) <= _MOST else ():
        image = pill(fonts.brief(at, _LONGEST), layout.legible, INK, WHITE, line_colour(each.token.livery.colour))
        yield Label(image, list(beside(each.centre, each.size, image.size)), each.centre)
