"""Names as people type them: any case, accents, spacing or style of apostrophe."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import TypeVar

import regex
from rapidfuzz import fuzz, process

from rules import limits
from rules.refusal import Refusal

T = TypeVar("T")

_PUNCTUATION = str.maketrans(
    {**dict.fromkeys("‘’‛ʼ`´′", "'"), **dict.fromkeys("“”„″", '"'), **dict.fromkeys("‐‑‒–—−", "-")}
)
# Control characters, and those that reorder or hide text. Joiners stay: emoji and several scripts need them.
_INVISIBLE = regex.compile(r"[\p{Cc}\p{Cs}\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
# The marks of other scripts tell words apart, so only these accents are ignored.
_ACCENTS = regex.compile(r"[\u0300-\u036f\ufe0e\ufe0f]")
_SIGNS = regex.compile(r"[-/_]")  # air raft will do for air/raft
_WHOLE_WORDS = ("", "all", "none")  # never short for Alley or Nonesuch
_LISTED = 8


def tidy(text: str) -> str:
    """The text on one line, with single spaces and nothing invisible."""
    return " ".join(_INVISIBLE.sub("", " ".join(text.split())).split())


def fold(text: str) -> str:
    """The form in which two spellings of one name are equal."""
    if text.isascii() and text.isprintable():  # most are, and a command may fold every unit's name
        return " ".join(text.translate(_PUNCTUATION).lower().split())
    spelled_out = unicodedata.normalize("NFKD", tidy(text).translate(_PUNCTUATION))
    return unicodedata.normalize("NFC", _ACCENTS.sub("", spelled_out)).casefold()


def without_the(folded: str) -> str:
    """People put it before Ogre, and leave it off The Gate."""
    return folded.removeprefix("the ")


def new_name(text: str, what: str = "name") -> str:
    """A name fit to store."""
    name = unicodedata.normalize("NFC", tidy(text))
    if not fold(name).strip("\u200c\u200d "):
        raise Refusal("unreadable", f"The {what} is empty.")
    if len(name) > limits.NAME_LENGTH:
        raise Refusal("limit", f"A {what} may have {limits.NAME_LENGTH} characters; this one has {len(name)}.")
    return name


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest as it is."""
    return text[:1].upper() + text[1:]


def counted(count: float, one: str, many: str | None = None) -> str:
    return f"{count:g} {one if count == 1 else many or one + 's'}"


def clipped(text: str, length: int) -> str:
    """At most `length` characters, never cut inside one."""
    if len(text) <= length:
        return text
    return "".join(regex.findall(r"\X", text[:length])[:-1]) + "…"


def listed(words: Iterable[str], last: str = "and", most: int | None = None) -> str:
    """`A, B and C`, or `A, B and 7 more` past `most`."""
    words = list(words)
    if most is not None and len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most} more"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(text: str) -> str:
    """What someone typed, short enough to repeat in a refusal."""
    text = tidy(text)
    return f"“{text[:60]}…”" if len(text) > 60 else f"“{text}”"


def pick(text: str, among: Iterable[T], what: str, name: Callable[[T], str] = str) -> T:
    """The one thing with this name or unique prefix. Several are listed; a near miss is suggested, never assumed."""
    folded = [(fold(name(each)), each) for each in among]
    for wanted in dict.fromkeys([fold(text), fold(text).strip("\"' ")]):
        matches = [each for key, each in folded if key == wanted] or [
            each for key, each in folded if _short_for(wanted, key)
        ]
        if len(matches) == 1:
            return matches[0]
        if matches:
            choices = listed(map(name, matches), "or", _LISTED)
            raise Refusal("ambiguous", f"{quoted(text)} could be {choices}. Which {what} do you mean?")
    bare = without_the(fold(text).strip("\"' "))
    if len(alike := [each for key, each in folded if bare in map(without_the, (key, _SIGNS.sub(" ", key)))]) == 1:
        return alike[0]
    near = process.extractOne(fold(text), [key for key, _ in folded], scorer=fuzz.WRatio, score_cutoff=72)
    if near:
        hint = f" Did you mean {name(folded[near[2]][1])}?"
    else:
        hint = f" Choose {listed((name(each) for _, each in folded), 'or', _LISTED)}." if folded else ""
    raise Refusal("not_found", f"There is no {what} called {quoted(text)}.{hint}")


def _short_for(typed: str, name: str) -> bool:
    """Goblin 1 is not short for Goblin 12."""
    at = len(typed)
    return typed not in _WHOLE_WORDS and name.startswith(typed) and not name[at - 1 : at + 1].isdigit()


def within(text: str, most: int, what: str) -> str:
    if len(text) > most:
        raise Refusal("limit", f"The {what} may have {most:,} characters; this has {len(text):,}.")
    return text
