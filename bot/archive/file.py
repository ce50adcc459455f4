"""The export file, as docs/export-format.md describes it. A released version must always stay readable."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from typing import IO, Annotated, Literal, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from bot.referee.documents import BATTLE, RECORD
from rules import limits
from rules.battle.log import Record
from rules.battle.state import Battle
from rules.names import quoted
from rules.refusal import Refusal
from storage.commit import image_id
from storage.packed import PackedLog
from storage.records import Entry, NewEntry

M = TypeVar("M", bound=BaseModel)

FORMAT = "wingover-battle"
VERSION = 3
MANIFEST, LOG, ART = "battle.json", "log.jsonl", "art/"
ART_ID = re.compile(r"[0-9a-f]{32}")

_LONGEST_DOCUMENT = 8 * 2**20  # parsed, JSON takes many times its length
_MOST_FILES = 5_000
_NOT_AN_EXPORT = "That is not a file from /battle export."
_UNZIP_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


class _Checked(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class _Preamble(_Checked):
    format: Literal["wingover-battle"]
    version: Annotated[int, Field(ge=1)]


class _Manifest(_Preamble):
    entries: int
    art: list[Annotated[str, Field(pattern=f"^{ART_ID.pattern}$")]]
    battle: Battle


class Logged(_Checked):
    """One line of the log."""

    round: Annotated[int, Field(ge=0, le=10**6)]
    at: AwareDatetime
    record: Record

    def entry(self) -> NewEntry:
        return NewEntry(self.round, RECORD.write(self.record), self.at)


@dataclass(frozen=True)
class Contents:
    battle: Battle
    log: PackedLog[Entry] = field(default_factory=PackedLog)
    art: Mapping[str, bytes] = field(default_factory=dict)


def damaged(cause: str) -> Refusal:
    return Refusal("unreadable", f"That export is damaged: {cause}. Nothing was imported.")


def require_size(size: int, when: str = "") -> None:
    if size > limits.IMPORT_BYTES:
        most = limits.IMPORT_BYTES // 2**20
        raise Refusal("limit", f"An import may be {most} MB at most; this one is {size / 2**20:,.1f} MB{when}.")


def write(contents: Contents) -> bytes | None:
    """The same contents always give the same bytes. None if they are more than an import may be."""
    head = {"format": FORMAT, "version": VERSION, "entries": len(contents.log), "art": sorted(contents.art)}
    files: dict[str, Iterable[bytes]] = {
        MANIFEST: [json.dumps({**head, "battle": json.loads(BATTLE.write(contents.battle))}, indent=1).encode()],
        LOG: map(_line, contents.log),
        **{ART + id: [data] for id, data in sorted(contents.art.items())},
    }
    if len(contents.log) > limits.IMPORT_ENTRIES or len(files) > _MOST_FILES:
        return None
    packed, size = BytesIO(), 0
    with ZipFile(packed, "w") as archive:
        for name, parts in files.items():
            member = ZipInfo(name)
            member.compress_type = ZIP_STORED if name.startswith(ART) else ZIP_DEFLATED
            with archive.open(member, "w") as file:
                for part in parts:
                    if (size := size + file.write(part)) > limits.IMPORT_BYTES:
                        return None
    return packed.getvalue()


def _line(entry: Entry) -> bytes:
    return f'{{"round":{entry.round},"at":"{entry.at.isoformat()}","record":{entry.document}}}\n'.encode()


class ExportReader:
    """Refuses a file that is not whole and well formed. Whether its battle makes sense is for `soundness`."""

    def __init__(self, data: bytes) -> None:
        require_size(len(data))
        self._archive = _opened(data)
        self._members = _members(self._archive.infolist())
        text = self._read(MANIFEST, _LONGEST_DOCUMENT)
        if (version := _parsed(_Preamble, text, MANIFEST).version) > VERSION:
            raise Refusal(
                "unreadable",
                f"That export is from a newer Wingover: its format is version {version}, and this bot reads up to "
                f"{VERSION}. Ask the bot's host to upgrade.",
            )
        self._manifest = _parsed(_Manifest, text, MANIFEST)
        self.battle = self._manifest.battle
        if self._manifest.entries > limits.IMPORT_ENTRIES:
            raise Refusal("limit", f"An import may have {limits.IMPORT_ENTRIES:,} log entries.")

    def log(self) -> Iterator[Logged]:
        number = 0
        for number, line in enumerate(filter(bytes.strip, self._lines(LOG, limits.IMPORT_BYTES)), 1):
            if number > self._manifest.entries or len(line) > _LONGEST_DOCUMENT:
                raise damaged(f"the log is longer than it should be, at entry {number}")
            yield _parsed(Logged, line, f"log entry {number}")
        if number != self._manifest.entries:
            raise damaged(f"the log has {number} of its {self._manifest.entries} entries")

    def art(self) -> Iterator[tuple[str, bytes]]:
        """Pictures are cached by id for all battles, so an id must be the hash of its own picture."""
        for id in dict.fromkeys(self._manifest.art):
            if image_id(data := self._read(ART + id, limits.UPLOAD_BYTES)) != id:
                raise damaged(f"the picture {ART}{id} has been changed")
            yield id, data

    def _read(self, name: str, most: int) -> bytes:
        with self._open(name, most) as file:
            return file.read(most + 1)  # never more, whatever the packed data holds

    def _lines(self, name: str, most: int) -> Iterator[bytes]:
        with self._open(name, most) as file:
            yield from iter(lambda: file.readline(_LONGEST_DOCUMENT + 1), b"")

    @contextmanager
    def _open(self, name: str, most: int) -> Iterator[IO[bytes]]:
        if (member := self._members.get(name)) is None:
            raise damaged(f"{name} is missing")
        if member.file_size > most:
            raise Refusal("limit", f"In an import, {name} may be {most // 2**20} MB at most.")
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Python unpacks the others with no bound
            raise damaged(f"{name} is packed by a method other than Deflate")
        try:
            with self._archive.open(member) as file:
                yield file
        except _UNZIP_ERRORS:
            raise damaged(f"{name} cannot be unpacked") from None


def _opened(data: bytes) -> ZipFile:
    if not data.startswith(b"PK"):
        raise Refusal("unreadable", f"{_NOT_AN_EXPORT} Attach the .zip file as it was given to you.")
    if data.count(b"PK\x01\x02") > 2 * _MOST_FILES:  # before the list of them is built in memory
        raise Refusal("limit", f"An import may hold {_MOST_FILES:,} files.")
    try:
        return ZipFile(BytesIO(data))
    except _UNZIP_ERRORS:
        raise damaged("it is cut short, or its list of files cannot be read") from None


def _members(members: list[ZipInfo]) -> dict[str, ZipInfo]:
    """By name within the folder that holds the manifest, since zipping a folder again adds a level."""
    require_size(sum(member.file_size for member in members), " when unpacked")
    manifests = [member.filename for member in members if member.filename.rpartition("/")[2] == MANIFEST]
    if len(manifests) != 1:
        raise Refusal("unreadable", f"{_NOT_AN_EXPORT} It must hold one {MANIFEST}, and it holds {len(manifests)}.")
    return {member.filename.removeprefix(manifests[0].removesuffix(MANIFEST)): member for member in members}


def _parsed(model: type[M], text: bytes, where: str) -> M:
    try:
        return model.model_validate_json(text.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        key = ".".join(map(str, fault["loc"]))
        what = f"in {where}, {quoted(key)} is wrong" if key else f"{where} cannot be read"
        raise damaged(f"{what} ({fault['msg'][:200]})") from None
