"""Ready-made battles. A system's folder may hold any number of scenarios, and a demo script named after it."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from pydantic import BaseModel, Field

import rules.systems
from rules.battle.parts.games import LAST_ROUND
from rules.systems import SYSTEMS

_FOLDERS = Path(rules.systems.__file__).parent
_RANKS = {name: rank for rank, name in enumerate(dict.fromkeys(["5e", "skyship", *SYSTEMS]))}
DEMOS = sorted(_FOLDERS.glob("*/*.play"), key=lambda script: _RANKS[script.stem])


Steps = tuple[Mapping[str, str | int | bool], ...]


class PlayRules(BaseModel, frozen=True, extra="forbid"):
    """What `/play` adds: a `blurb` for its menu, the caller's `lead` unit, and `setup` to follow the scenario's own.

    Its `briefing` replaces the scenario's. One of the `lessons` is told in each round, as Markdown. Red wins once
    it has lasted out the `rounds`.
    """

    blurb: str
    lead: str
    briefing: str
    lessons: tuple[str, ...]
    rounds: int = Field(LAST_ROUND, ge=1, le=LAST_ROUND)
    setup: Steps = ()


class Scenario(BaseModel, frozen=True, extra="forbid"):
    """A TOML file: the options of `/battle new`, and the commands that set it up.

    Each step of `setup` holds a `command`, such as `unit add`, and that command's options.
    """

    name: str
    system: str
    briefing: str
    size: str
    grid: str | None = None
    ceiling: str | None = None
    turns: str | None = None
    setup: Steps
    play: PlayRules


@cache
def scenarios() -> tuple[Scenario, ...]:
    files = sorted(_FOLDERS.glob("*/*.toml"))
    found = (Scenario.model_validate(tomllib.loads(file.read_text("utf-8"))) for file in files)
    return tuple(sorted(found, key=lambda scenario: _RANKS[scenario.system]))
