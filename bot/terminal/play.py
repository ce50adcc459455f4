"""`wingover play` and `wingover demo`."""

import sys
import tempfile
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from pathlib import Path

import click

from bot.terminal import ids
from bot.terminal.console import Console
from bot.terminal.output import Folder, as_json, json_pieces, readable
from bot.terminal.prompt import typed_lines
from bot.terminal.props import FixedDice, ScriptClock
from bot.terminal.script import is_comment
from bot.terminal.session import Session, sitting
from bot.terminal.window import Window, has_a_desktop

_WELCOME = """Wingover, with no Discord. Type a button's number, or a command like /help or /battle new system:skyship
Tab completes. Start a line with @ann to be Ann. Ctrl-D leaves.
Pictures go to {folder}.{kept}
"""


async def play(lines: Iterable[str] | None, script: Path | None, out: Path, database: str | None, json: bool) -> None:
    """Play the lines, or those typed at a prompt if there are none."""
    async with _session(database, FixedDice()) as session:
        if lines is not None:
            await _play(session, _each(lines), script, Folder(out), as_objects=json, echo=True)
            return
        kept = "" if database else " Nothing else is kept, unless you start with --db FILE."
        click.echo(_WELCOME.format(folder=out, kept=kept), err=True)
        if json:
            await _play(session, typed_lines(session), None, Folder(out), as_objects=True, echo=False)
        else:
            await converse(session, Folder(out))


async def converse(session: Session, folder: Folder) -> None:
    """At the prompt, which starts by offering the scenarios if the channel is free."""
    console = Console(session)
    with tempfile.TemporaryDirectory(prefix="wingover-") as pages:
        window = Window(Path(pages)) if has_a_desktop() else None
        battle, number = await console.battle(), 0
        await _answer(console, "/status" if battle and battle.status != "ended" else "/play", 0, folder, window)
        async for line in typed_lines(session, console.default_speaker):
            number += 1
            if not is_comment(line):
                await _answer(console, line, number, folder, window)


async def _answer(console: Console, line: str, number: int, folder: Folder, window: Window | None) -> None:
    """Only `/play` opens a window: whoever runs a battle by hand has not asked for one."""
    outcome = await console.play(line)
    result = as_json(outcome, number, folder, "play")
    click.echo("\n".join(filter(None, [readable(result, outcome, buttons=False), console.buttons()])))
    pictures = [each for each in (result, *result.get("posts", ())) if "image" in each]
    if window and pictures and (battle := await console.battle()) and battle.game:
        window.show(Path(pictures[-1]["image"]), pictures[-1]["alt"])


async def demo(scripts: Iterable[Path], out: Path, json: bool) -> None:
    """Each script has its own channel, and the same dice in every run."""
    async with _session(None, FixedDice(seed=0)) as session:
        for script in scripts:
            session.channel = ids.channel(script.stem)
            lines = script.read_text(encoding="utf-8").split("\n")
            await _play(session, _each(lines), script, Folder(out), as_objects=json, echo=True)
    if not json:
        click.echo(f"The pictures are in {out}. To take the helm yourself, run: {sys.argv[0]} play")


@asynccontextmanager
async def _session(database: str | None, dice: FixedDice) -> AsyncIterator[Session]:
    # With nobody else at the table, a search may as well run here as wait for a worker to start.
    with tempfile.TemporaryDirectory(prefix="wingover-") as throwaway:
        async with sitting(database or Path(throwaway, "play.db"), ScriptClock(), dice) as session:
            yield session


async def _each(lines: Iterable[str]) -> AsyncIterator[str]:
    for line in lines:
        yield line


async def _play(
    session: Session, lines: AsyncIterator[str], script: Path | None, folder: Folder, *, as_objects: bool, echo: bool
) -> None:
    home, stem = (script.parent, script.stem) if script else (Path(), "play")
    echo = echo and not as_objects
    number = 0
    async for line in lines:
        number += 1
        typed = line.strip()
        if echo and typed and not typed.startswith("#="):
            click.secho(typed, bold=not is_comment(line), fg="yellow" if is_comment(line) else None)
        if not is_comment(line):
            outcome = await session.play(line, home)
            result = as_json(outcome, number, folder, stem)
            if as_objects:
                sys.stdout.writelines(json_pieces(result))
            click.echo("" if as_objects else readable(result, outcome))
