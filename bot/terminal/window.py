"""A page in the browser that follows the newest picture, since a terminal cannot show one."""

import json
import os
import sys
import webbrowser
from pathlib import Path

_PAGE = """<!doctype html><meta charset="utf-8"><title>Wingover</title>
<body style="margin:0;background:#1e1f22"><img id="map" style="width:100vw;height:100vh;object-fit:contain">
<script>
function show(src, alt) { if (map.src != src) Object.assign(map, {src, alt}); }
setInterval(() => {
  const script = Object.assign(document.createElement("script"), {src: "newest.js?" + Date.now()});
  script.onload = script.onerror = () => script.remove();
  document.body.append(script);
}, 300);
</script>
"""


def has_a_desktop() -> bool:
    """Without one, Python would start a text browser in this very terminal."""
    if "SSH_CONNECTION" in os.environ:
        return False
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


class Window:
    """It opens with its first picture. Its own two files go in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._page = folder / "wingover.html"

    def show(self, picture: Path, alt: str) -> None:
        arguments = json.dumps([picture.resolve().as_uri(), alt])
        self._page.with_name("newest.js").write_text(f"show(...{arguments})", "utf-8")
        if not self._page.exists():
            self._page.write_text(_PAGE, "utf-8")
            webbrowser.open(self._page.resolve().as_uri(), autoraise=False)
