"""How well `auto` plays: whole games of each `/play` scenario on the pure rules, from seeded starts.

Each unit is shifted by up to two cells, and every pairing has the same starts and dice. The baselines are a blue that
takes the fastest `route` and a red that will `chase`. A blue that will only `hold` can be asked for too.
Of the games, B is won by blue, c by a catch and t on time. Times are CPU time for one side's turn.
"""

import argparse
import asyncio
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from statistics import mean
from typing import cast

from bot.commands.setup.laying_out import starting_battle
from bot.scenarios import Scenario, scenarios
from bot.terminal.props import FixedDice
from rules.battle import turns
from rules.battle.events import fold
from rules.battle.goals.judging import move_ended, round_ended
from rules.battle.moves import fly_together
from rules.battle.parts.games import HOUSE, HostedGame
from rules.battle.state import Battle, Difficulty
from rules.battle.units import Unit
from rules.battle.view import View, side_view
from rules.field import Piece
from rules.foresight import Closeness, Work
from rules.opponent.appraisal import ROUND, Appraisal
from rules.opponent.catches import closeness_of
from rules.opponent.choices import EAGER, in_haste
from rules.opponent.errands import errand_of
from rules.opponent.mind import Mind, decide
from rules.opponent.orders import AUTO, Decision
from rules.opponent.situation import WITS, Situation
from rules.refusal import Refusal

BASELINES = ("route:chase", "route:normal", "normal:chase", "normal:normal")
LEVELS = ("normal:easy", "normal:hard", "easy:normal", "hard:normal")
SHIFT = 2  # cells
MOST_ROUNDS = 30

Watcher = Callable[[Battle, Decision], None]


@dataclass
class Tally:
    """`games` has a letter for each start."""

    games: str = ""
    rounds: list[int] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)


def as_played(scenario: Scenario) -> Battle:
    battle = asyncio.run(starting_battle(scenario))
    lead = next(unit.id for unit in battle.units if unit.name == scenario.play.lead)
    return replace(battle, game=HostedGame(scenario.name, HOUSE, lead, datetime.now(UTC)))


def shifted(battle: Battle, seed: int) -> Battle:
    """Each unit is left somewhere that it can move from, at its own altitude."""
    chance = random.Random(seed)
    for unit in battle.units:
        view = side_view(battle, unit.side)
        chance.shuffle(choices := list(_near(view, unit)))
        battle = battle.with_units(next((each for each in choices if _fits(view, each)), unit))
    return battle


def _near(view: View, unit: Unit) -> Iterator[Unit]:
    situation = Situation(view, [unit.id], WITS["easy"])
    close = Closeness(SHIFT * view.system.range_step, 0)
    for place in situation.foresight.around(unit, unit, situation.here(unit), close):
        with suppress(Refusal):
            at = view.system.standing(view.field, situation.foresight.moved(unit.piece, place)).at
            yield replace(unit, pose=view.system.place(view.field, unit.stats, at, moving=unit.piece)[0])


def _fits(view: View, unit: Unit) -> bool:
    if unit.pose.altitude != view.unit(unit.id).pose.altitude or view.sharing_space(unit):
        return False
    future = view.system.foresight(view.field, Work(10**9)).future(view.field, unit.piece, hurried=False)
    return future is not None and len(future.places(2)) > 1


def _baseline(player: str, view: View, unit: str, lead: str) -> Decision:
    """It has every move that `auto` has, double moves too, and keeps out of dead ends. It only lacks the foresight."""
    mind = Mind(view, [unit], AUTO, "normal")
    situation, piece = mind.situation, mind.situation.piece(unit)
    if player == "hold" or not (future := situation.choices(piece)):
        return mind.hold(piece)
    if way_out := mind.way_out(piece, future):
        return way_out
    if errand_of(situation, piece):
        appraisal = in_haste(situation, piece, future)[0]
    else:
        appraisal = Appraisal(situation, piece, future)
        _follow(appraisal, next(each for each in situation.field.pieces if each.name == lead))
    return mind.choose(appraisal)[0] or mind.hold(piece)


def _follow(appraisal: Appraisal, lead: Piece) -> None:
    """As near as a catch takes, or else as near as it can. That is red's chase, and how blue's escorts keep up."""
    situation = appraisal.situation
    close = next(closeness_of(goal) for goal in situation.goals if goal.kind == "catch")
    places = appraisal.foresight.around(appraisal.piece, lead, situation.here(lead), close)
    appraisal.add(ROUND, appraisal.at(places))
    appraisal.approach(places, EAGER)
    appraisal.claim(1, appraisal.everywhere, f"follows {lead.name}", lead)


def play(battle: Battle, lead: str, players: Sequence[str], seed: int, tally: Tally, watch: Watcher | None) -> Battle:
    """As in `/play`, the lead moves before the rest of blue is decided."""
    battle, dice = replace(battle, status="running"), FixedDice(seed)
    while not battle.victory and battle.turns.round <= MOST_ROUNDS:
        if not (units := turns.next_up(battle)):
            battle = round_ended(battle).battle
            battle = battle if battle.victory else replace(battle, turns=turns.begin_round(battle))
            continue
        battle, side = replace(battle, turns=turns.begin_turn(battle, units)), units[0].side
        player, ids = players[side == "red"], [each.id for each in sorted(units, key=lambda each: each.name != lead)]
        decisions: list[Decision] = []
        if player in WITS:
            started = time.process_time()
            decisions = decide(side_view(battle, side), ids, difficulty=cast(Difficulty, player))
            tally.seconds.append(time.process_time() - started)
        for index, id in enumerate(ids):
            if battle.victory:
                break
            decision = decisions[index] if decisions else _baseline(player, side_view(battle, side), id, lead)
            battle = fold(battle, fly_together(battle, [decision.course], dice, [decision.order]).events)
            battle = move_ended(battle, [decision.unit], dice).battle
            battle = replace(battle, turns=turns.end_turn(battle.turns, [decision.unit]))
            if watch:
                watch(battle, decision)
    won = battle.victory.sides if battle.victory else ()
    met = [goal.kind for goal in battle.goals if battle.victory and goal.id in battle.victory.goals]
    tally.games += "B" if won == ("blue",) else "-" if won != ("red",) else "t" if met == ["survive"] else "c"
    tally.rounds.append(battle.turns.round)
    return battle


def _tell(battle: Battle, decision: Decision) -> None:
    view = side_view(battle, "blue")
    unit = view.unit(decision.unit)
    where = f"{view.standing(unit).at} {unit.pose.facing} {unit.pose.altitude}"
    print(f"  {view.round:>2} {unit.name:<15}{where:<14} {decision.reason} [{decision.order}]")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", help="only the scenarios of these systems")
    parser.add_argument("--pairs", nargs="+", default=[*BASELINES, *LEVELS], metavar="BLUE:RED")
    parser.add_argument("--starts", type=int, default=10, help="with 0, the one start that /play has")
    parser.add_argument("--first", type=int, default=1, help="the seed of the first start")
    parser.add_argument("--moves", action="store_true", help="print each move and its reason")
    options = parser.parse_args()
    print("| Scenario | Blue | Red | Blue wins | Red wins | by a catch | Games | Rounds | A turn, s | Slowest, s |")
    print("|---" * 10 + "|")
    for scenario in (each for each in scenarios() if each.system in (options.systems or [each.system])):
        battle = as_played(scenario)
        seeds = range(options.first, options.first + max(options.starts, 1))
        starts = [shifted(battle, seed) if options.starts else battle for seed in seeds]
        for players in (pair.split(":") for pair in options.pairs):
            tally = Tally()
            for seed, start in zip(seeds, starts, strict=True):
                play(start, scenario.play.lead, players, seed, tally, _tell if options.moves else None)
            shares = (f"{sum(map(tally.games.count, kinds)) / len(starts):.0%}" for kinds in ("B", "ct", "c"))
            times = (f"{each(tally.seconds):.2f}" if tally.seconds else "" for each in (mean, max))
            row = scenario.name, *players, *shares, tally.games, f"{mean(tally.rounds):.1f}", *times
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
