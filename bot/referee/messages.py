"""What passes between the referee and a front end. Text is Discord's Markdown, with users' own words escaped."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeVar

from bot.files import File, Upload
from rules.battle.units import Person
from rules.refusal import Refusal
from storage.records import OpenPost

Answer = str | Person | Upload
A = TypeVar("A", bound=Answer)
T = TypeVar("T")

BUTTON_ID_LENGTH = 90
LABEL_LENGTH = 80
MOST_ROWS = 5  # of buttons or menus, in a message


class Threads(Protocol):
    """Opens one thread under the caller's channel."""

    @property
    def has_room(self) -> bool:
        """Whether this kind of channel has threads under it."""

    def require_permission(self) -> None:
        """Refuses, naming what the bot or the caller lacks."""

    async def open(self, name: str) -> int:
        """Its channel, which is the same when asked again. Refuses if there is none to be had."""

    async def close(self) -> None:
        """Put it away, since its battle could not be saved."""


@dataclass(frozen=True)
class Caller:
    """Who asks, and where. `interaction` is applied once however often it arrives.

    `missing_permissions` names what the bot lacks to post in this channel. `roles` maps the server's role ids to
    their names, and `held_roles` are the ids of the caller's own. `channels` does the same for channels and threads.
    `shut_out` is set in a private thread that the bot has not been added to.

    `presses_ahead` counts the presses on the same message that ran straight into this one, if every one got through.
    """

    person: Person
    channel: int
    server: int
    interaction: int | None = None
    held_roles: frozenset[int] = frozenset()
    roles: Mapping[int, str] = field(default_factory=dict)
    manages_server: bool = False
    missing_permissions: tuple[str, ...] = ()
    attachment_limit: int = 10 * 1024 * 1024
    channels: Mapping[int, str] = field(default_factory=dict)
    shut_out: bool = False
    presses_ahead: int = 0
    threads: Threads | None = None


@dataclass(frozen=True)
class Button:
    """`id` is all that comes back when it is pressed: no longer than BUTTON_ID_LENGTH, and unique in its message.

    A row whose buttons have a `menu` is shown as one menu with that prompt, where a `note` goes under each label.
    """

    label: str
    id: str
    style: Literal["primary", "secondary", "success", "danger"] = "secondary"
    disabled: bool = False
    menu: str = ""
    note: str = ""


Buttons = tuple[tuple[Button, ...], ...]


def in_rows(things: Iterable[T], width: int = 5) -> tuple[tuple[T, ...], ...]:
    """Unless told otherwise, as wide as a row of buttons can be."""
    every = tuple(things)
    return tuple(every[start : start + width] for start in range(0, len(every), width))


@dataclass(frozen=True)
class Blank:
    """One question of a form. It is a menu if it has `choices`, and otherwise shows its `example` while empty.

    One with a `default`, even an empty one, may be left alone. A role is answered with its id.
    """

    name: str
    question: str
    example: str = ""
    kind: Literal["text", "person", "role", "file"] = "text"
    choices: tuple[str, ...] = ()
    default: str | None = None
    note: str = ""


@dataclass(frozen=True)
class Form:
    """Up to five questions. Without a `title`, it has the label of what was pressed."""

    blanks: tuple[Blank, ...]
    title: str = ""

    @property
    def is_menu(self) -> bool:
        """A lone person or role is picked in the message itself, from a menu that fills its button's row."""
        return len(self.blanks) == 1 and self.blanks[0].kind in ("person", "role")

    def filled(self, answers: Sequence[A]) -> dict[str, A]:
        """By the names of its blanks."""
        return {blank.name: answer for blank, answer in zip(self.blanks, answers, strict=True)}


@dataclass(frozen=True)
class Reply:
    """The private answer to a command or a press. Its text may be longer than one Discord message.

    `facts` are the keys of `--json`, other than `line`, `ok`, `error`, `text`, `image`, `posts` and `ms`.
    """

    text: str
    picture: File | None = None
    download: File | None = None
    buttons: Buttons = ()
    facts: Mapping[str, Any] = field(default_factory=dict)
    refusal: Refusal | None = None


@dataclass(frozen=True)
class Post:
    """One message for a channel, or a DM. It fits Discord's limits, and only the people in `pings` are notified.

    One that `replaces` a message is an edit of it, which may leave it the `same_picture`. An edit notifies nobody, so
    it may be followed by a new message, `then`. The channel's next post may be an edit of `open_post`.
    """

    text: str
    picture: File | None = None
    buttons: Buttons = ()
    pings: tuple[Person, ...] = ()
    replaces: int | None = None
    same_picture: bool = False
    then: "Post | None" = None
    open_post: OpenPost | None = None


@dataclass(frozen=True)
class Suggestion:
    """One line of autocomplete. Both parts fit Discord's 100 characters, and either is accepted when sent."""

    label: str
    value: str
