"""An outcome for programs, as JSON, and for people, as plain text."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

import click

from bot.files import File
from bot.referee.messages import Post, Reply
from bot.referee.words.text import EMOJI, plain
from bot.terminal.session import Response

# One pass, so that what an escape or a code span holds is never read as markup.
_MARKDOWN = re.compile(
    r"\\(?P<escaped>[^\w\s]|_)|```\w*\n?(?P<block>(?s:.*?))\n?```|(?P<code>`[^`]+`)"
    r"|(?<=>) \(<t:\d+:R>\)"  # “in 2 days”, after the same time in full
    rf"|{EMOJI.pattern}"
    r"|<@!?(?P<person>\d+)>|<t:(?P<time>\d{1,11})(?::\w)?>|\*+|~~|__|\|\||^(?:-#|#{1,3}) |\u200b",
    re.MULTILINE,
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Folder:
    """Where pictures and downloads go. It is made when the first one does, and no file in it is ever replaced."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def save(self, file: File, stem: str | None = None) -> str:
        self.path.mkdir(parents=True, exist_ok=True)
        name = Path(Path(file.name).name)
        paths = (self.path / f"{stem or name.stem}{f'-{n}' * (n > 1)}{name.suffix}" for n in count(1))
        path = next(path for path in paths if not path.exists() or path.read_bytes() == file.data)
        path.write_bytes(file.data)
        return str(path)


def as_json(outcome: Response, line: int, folder: Folder, stem: str) -> dict[str, Any]:
    """Saves the outcome's files too, with names that begin with `stem`."""
    reply, refusal = outcome.reply, outcome.reply.refusal
    stem = f"{stem}-{line:03}"

    def message(shown: Reply | Post, kind: str) -> dict[str, Any]:
        image = shown.picture and {"image": folder.save(shown.picture, f"{stem}-{kind}"), "alt": shown.picture.alt}
        buttons = [button.label for row in shown.buttons for button in row if not button.disabled]
        return {"text": shown.text, **(image or {}), **({"buttons": buttons} if buttons else {})}

    def posted(post: Post) -> dict[str, Any]:
        edit = {"replaces": True} if post.replaces else {}
        return {**message(post, "post"), "pings": [each.name for each in post.pings], **edit}

    extras = {
        "error": refusal and {"code": refusal.code, **({"step": refusal.step} if refusal.step else {})},
        "file": reply.download and folder.save(reply.download),
        "posts": [posted(post) for post in outcome.posts],
        "dms": [{"to": outcome.names.get(reader, str(reader)), **message(dm, "dm")} for reader, dm in outcome.dms],
    }
    return {
        "line": line,
        "ok": refusal is None,
        **message(reply, "reply"),
        **reply.facts,
        **{key: value for key, value in extras.items() if value},
        "ms": round(outcome.ms, 1),
    }


def json_pieces(value: object) -> Iterator[str]:
    """The text of `json.dumps`, a key at a time, since a long flight's reach runs to hundreds of MB."""
    if not isinstance(value, Mapping) or (
        isinstance(value, dict) and not any(isinstance(each, Mapping) for each in value.values())
    ):
        yield json.dumps(value, default=dict)
        return
    yield "{"
    for number, (key, each) in enumerate(value.items()):
        yield f"{', ' * bool(number)}{json.dumps(str(key))}: "
        yield from json_pieces(each)
    yield "}"


def readable(result: Mapping[str, Any], outcome: Response, *, buttons: bool = True) -> str:
    """`result` is the outcome as JSON. What the channel sees has a bar beside it, and is not repeated in the reply."""
    posted = {line for post in result.get("posts", ()) for line in post["text"].split("\n") if line}
    private = "\n".join(line for line in result["text"].split("\n") if line not in posted)
    refused = "" if result["ok"] else "Refused. "
    hidden = {} if buttons else {"buttons": None}
    parts = [_block({**result, **hidden, "text": refused + private}, outcome.names, "  ", "red" if refused else None)]
    for post in [*result.get("posts", ()), *result.get("dms", ())]:
        heading = f"DM to @{plain(post['to'])}\n" if "to" in post else "(edited)\n" * ("replaces" in post)
        shown = {**post, **hidden, "text": heading + post["text"]}
        parts.append(_block(shown, outcome.names, click.style("  │ ", fg="blue")))
    return "\n\n".join(filter(None, parts)) + "\n"


def without_markdown(text: str, names: Mapping[int, str]) -> str:
    """The text as Discord would show it, and safe to send to a terminal."""

    def shown(found: re.Match[str]) -> str:
        if found["person"]:
            return "@" + names.get(int(found["person"]), found["person"])
        if found["time"]:
            return f"{datetime.fromtimestamp(int(found['time']), UTC).astimezone():%a %d %b %H:%M %Z}"
        return (found["escaped"] or found["block"] or found["code"] or found["emoji"] or "").replace("\u200b", "")

    return _CONTROL.sub("", _MARKDOWN.sub(shown, text))


def _block(message: Mapping[str, Any], names: Mapping[int, str], margin: str, colour: str | None = None) -> str:
    lines = without_markdown(message["text"], names).splitlines()
    if sys.stdout.isatty():
        width = min(shutil.get_terminal_size().columns - 5, 115)
        lines = [part for line in lines for part in textwrap.wrap(line, max(width, 20)) or [""]]
    return "\n".join(margin + line for line in [*(click.style(each, colour) for each in lines), *_trimmings(message)])


def _trimmings(message: Mapping[str, Any]) -> Iterator[str]:
    for key, title in ("image", "Picture"), ("file", "File"):
        if key in message:
            yield click.style(f"{title}: {message[key]}", fg="green")
    if message.get("buttons"):
        yield click.style(" ".join(f"[{label}]" for label in message["buttons"]), fg="cyan")
