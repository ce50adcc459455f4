"""`/replay`: the last rounds, animated."""

from typing import Annotated

from bot.commands.options import Public
from bot.referee import history
from bot.referee.declare import About, Needs, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.text import bold
from bot.scenes import replay
from rules import limits
from rules.refusal import Refusal

_LARGEST = 4 * 1024 * 1024  # well under Discord's limit, since phones load it on mobile data


@command("replay", "rounds:3", needs=Needs.ANY_BATTLE)
async def show_replay(
    table: Table,
    rounds: Annotated[int, About(f"How many rounds to show, up to {limits.REPLAY_ROUNDS} (3)")] = 3,
    public: Public = False,
) -> Reply:
    """Watch the last rounds as an animation."""
    if not 1 <= rounds <= limits.REPLAY_ROUNDS:
        raise Refusal("limit", f"A replay shows 1 to {limits.REPLAY_ROUNDS} rounds, not {rounds}.")
    view = table.public_view if public else table.view
    unplayed = len(await history.recent_views(table, 1, public=public)) < 2
    views = await history.recent_views(table, rounds + unplayed, public=public)
    if len(views) < 2:
        raise Refusal(
            "not_found", "Nothing has moved in those rounds, so there is nothing to replay. /map shows the board."
        )
    last = view.round - unplayed
    first = max(1, last - rounds + 1)
    text = f"{bold(view.name)} · replay of {f'rounds {first} to {last}' if first < last else f'round {first}'}"
    most = min(_LARGEST, table.caller.attachment_limit)
    film = await replay(views, table.image, most) if table.services.pictures else None
    if public:
        table.publish(text, film)
    return Reply(text, film)
