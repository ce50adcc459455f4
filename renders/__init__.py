"""A plain `renders.scene.Scene` in, image bytes out. Nothing here knows a rule system or a battle."""

from renders.fonts import font_report
from renders.picture import Picture, render

__all__ = ["Picture", "font_report", "render"]
