"""Sends posts to Discord, and sorts its refusals into those to wait out and those that someone must mend."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import discord

from bot.courier import Later, PictureRefused, Undeliverable, WordsRefused
from bot.discord_app.messages.links import CommandLinks, unlinked
from bot.discord_app.messages.parts import attachment_of, view_of
from bot.discord_app.messages.replies import NETWORK_ERRORS
from bot.referee.messages import Post
from storage.records import Outgoing

_CLOCK_ERROR = timedelta(hours=1)
_MOST_SEARCHED = 1000
_TIMESTAMP = re.compile(r"<t:\d+:\w>")

_MISSING_PERMISSIONS = 50013
_TOO_MANY_DMS = 40003
_TOO_LARGE = 413
_AUTOMOD = (
    "This server's AutoMod refuses Wingover's posts. Exempt its role or this channel in Server Settings, AutoMod."
)
_TO_MEND: dict[int, tuple[type[Undeliverable], str]] = {
    10003: (Undeliverable, "The battle's channel has been deleted."),
    10004: (Undeliverable, "Wingover is no longer in this server. Invite it again."),
    10008: (Undeliverable, "The message has been deleted."),
    30046: (Undeliverable, "Discord takes no more edits of old messages for now."),
    50001: (
        Undeliverable,
        "Wingover cannot see this channel. Give it View Channel here; in a private thread, mention it to let it in.",
    ),
    _MISSING_PERMISSIONS: (
        PictureRefused,  # Discord does not say which permission, and it may be Attach Files alone
        "Wingover may not post here. Give it Send Messages (in a thread, Send Messages in Threads) and Attach Files.",
    ),
    50083: (Undeliverable, "This thread is archived, and Wingover cannot reopen it. Reopen the thread."),
    160005: (Undeliverable, "This thread is locked. Unlock it, or give Wingover Manage Threads."),
    200000: (WordsRefused, _AUTOMOD),
    240000: (WordsRefused, _AUTOMOD),
}


class DiscordSender:
    def __init__(self, client: discord.Client, links: CommandLinks) -> None:
        self._client, self._links = client, links

    async def send(self, row: Outgoing, post: Post) -> int:
        pinged = [discord.Object(person.id) for person in post.pings]
        with _sorted_errors():
            place = await self._place(row)
            message = await place.send(
                self._links.linked(post.text),
                files=[attachment_of(post.picture)] if post.picture else [],
                view=view_of(() if row.person else post.buttons),  # a press in a DM would name no battle
                nonce=row.nonce,
                silent=not (pinged or row.person),
                allowed_mentions=discord.AllowedMentions(everyone=False, users=pinged, roles=False, replied_user=False),
            )
        return message.id

    async def edit(self, row: Outgoing, message: int, post: Post) -> None:
        files = [attachment_of(post.picture)] if post.picture else []
        channel = self._client.get_partial_messageable(row.channel, guild_id=row.server)
        with _sorted_errors():
            await channel.get_partial_message(message).edit(
                content=self._links.linked(post.text),
                attachments=discord.utils.MISSING if post.same_picture else files,
                view=view_of(post.buttons),
                allowed_mentions=discord.AllowedMentions.none(),
            )

    async def find(self, row: Outgoing, texts: list[str]) -> int | None:
        """Discord does not keep nonces, so the post is known by its text and by following the one before it."""
        start = max(row.previous_message or 0, discord.utils.time_snowflake(row.first_tried_at - _CLOCK_ERROR))
        wanted = {_letters(text) for text in texts}
        try:
            with _sorted_errors():
                place = await self._place(row)
                async for message in place.history(after=discord.Object(start), limit=_MOST_SEARCHED):
                    if message.author == self._client.user and _letters(message.content) in wanted:
                        return message.id
        except Undeliverable:
            pass  # without Read Message History, a repeat is better than a loss; any other cause, sending will meet
        return None

    async def _place(self, row: Outgoing) -> discord.abc.Messageable:
        if row.person:
            return await self._client.create_dm(discord.Object(row.person))
        return self._client.get_partial_messageable(row.channel, guild_id=row.server)  # archived threads are not cached


def _letters(text: str) -> str:
    """Discord trims a message and drops some invisible characters, and a late post's deadline is put back."""
    return "".join(filter(str.isalnum, _TIMESTAMP.sub("", unlinked(text))))


@contextmanager
def _sorted_errors() -> Iterator[None]:
    try:
        yield
    except NETWORK_ERRORS as error:
        raise Later(f"no answer from Discord ({type(error).__name__})") from None
    except discord.HTTPException as error:
        raise _meaning(error) from None


def _meaning(error: discord.HTTPException) -> Exception:
    if error.code in _TO_MEND:
        kind, cause = _TO_MEND[error.code]
        return kind(cause)
    cause = f"Discord refuses Wingover's posts here (status {error.status}, code {error.code})."
    if error.status in (400, _TOO_LARGE) and error.code != _TOO_MANY_DMS:
        return WordsRefused(cause)
    # A refusal with no code is from a proxy in front of Discord, and says nothing about this channel.
    if error.status in (403, 404) and error.code:
        return PictureRefused(cause)
    return Later(f"Discord answered {error.status}")
