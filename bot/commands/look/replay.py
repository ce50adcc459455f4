"""`/replay`: the last rounds, animated."""

from functools import partial
from typing import Annotated

from bot.commands.options import Public
from bot.referee.answering import history
from bot.referee.declaring.declare import About, Needs, command
from bot.referee.messages import Reply
from bot.referee.replays import LARGEST
from bot.referee.table import Table
from bot.referee.words.text import bold
from bot.scenes.replay import MOST_BEATS, replay
from rules import limits
from rules.refusal import Refusal


@command("replay", "rounds:3", needs=Needs.ANY_BATTLE)
async def show_replay(
    table: Table,
    rounds: Annotated[
        int, About(f"How many rounds to show, up to {limits.REPLAY_ROUNDS} (3)", bounds=(1, limits.REPLAY_ROUNDS))
    ] = 3,
    public: Public = False,
) -> Reply:
    """Watch the last rounds as an animation."""
    if not 1 <= rounds <= limits.REPLAY_ROUNDS:
        raise Refusal("limit", f"A replay shows 1 to {limits.REPLAY_ROUNDS} rounds, not {rounds}.")
    view = table.public_view if public else table.view
    views = await history.recent_views(table, rounds, MOST_BEATS, public=public)
    if len(views) < 2:
        raise Refusal("not_found", "Nothing has moved lately, so there is nothing to replay. /map shows the board.")
    last = views[-2].round  # a move belongs to the round of the view before it
    told = f"rounds {views[0].round} to {last}" if views[0].round < last else f"round {last}"
    text = f"{bold(view.name)} · replay of {'the moves so far' if view.options.turns == 'free' else told}"
    most = min(LARGEST, table.caller.attachment_limit)
    film = await replay(views, table.image, most, partial(table.search, "slow")) if table.services.pictures else None
    if public:
        table.publish(text, film)
    return Reply(text, film)
