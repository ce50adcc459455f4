"""Telling people that a channel has stopped taking posts, and what to mend."""

from bot.referee.documents import BATTLE
from bot.referee.messages import Caller
from bot.referee.sitting import Services
from bot.referee.table import SHUT_OUT, runs
from bot.referee.words.text import bold, plain


async def warning(services: Services, caller: Caller, troubles: list[tuple[int, str]]) -> str:
    """A command in a blocked channel earns its posts one more try. Its GM is told in any channel of the server."""
    store, lines = services.store, []
    for channel, cause in troubles:
        if channel == caller.channel:
            if caller.shut_out:
                continue
            await store.outbox.unblock(channel, services.clock())
            lines.append(f"⚠️ My last post here did not get through. {plain(cause)} Nothing is lost; I will try again.")
            continue
        stored = await store.battles.newest(channel)
        if stored and stored.server == caller.server and runs(caller, battle := BATTLE.read(stored.state)):
            lines.append(
                f"⚠️ I cannot post {bold(battle.name)} in <#{channel}>. {plain(cause)} "
                "Once that is mended, use any command there. Or use /battle bring in another channel."
            )
    if caller.shut_out and (stored := await store.battles.newest(caller.channel)) and stored.open:
        lines.append(f"⚠️ {SHUT_OUT} Nothing is lost: the battle's posts will follow.")
    return "\n".join(lines)
