"""The `wingover` executable. Commands import what they need, since search workers import this module again."""

import io
import os
import sys
from collections.abc import Coroutine, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from bot.settings import Settings

T = TypeVar("T")

_PRIVATE = 0o077  # a new database will hold sealed orders and hidden units

_out = click.option(
    "--out",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    default="wingover-maps",
    show_default=True,
    help="The folder for pictures and downloads.",
)
_json = click.option("--json", is_flag=True, help="Print one JSON object for each command.")


class Unusable(click.ClickException):
    """The script, the database or a setting cannot be used."""

    exit_code = 2


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wingover")
def main() -> None:
    """A Discord bot that referees movement in play-by-post tabletop battles."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Windows gives a pipe or a file its old code page


@main.command()
def serve() -> None:
    """Run the bot. Needs DISCORD_TOKEN; DATABASE_URL is optional."""
    from bot.discord_app.serve import serve

    os.umask(_PRIVATE)
    sys.exit(serve())


@main.command()
@click.argument("script", required=False, type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@_json
@_out
@click.option("--db", metavar="URL", help="Keep the battles in this database, or SQLite file. Otherwise none is kept.")
def play(script: Path | None, json: bool, out: Path, db: str | None) -> None:
    """Play with no Discord: a battle against the bot, any commands at a prompt, or a script."""
    from bot.terminal.play import play

    if script is None or script == Path("-"):
        typed = script is None and sys.stdin.isatty()
        _run(play(None if typed else _lines("-"), None, out, db, json))
    else:
        _run(play(list(_lines(str(script))), script, out, db, json))


@main.command()
@click.argument("systems", nargs=-1, metavar="[SYSTEM]...")
@_json
@_out
def demo(systems: tuple[str, ...], json: bool, out: Path) -> None:
    """Play a short battle in each system, and write its maps."""
    from bot.scenarios import DEMOS
    from bot.terminal.play import demo

    known = click.Choice([script.stem for script in DEMOS], case_sensitive=False)
    wanted = [known.convert(system, None, None) for system in systems]
    _run(demo([script for script in DEMOS if script.stem in wanted or not wanted], out, json))


@main.command()
def doctor() -> None:
    """Check the token, the database and the fonts."""
    from bot.discord_app.doctor import doctor

    os.umask(_PRIVATE)
    sys.exit(doctor())


@main.command()
def health() -> None:
    """Exit with 0 if the bot on this machine is working."""
    from bot.discord_app.upkeep.health import health

    sys.exit(health())


@main.command()
@click.argument("file", default=".", type=click.Path())
@click.option("--db", metavar="URL", help="The database to copy, if not the bot's.")
def backup(file: str, db: str | None) -> None:
    """Copy the database to a new SQLite file, even while the bot runs.

    If FILE is a folder, or is left out, the copy is named for the time.
    """
    from storage.copies import backup

    copy = Path(file)
    if copy.is_dir() or file.endswith(("/", os.sep)):
        copy /= f"wingover-{datetime.now(UTC):%Y%m%d-%H%M%S}.db"
    click.echo(f"Backed up {_battles(_run(backup(db or _bot_database(), copy)))} to {copy}.")


@main.command()
@click.argument("file", type=click.File("rb"))
def restore(file: IO[bytes]) -> None:
    """Put a backup in the place of the bot's database. Stop the bot first.

    FILE may be - for standard input. A SQLite database is set aside, and a PostgreSQL one must be empty.
    """
    from storage.copies import restore

    os.umask(_PRIVATE)
    settings = _settings()
    _require_stopped(settings.wingover_data)
    count, old = _run(restore(file, settings.database_url, f"before-{datetime.now(UTC):%Y%m%d-%H%M%S}"))
    click.echo(f"Restored {_battles(count)}." + (f" The database that was there is now {old}." if old else ""))


@main.command()
@click.argument("source")
@click.argument("target", required=False)
def transfer(source: str, target: str | None) -> None:
    """Copy a SQLite database into an empty PostgreSQL one, or back.

    TARGET is DATABASE_URL unless given. Stop the bot first.
    """
    from storage.copies import transfer

    os.umask(_PRIVATE)
    _require_stopped_on(source)
    count = _run(transfer(source, target or _bot_database()))
    click.echo(f"Copied {_battles(count)}. Start the bot with the new database as its DATABASE_URL.")


@main.command()
@click.argument("user", metavar="USER_ID", type=click.IntRange(1, 2**63 - 1))
@click.confirmation_option(prompt="This cannot be undone. Go on?")
def forget(user: int) -> None:
    """Do what /my forget does, for someone who can no longer reach the bot. It may be running."""
    from bot.archive.forgetting import forget_on_request

    count, database = _run(forget_on_request(_bot_database(), user))
    click.echo(f"User {user} is gone from {_battles(count)} in {database}, and has no settings there.")


def _require_stopped(folder: Path) -> None:
    from bot.discord_app.upkeep.health import is_running

    if is_running(folder):
        raise Unusable(f"Wingover is running on {folder}. Stop it first.")


def _require_stopped_on(database: str) -> None:
    """Moves made after a transfer would stay behind."""
    settings, file = _settings(), Path(database).expanduser().absolute()
    if settings.database_url in (database, str(file)):
        _require_stopped(settings.wingover_data)
    elif file.name == "wingover.db":
        _require_stopped(file.parent)


def _battles(count: int) -> str:
    return f"{count} battle{'s' * (count != 1)}"


def _bot_database() -> str:
    return _settings().database_url


def _settings() -> "Settings":
    from bot.settings import BadSettings, load

    try:
        return load()
    except BadSettings as error:
        raise Unusable(str(error)) from None


def _lines(name: str) -> Iterator[str]:
    try:
        with click.open_file(name, encoding="utf-8-sig") as script:
            yield from script
    except UnicodeDecodeError:
        raise Unusable(f"{'The script' if name == '-' else name} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise Unusable(f"Cannot read {name}: {error.strerror}.") from None


def _run(work: Coroutine[Any, Any, T]) -> T:
    import asyncio

    from storage.errors import StorageError

    try:
        return asyncio.run(work)
    except StorageError as error:
        raise Unusable(str(error)) from None
    except OSError as error:
        if error.filename is None:  # a closed pipe, which click ends quietly
            raise
        raise Unusable(f"Cannot write {error.filename}: {error.strerror}.") from None
