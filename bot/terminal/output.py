"""An outcome for programs, as JSON, and for people, as plain text."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

import click

from bot.referee.messages import File, Post, Reply
from bot.terminal.session import Outcome

# One pass, so that what an escape or a code span holds is never read as markup.
_MARKDOWN = re.compile(
    r"\\(?P<escaped>[^\w\s]|_)|```\w*\n?(?P<block>(?s:.*?))\n?```|`(?P<code>[^`]+)`"
    r"|<@!?(?P<person>\d+)>|<t:(?P<time>\d{1,11})(?::\w)?>|\*+|~~|__|^(?:-#|#{1,3}) |\u200b",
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


def as_json(outcome: Outcome, line: int, folder: Folder, stem: str) -> dict[str, Any]:
    """Saves the outcome's files too, with names that begin with `stem`."""
    reply, refusal = outcome.reply, outcome.reply.refusal
    stem = f"{stem}-{line:03}"

    def message(shown: Reply | Post, kind: str) -> dict[str, Any]:
        image = shown.picture and {"image": folder.save(shown.picture, f"{stem}-{kind}"), "alt": shown.picture.alt}
        buttons = [button.label for row in shown.buttons for button in row]
        return {"text": shown.text, **(image or {}), **({"buttons": buttons} if buttons else {})}

    extras = {
        "error": refusal and {"code": refusal.code, **({"step": refusal.step} if refusal.step else {})},
        "file": reply.download and folder.save(reply.download),
        "posts": [{**message(post, "post"), "pings": [each.name for each in post.pings]} for post in outcome.posts],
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


def readable(result: Mapping[str, Any], outcome: Outcome) -> str:
    """`result` is the outcome as JSON. The reply is indented, and what the channel sees has a bar beside it."""
    reply = _message(result, outcome.names)
    parts = [textwrap.indent(reply if result["ok"] else click.style(f"Refused. {reply}", fg="red"), "  ")]
    for post in [*result.get("posts", ()), *result.get("dms", ())]:
        heading = f"DM to @{post['to']}\n" if "to" in post else ""
        bar = click.style("  │ ", fg="blue")
        parts.append(textwrap.indent(heading + _message(post, outcome.names), bar, lambda _: True))
    return "\n\n".join(part for part in parts if part.strip()) + "\n"


def without_markdown(text: str, names: Mapping[int, str]) -> str:
    """The text as Discord would show it, and safe to send to a terminal."""

    def shown(found: re.Match[str]) -> str:
        if found["person"]:
            return "@" + names.get(int(found["person"]), found["person"])
        if found["time"]:
            return f"{datetime.fromtimestamp(int(found['time']), UTC).astimezone():%a %d %b %H:%M %Z}"
        return (found["escaped"] or found["block"] or found["code"] or "").replace("\u200b", "")

    return _CONTROL.sub("", _MARKDOWN.sub(shown, text))


def _message(message: Mapping[str, Any], names: Mapping[int, str]) -> str:
    return "\n".join(filter(None, [without_markdown(message["text"], names), *_trimmings(message)]))


def _trimmings(message: Mapping[str, Any]) -> Iterator[str]:
    for key, title in ("image", "Picture"), ("file", "File"):
        if key in message:
            yield click.style(f"{title}: {message[key]}", fg="green")
    if "buttons" in message:
        yield click.style(" ".join(f"[{label}]" for label in message["buttons"]), fg="cyan")
