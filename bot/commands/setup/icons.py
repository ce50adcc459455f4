"""The `icon` of /unit add and /unit edit."""

from dataclasses import replace
from typing import Annotated

from bot.referee.declaring.asking import Asking, Suggestions, annotated, without_note
from bot.referee.declaring.declare import About
from renders.drawing.icons import ICONS, LETTERS, MEANINGS, in_name, of_preset
from rules.battle.units import Unit
from rules.battle.view import View
from rules.names import fold, pick
from rules.refusal import Refusal

_INITIALS = "its initials, with no picture"


def _icons(asking: Asking) -> Suggestions:
    """Those that begin as typed come first. With nothing typed, those that the system's presets have."""
    typed = fold(asking.typed)
    presets = asking.view.system.presets if asking.view and not typed else ()
    names = [LETTERS] * LETTERS.startswith(typed) + [icon for each in presets if (icon := of_preset(each, ""))]
    names += sorted(name for name in ICONS if name.startswith(typed))
    names += [name for word, name in MEANINGS.items() if typed in word]
    return [
        annotated(name, ", ".join(ICONS[name].words) if name in ICONS else _INITIALS) for name in dict.fromkeys(names)
    ]


IconOption = Annotated[str | None, About("Its silhouette, like ship, dragon or archer. Or letters", _icons)]


def read_icon(typed: str) -> str:
    """By its name, by another word for it, or by the start of one name."""
    text = without_note(typed)
    if fold(text) in (LETTERS, "letter", "initials", "none"):
        return LETTERS
    try:
        return MEANINGS.get(fold(text)) or pick(text, [*ICONS, LETTERS], "icon")
    except Refusal as refusal:
        if refusal.code != "not_found":
            raise
        if named := in_name(text):
            return named
        advice = "Type a few letters in icon to see what there is. For a picture of your own, give image."
        raise Refusal("not_found", f"{refusal.message} {advice}") from None


def with_icon(view: View, unit: Unit, typed: str | None, preset: str | None) -> Unit:
    """A chosen icon outlasts a new preset, and art leaves no preset's icon under it: either may be a disguise."""
    if typed and fold(typed):
        return replace(unit, icon=read_icon(typed), icon_chosen=True)
    if unit.icon_chosen:
        return unit
    if unit.art:
        return replace(unit, icon="")
    if preset:
        return replace(unit, icon=of_preset(pick(without_note(preset), view.system.presets, "preset"), unit.name) or "")
    return unit
