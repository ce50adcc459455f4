"""/look: what one unit sees."""

from typing import Annotated

from bot.commands import choosing
from bot.commands.look.sight_words import look_facts, look_words
from bot.commands.options import Focus, Public, one_unit
from bot.referee.answering.perform import WhichUnit
from bot.referee.declaring.declare import About, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.words import attacks, wording
from bot.scenes.shot import Shot
from rules.battle.sight.looking import look_around


@command("look", "unit:Hawk")
async def look(
    table: Table,
    unit: Annotated[str | None, About("Whose eyes to look through. Yours if left out", one_unit)] = None,
    public: Public = False,
    focus: Focus = None,
) -> Reply:
    """See what a unit can see, with the range, arc and cover of each unit in sight."""
    view, units = choosing.shown(table, unit, public=public)
    if len(units) > 1:
        raise WhichUnit(units)
    others = [each.piece for each in view.units if not each.exited]
    seen = await table.think(look_around, view.system, view.field, units[0].piece, others)
    fire = [] if view.game else attacks.bearing_lines(view, seen.exchange)  # nobody attacks in a game
    text = "\n".join([look_words(view, units[0], seen), *fire])
    picture = await table.picture(Shot(unit=units[0].id, look=seen, focus=focus), view)
    if public:
        table.publish(text, picture)
    facts = {**wording.facts_of(view, units), **look_facts(seen), **attacks.bearing_facts(view, seen.exchange)}
    return Reply(text, picture, facts=facts)
