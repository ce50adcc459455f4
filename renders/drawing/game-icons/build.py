"""Makes icons.otf of the icons that icons.toml names: `python build.py PATH/icons.json`.

That file is in the npm package @iconify-json/game-icons. Version 1.2.4 was used.
"""

import json
import sys
import tomllib
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.svgLib import SVGPath

_HERE = Path(__file__).parent
_EM = 1024  # twice the icons' own side
_PRIVATE_USE = 0xE000


def main(source: Path) -> None:
    drawings = json.loads(source.read_bytes())["icons"]
    names = sorted({icon["art"] for icon in tomllib.loads((_HERE / "icons.toml").read_text("utf-8"))["icons"].values()})
    outlines = {".notdef": T2CharStringPen(_EM, None).getCharString()}
    for name in names:
        pen = T2CharStringPen(_EM, None)
        SVGPath.fromstring(f"<svg>{drawings[name]['body']}</svg>", transform=(2, 0, 0, -2, 0, _EM)).draw(pen)
        outlines[name] = pen.getCharString()
    font = FontBuilder(_EM, isTTF=False)
    font.setupGlyphOrder(list(outlines))
    font.setupCharacterMap(dict(enumerate(names, _PRIVATE_USE)))
    font.setupCFF("GameIcons", {}, outlines, {})
    font.setupHorizontalMetrics(dict.fromkeys(outlines, (_EM, 0)))
    font.setupHorizontalHeader(ascent=_EM, descent=0)
    font.setupNameTable({"familyName": "Game Icons", "styleName": "Regular", "copyright": "game-icons.net, CC BY 3.0"})
    font.setupOS2()
    font.setupPost()
    font.save(_HERE / "icons.otf")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
