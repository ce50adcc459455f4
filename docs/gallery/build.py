"""Plays `gallery.play` and writes the gallery page with its pictures: `make gallery`.

A comment `#> name | heading | caption` keeps the picture made by the line before it.
"""

import asyncio
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.painting import as_vtt, portrait
from bot.files import File
from bot.terminal.props import FixedDice, ScriptClock
from bot.terminal.script import is_comment
from bot.terminal.session import sitting

_HERE = Path(__file__).parent
_OPENING = """# Gallery

Each picture is the bot's own answer to the command above it. [Maps](maps.md) explains the marks. `make gallery` makes
this page again, from [a script](gallery/gallery.play).
"""


async def shots(script: str, folder: Path) -> list[tuple[str, str, File]]:
    """Each `#>` comment, with the command before it and that command's picture."""
    kept, command, picture = [], "", None
    async with sitting(folder / "gallery.db", ScriptClock(datetime(2026, 1, 1, tzinfo=UTC)), FixedDice(1)) as session:
        for line in script.splitlines():
            if line.startswith("#>"):
                assert picture, f"{command} made no picture"
                kept.append((line.removeprefix("#>"), command, picture))
            elif not is_comment(line):
                outcome = await session.play(line, folder)
                assert not outcome.reply.refusal, f"{line}: {outcome.reply.text}"
                command = line[line.find("/") :]
                latest = reversed(outcome.posts)
                picture = outcome.reply.picture or next((post.picture for post in latest if post.picture), None)
    return kept


def main() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "tower.dd2vtt").write_bytes(as_vtt(22, 13, 64))
        portrait().save(folder / "eye.png")
        taken = asyncio.run(shots((_HERE / "gallery.play").read_text("utf-8"), folder))
    for old in _HERE.iterdir():
        if old.suffix in {".png", ".jpg", ".gif"}:
            old.unlink()
    page = [_OPENING]
    for comment, command, picture in taken:
        name, heading, caption = (part.strip() for part in comment.split("|"))
        file = name + Path(picture.name).suffix
        (_HERE / file).write_bytes(picture.data)
        page.append(f"## {heading}\n\n`{command}`\n\n{caption}\n\n![{picture.alt}](gallery/{file})\n")
    (_HERE.parent / "gallery.md").write_text("\n".join(page), "utf-8")


if __name__ == "__main__":
    main()
