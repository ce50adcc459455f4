"""A battle's life: /battle begin, pause, resume and end."""

from bot.referee.declaring.declare import Who, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.turns import exploring, games, rounds
from bot.referee.words import wording
from bot.referee.words.text import bold, named, plain
from rules.battle import clocks
from rules.battle.events import StatusSet, TakebacksBarred
from rules.refusal import Refusal


@command("battle begin", "", Who.GM)
async def begin(table: Table) -> Reply:
    """Start round 1: post the map and ping whoever goes first."""
    view = table.public_view
    if view.status != "setup":
        raise Refusal("illegal", f"The battle has already begun: it is round {view.round}.")
    if not any(unit.active and not unit.hidden for unit in table.view.units):
        raise Refusal("incomplete", "There is nobody on the map yet. Add a unit that is not hidden with /unit add.")
    everyone = tuple(each.person for each in table.battle.takebacks)
    table.emit(StatusSet("running", table.now), TakebacksBarred(everyone, "the battle has begun since"))
    how = "Tap **Reach** to pick a place or **Plan** to steer, or type /move. /help explains the rules."
    table.tell(f"⚔️ {bold(view.name)} begins! {how}")
    if view.briefing:
        table.tell(plain(view.briefing))
    if free := [unit for unit in view.units if unit.claimable]:
        table.tell(f"To join in, tap **Claim a unit**. {wording.are(free)} free.")
    if not exploring.is_quiet(table.battle):
        rounds.roll_initiative(table)
    return Reply(
        "The battle has begun." + (f" Until they are claimed, you play {wording.names(free)}." if free else "")
    )


@command("battle pause", "", Who.GM)
async def pause(table: Table) -> Reply:
    """Stop all moves, reminders and deadlines until you resume."""
    if table.view.status != "running":
        raise Refusal(
            "illegal", "The battle is already paused." if table.view.status == "paused" else "The battle has not begun."
        )
    table.emit(StatusSet("paused", table.now))
    table.post.with_map = False
    table.tell(f"⏸️ GM {named(table.person)} has paused the battle. The clocks stand still.")
    return table.done()


@command("battle resume", "", Who.GM)
async def resume(table: Table) -> Reply:
    """Carry on after a pause. Everyone has the time left that they had."""
    battle = table.battle
    if battle.paused_at is None:
        raise Refusal("illegal", "The battle is not paused.")
    stood = (clocks.delayed(clock, table.now - max(battle.paused_at, clock.since)) for clock in battle.turns.clocks)
    table.emit(StatusSet("running", table.now))
    table.change_turns(clocks=tuple(stood))
    table.tell(f"▶️ GM {named(table.person)} has resumed the battle.")
    return table.done()


@command("battle end", "", Who.GM_OR_MANAGER)
async def end(table: Table) -> Reply:
    """End the battle. Its map and log can be read until the next one starts here."""
    view = table.public_view
    if view.game:
        games.end(table)
    else:
        table.emit(StatusSet("ended", table.now))
    after = "" if view.status == "setup" else f" in round {view.round}"
    who, name = named(table.person), bold(view.name)
    table.tell(f"🏁 {name} was ended by {who}{after}." if view.game else f"🏁 {who} has ended {name}{after}.")
    hint = "/battle new from:last starts the next fight with the same party."
    back = f" To take this back, use /gm rewind entry:{table.stored.entries}." if table.stored else ""
    reply = table.done(hint + back if table.is_gm else "")
    if view.status == "setup":
        table.post.story = []
    return reply
