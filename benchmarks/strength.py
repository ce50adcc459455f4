"""How well `auto` plays: whole games of each `/play` scenario on the pure rules, from seeded starts.

Each unit is shifted by up to two cells, and every pairing has the same starts and dice. The baselines are a blue that
takes the fastest `route` and a red that will `chase`. A blue that will only `hold` can be asked for too.
Times are CPU time for one side's turn.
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
from rules.answers import Course
from rules.battle import turns
from rules.battle.events import fold
from rules.battle.goals.judging import move_ended, round_ended
from rules.battle.moves import fly_together, require_complete
from rules.battle.parts.games import HOUSE, HostedGame
from rules.battle.state import Battle, Difficulty
from rules.battle.units import Unit
from rules.battle.view import View, side_view
from rules.foresight import Closeness, Work
from rules.opponent.errands import errand_of
from rules.opponent.mind import decide
from rules.opponent.orders import Decision
from rules.opponent.situation import WITS, Situation
from rules.refusal import Refusal

BASELINES = ("route:chase", "route:normal", "normal:chase", "normal:normal")
LEVELS = ("normal:easy", "normal:hard", "easy:normal", "hard:normal")
SHIFT = 2  # cells
MOST_ROUNDS = 30

Watcher = Callable[[Battle, Decision], None]


@dataclass
class Tally:
    games: int = 0
    blue: int = 0
    red: int = 0
    catches: int = 0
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


def _baseline(player: str, view: View, unit: Unit, lead: str) -> Course:
    """Blue's units that have no errand follow the lead. Red's chase it."""
    system, field, piece = view.system, view.field, unit.piece
    situation = Situation(view, [unit.id], WITS["easy"])
    if player == "route" and (errand := errand_of(situation, piece)):
        goal = f"marker {errand.marker_near(situation, piece).name}"
        with suppress(Refusal):
            if errand.kind == "exit" and (course := system.plan(field, piece, f"to {goal}, exit")).safe:
                return require_complete(course)
        with suppress(Refusal):
            return next(iter(system.route(field, piece, goal).courses), None) or system.hold(field, piece)
        with suppress(Refusal):  # others are in the way, for now
            far = system.route(replace(field, pieces=()), piece, goal).courses[-1].end
            return system.pursue(field, piece, replace(piece, id="", pose=far))
    elif player != "hold" and (others := [each for each in field.pieces if each.name == lead != piece.name]):
        return system.pursue(field, piece, others[0])
    course = system.hold(field, piece)
    return course if course.safe else system.swerve(field, piece) or course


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
            view = side_view(battle, side)
            decision = decisions[index] if decisions else Decision(_baseline(player, view, view.unit(id), lead), player)
            battle = fold(battle, fly_together(battle, [decision.course], dice, [decision.order]).events)
            battle = move_ended(battle, [decision.unit], dice).battle
            battle = replace(battle, turns=turns.end_turn(battle.turns, [decision.unit]))
            if watch:
                watch(battle, decision)
    won = battle.victory.sides if battle.victory else ()
    met = [goal.kind for goal in battle.goals if battle.victory and goal.id in battle.victory.goals]
    tally.games, tally.blue, tally.red = tally.games + 1, tally.blue + (won == ("blue",)), tally.red + (won == ("red",))
    tally.catches += won == ("red",) and met != ["survive"]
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
    print("| Scenario | Blue | Red | Blue wins | Red wins | by a catch | Rounds | A turn, s | Slowest, s |")
    print("|---" * 9 + "|")
    for scenario in (each for each in scenarios() if each.system in (options.systems or [each.system])):
        battle = as_played(scenario)
        seeds = range(options.first, options.first + max(options.starts, 1))
        starts = [shifted(battle, seed) if options.starts else battle for seed in seeds]
        for players in (pair.split(":") for pair in options.pairs):
            tally = Tally()
            for seed, start in zip(seeds, starts, strict=True):
                play(start, scenario.play.lead, players, seed, tally, _tell if options.moves else None)
            shares = (f"{count / tally.games:.0%}" for count in (tally.blue, tally.red, tally.catches))
            times = (f"{each(tally.seconds):.2f}" if tally.seconds else "" for each in (mean, max))
            row = scenario.name, *players, *shares, f"{mean(tally.rounds):.1f}", *times
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
