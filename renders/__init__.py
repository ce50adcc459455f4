"""A plain `renders.scene.Scene` in, image bytes out. Nothing here knows a rule system or a battle."""

from renders.encoding import Picture
from renders.fonts import font_report
from renders.picture import render

__all__ = ["Picture", "font_report", "render"]
