"""The two or three characters on a token, and names cut to fit beside it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count, takewhile
from operator import eq
from unicodedata import east_asian_width

import regex

from renders.drawing.fonts import brief, can_draw, characters
from renders.drawing.layout import column_name
from renders.scene import Token
from rules.answers import Spot
from rules.names import fold

_NUMBERED = regex.compile(r"(.*?)[\s#-]*([0-9]{1,3})")
_SIGN = regex.compile(r"[\p{L}\p{N}\p{So}]")
_NAME_LENGTH = 20
_ARTICLES = {"the", "a", "an", "of"}
_LOOKALIKES = str.maketrans("авекмнорстухαβεζηικμνορτυχl10", "abekmhopctyxabezhikmnoptyxiio")


@lru_cache(maxsize=2048)
def series(name: str) -> tuple[str, str]:
    """`Goblin 12` as ("Goblin", "12"). A name with no number has an empty one."""
    found = _NUMBERED.fullmatch(name)
    return (found[1], found[2]) if found and not found[1][-1:].isdigit() else (name, "")


def names_of(tokens: Iterable[Token]) -> dict[str, str]:
    """How to write the name of each unit and rider, and of each series."""
    names = [each.name for token in tokens for each in (token, *token.riders)]
    return briefs([*names, *(series(name)[0] for name in names)], _NAME_LENGTH)


def briefs(names: Iterable[str], most: int) -> dict[str, str]:
    """Each name in `most` characters. Those that would read alike lose their middle, or else stay whole."""
    short = {name: brief(name, most) for name in names}
    if all(map(eq, short, short.values())):
        return short
    alike: dict[str, list[str]] = {}
    for name, cut in short.items():
        alike.setdefault(cut, []).append(name)
    for group in (sorted(group) for group in alike.values() if len(group) > 1):
        for index, name in enumerate(group):
            nearest = [*group[max(index - 1, 0) : index], *group[index + 1 : index + 2]]
            short[name] = _without_middle(name, nearest, most)
    uses = Counter(short.values())
    return {name: cut if uses[cut] == 1 else name for name, cut in short.items()}


def _without_middle(name: str, others: Sequence[str], most: int) -> str:
    """Its start, and the word in which it parts from the others."""
    signs, tail = characters(name), most // 2
    if len(signs) <= most:
        return name
    shared = max(len(list(takewhile(bool, map(eq, signs, characters(other))))) for other in others)
    earliest = max(shared - tail + 2, 1)
    words = (at for at in range(min(shared, len(signs) - 1), earliest - 1, -1) if signs[at - 1] == " ")
    ending = brief("".join(signs[next(words, earliest) :]), tail)
    return brief(name, most - len(characters(ending))) + ending


def labels(names: Sequence[str]) -> list[str]:
    """A label for each name, no two alike to the eye. A series shares its letter, and earlier names choose first.

    Characters that no font here can draw are passed over; a name with no others gets a number.
    """
    groups: dict[tuple[str, bool], list[tuple[int, str]]] = {}
    for index, name in enumerate(names):
        stem, number = series(name)
        groups.setdefault((stem, bool(number)), []).append((index, number))
    chosen: dict[int, str] = {}
    taken: set[str] = set()
    for (stem, numbered), members in groups.items():
        prefix = next(
            each
            for each in _prefixes(stem, numbered)
            if all(_look(each + number) not in taken for _, number in members)
        )
        for index, number in members:
            label, again = prefix + number, count(2)
            while _look(label) in taken:
                label = f"{prefix}{number}.{next(again)}"
            chosen[index] = label
            taken.add(_look(label))
    return [chosen[index] for index in range(len(names))]


def tabs(names: Sequence[str], labels: Sequence[str]) -> list[str]:
    """For units that look the same, the least that tells them apart: a number, an initial, or else the whole label."""
    parts = [series(name) for name in names]
    if len(names) == 1:
        return [parts[0][1]]
    one_series = len({stem for stem, number in parts if number}) == 1
    short = [
        (number if one_series else label) if number else label[0] if label.isascii() else characters(label)[0]
        for (_, number), label in zip(parts, labels, strict=True)
    ]
    uses = Counter(map(_look, short))
    short = [tab if uses[_look(tab)] == 1 else label for tab, label in zip(short, labels, strict=True)]
    return short if len({*map(_look, short)}) == len(short) else list(labels)


def lettered(spots: Iterable[Spot]) -> list[tuple[str, Spot]]:
    """The places of a reach from A on: the nearest first, and the risky last. Where the unit stands has no letter."""
    letters = map(column_name, count())
    ordered = sorted(spots, key=lambda spot: (spot.risky, spot.moves, spot.name))
    return [(next(letters) if spot.moves else "", spot) for spot in ordered]


def _prefixes(stem: str, numbered: bool) -> Iterator[str]:
    words = [word for word in stem.split() if word.lower() not in _ARTICLES] or stem.split()
    spelled = list(filter(None, map(_signs, words)))
    first = ""
    if spelled:
        first, *rest = (sign for word in spelled for sign in word)
        first = first.upper()
        if numbered or not rest or east_asian_width(first[0]) in "WF" or len(first) > 1:
            yield first
        yield from (first + word[0].upper() for word in reversed(spelled[1:]))
        yield from (first + sign.lower() for sign in rest)
    elif numbered:
        yield ""
    yield from (f"{first}{number}{'.' * numbered}" for number in count(2 if first else 1))


def _signs(word: str) -> Sequence[str]:
    if word.isascii() and word.isalnum():
        return word
    return [each for each in characters(word) if _SIGN.search(each) and can_draw(each)]


@lru_cache(maxsize=2048)
def _look(label: str) -> str:
    return (label.lower() if label.isascii() and label.isalnum() else fold(label)).translate(_LOOKALIKES)
