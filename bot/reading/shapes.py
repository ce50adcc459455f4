"""The shape of an area, as people type it: `20 ft burst`, `cone 15'`, `a 20-foot-radius sphere`, `blast 3`."""

import re
from typing import Any

from rules import limits
from rules.field import Grid
from rules.instruments import Template
from rules.names import fold, quoted
from rules.refusal import Code, Refusal
from rules.system import System

_KINDS: dict[str, Any] = {
    **dict.fromkeys(("burst", "sphere", "circle"), "burst"),
    **dict.fromkeys(("aura", "emanation"), "aura"),
    **dict.fromkeys(("cube", "blast"), "cube"),
    **dict.fromkeys(("line",), "line"),
    **dict.fromkeys(("cone",), "cone"),
    **dict.fromkeys(("cells", "cell", "zone"), "cells"),
}
_FAILING_THOSE: dict[str, Any] = {"radius": "burst", "square": "cube"}  # beside another shape, part of its length
_FEET = ("ft", "foot", "feet", "'")
_CELLS = ("sq", "square", "squares", "hex", "hexes", "cubes", "cell", "cells")
_FILLER = ("a", "an", "of", "area", "close", "long")
_WORD = re.compile(r"[0-9]+(?:[.,][0-9]+)*|[a-z]+|(?<![a-z])-(?=[0-9])|[^\s\-.,:;=()\"]")
_SIDES = re.compile(r"(?<![0-9])([0-9]+)( ?(?:ft|'))? ?(?:x|×|by) ?\1(?![0-9])")


def read_template(text: str, system: System, grid: Grid) -> Template:
    """A bare length is in the system's own unit. In zones a length changes nothing."""
    typed, square = _SIDES.subn(r"\1\2", re.sub(r"^'(.*)'$", r"\1", fold(text)))
    words = [word for word in _WORD.findall(typed) if word not in _FILLER]
    numbers = [word for word in words if re.match("[0-9]", word)]
    kinds = {_KINDS[word] for word in words if word in _KINDS and not (numbers and word in _CELLS)}
    kinds = kinds or {kind for word, kind in _FAILING_THOSE.items() if word in words} or {"cube"} & {"cube" * square}
    strange = set(words) - {*numbers, *_KINDS, *_FAILING_THOSE, *_FEET, *_CELLS}
    if strange or len(kinds) != 1 or len(numbers) > 1 or (square and kinds != {"cube"}):
        raise _refusal("unreadable", f"I cannot read {quoted(text)} as a shape.", system, grid)
    kind: Any = "aura" if kinds == {"burst"} and "close" in typed else kinds.pop()
    if "zones" in system.map_holds or (kind == "cells" and not numbers):
        return Template(kind)
    if kind == "cells" or not numbers:
        cause = "cells takes no length: list them in at." if numbers else f"How big is the {kind}?"
        raise _refusal("unreadable", cause, system, grid, kind)
    if _KINDS.keys().isdisjoint(words) and kind == "cube" and "square" in words:
        words.remove("square")  # it is the shape, and not the unit
    return Template(kind, _cells(numbers[0], set(words), kind, system, grid))


def _cells(number: str, words: set[str], kind: str, system: System, grid: Grid) -> int:
    in_feet = not words.isdisjoint(_FEET) or (system.range_step > 1 and words.isdisjoint(_CELLS))
    step = system.cell_feet if in_feet else 1
    most = limits.BOARD_SIDE if kind == "line" else limits.AREA_SIZE
    if step is None:
        raise _refusal("unreadable", f"The {system.name} rules count in cells, not in feet.", system, grid, kind)
    if not (words.isdisjoint(_FEET) or words.isdisjoint(_CELLS)):
        raise _refusal("ambiguous", "Is that in feet or in cells?", system, grid, kind)
    digits = re.sub(r",(?=[0-9]{3}\b)", "", number)
    if digits.isdigit() and (len(digits) > 9 or int(digits) > most * step):
        longest = f"{most * step:,} ft" if in_feet else f"{most} cells"
        raise _refusal("limit", f"The largest {kind} is {longest}.", system, grid, kind)
    if not digits.isdigit() or int(digits) % step or not int(digits):
        cause = f"Lengths go up in steps of {step} ft here." if in_feet else "A length is a whole number, from 1."
        raise _refusal("unreadable", cause, system, grid, kind)
    return int(digits) // step


def template_words(template: Template, system: System) -> str:
    """In a form that reads back the same."""
    kind, size = template
    if not size:
        return "zone" if "zones" in system.map_holds and kind != "aura" else kind
    return f"{size * system.range_step} ft {kind}" if system.range_step > 1 else f"{kind} {size}"


def usual_templates(system: System, grid: Grid) -> list[Template]:
    """One of each kind that this board can have."""
    if "zones" in system.map_holds:
        return [Template("cells"), Template("aura")]
    usual = (Template("burst", 2), Template("cone", 3), Template("line", 6), Template("cube", 3), Template("aura", 2))
    return [*(each for each in usual if (each.kind, grid) != ("cube", "hex")), Template("cells")]


def _refusal(code: Code, cause: str, system: System, grid: Grid, kind: str = "") -> Refusal:
    usual = usual_templates(system, grid)
    if alike := [each for each in usual if each.kind == kind]:
        return Refusal(code, f"{cause} For example, shape:{template_words(alike[0], system)}.")
    first, *others = (template_words(each, system) for each in usual)
    return Refusal(code, f"{cause} For example, shape:{first}. Others are like {', '.join(others)}.")
