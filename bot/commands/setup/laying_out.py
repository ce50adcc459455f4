"""Laying out a scenario. The battle that `/play` starts from needs no database, and is the same on every machine."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import cast

from bot.referee.answering.perform import perform
from bot.referee.messages import Caller
from bot.referee.sitting import Services
from bot.referee.table import Table
from bot.scenarios import Scenario, Steps
from rules.battle.parts.games import HOUSE
from rules.battle.state import Battle
from rules.dice.pools import Dice
from storage.store import Store

_LAID_AT = datetime(2020, 1, 1, tzinfo=UTC)  # the units' ids come from it
_laid: dict[str, Battle] = {}


async def perform_steps(table: Table, steps: Steps) -> None:
    for step in steps:
        await perform(table, str(step["command"]), {key: value for key, value in step.items() if key != "command"})


async def starting_battle(scenario: Scenario) -> Battle:
    """Not yet begun, with every unit the house's. Red wins by lasting out, and a move ends the turn."""
    if scenario.name not in _laid:
        _laid[scenario.name] = await _lay_out(scenario)
    return _laid[scenario.name]


async def _lay_out(scenario: Scenario) -> Battle:
    services = Services(cast(Store, None), cast(Dice, None), lambda: _LAID_AT)  # set-up neither saves nor rolls
    table = Table(services, Caller(HOUSE, 0, 0), None)
    await perform(table, "battle new", {"scenario": scenario.name})
    await perform_steps(table, scenario.play.setup)
    await perform(table, "goal add", {"side": "red", "kind": "survive", "rounds": scenario.play.rounds})
    battle = table.battle
    options = replace(battle.options, manual_end=False)
    return replace(battle, gms=(), options=options, briefing=scenario.play.briefing)
