"""Ready-made battles. Each is a TOML file here: the options of `/battle new`, and the commands that set it up."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from pydantic import BaseModel


class Scenario(BaseModel, frozen=True, extra="forbid"):
    """Each step of `setup` holds a `command`, such as `unit add`, and that command's options."""

    name: str
    system: str
    briefing: str
    size: str
    grid: str | None = None
    ceiling: str | None = None
    turns: str | None = None
    setup: tuple[Mapping[str, str | int | bool], ...]


@cache
def scenarios() -> tuple[Scenario, ...]:
    found = sorted((file for file in files(__name__).iterdir() if file.name.endswith(".toml")), key=str)
    return tuple(Scenario.model_validate(tomllib.loads(file.read_text("utf-8"))) for file in found)
