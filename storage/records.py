"""What goes into the store and comes out. A `state` or `document` is JSON text that the store does not read."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from storage.packed import PackedLog


@dataclass(frozen=True)
class StoredBattle:
    """`sequence` counts its commits and `entries` the entries of its log."""

    id: int
    channel: int
    server: int
    sequence: int
    state: str
    open: bool
    entries: int


@dataclass(frozen=True)
class NewEntry:
    round: int
    document: str
    at: datetime | None = None  # the time of its change, unless given


@dataclass(frozen=True)
class Entry:
    """One entry of a battle's log. Numbers run from 1, with no gaps."""

    number: int
    round: int
    at: datetime
    document: str


@dataclass(frozen=True)
class NewPost:
    """A message for the change's channel or, with `person`, a DM."""

    document: str
    person: int | None = None


@dataclass(frozen=True)
class Change:
    """All that one command does, saved whole or not at all.

    With `state`, it replaces `battle` as it was read, or starts a battle if there is none; `open` and `wake` are then
    replaced too, and so are `people` unless None. Without `state` only the posts and the interaction are saved.
    `images` are by `image_id`, and `copy_images` maps a battle's id to the images to take from it. An import's
    `past` goes in the log before the `entries`.
    """

    channel: int
    server: int
    at: datetime
    battle: StoredBattle | None = None
    state: str | None = None
    open: bool = True
    entries: Sequence[NewEntry] = ()
    posts: Sequence[NewPost] = ()
    wake: datetime | None = None
    people: Collection[int] | None = None
    images: Mapping[str, bytes] = field(default_factory=dict)
    copy_images: Mapping[int, Collection[str]] = field(default_factory=dict)
    interaction: int | None = None
    past: PackedLog[NewEntry] = field(default_factory=PackedLog)


@dataclass(frozen=True)
class OpenPost:
    """What a message says, kept for as long as new posts may be edits of it. `message` is None before it is sent."""

    document: str
    until: datetime
    message: int | None = None


@dataclass(frozen=True)
class Outgoing:
    """A claimed post. With `person` it is a DM.

    `attempts` counts this claim too, and `first_tried_at` is the time of the first. `nonce` is random and stays the
    same. `previous_message` is the last that was sent to the same place.
    """

    id: int
    channel: int
    server: int
    person: int | None
    battle: int | None
    document: str
    at: datetime
    nonce: str
    attempts: int
    first_tried_at: datetime
    previous_message: int | None
    open_post: OpenPost | None = None


@dataclass(frozen=True)
class Draft:
    id: str
    revision: int
    document: str


@dataclass(frozen=True)
class Shards:
    """The servers that one process serves: those where `(server >> 22) % count` is in `ids`, from `lowest` up."""

    ids: Collection[int] = (0,)
    count: int = 1
    lowest: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "ids", tuple(self.ids))  # so that it can be a key


EVERY_SHARD = Shards()
