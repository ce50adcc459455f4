"""Copies of large frozen dataclasses, for the few that every move of a group makes."""

from dataclasses import fields
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")


def altered(thing: T, **changes: Any) -> T:
    """As `dataclasses.replace`, in a fifth of the time: it does not go through `__init__`."""
    values, names = vars(thing) | changes, _field_names(type(thing))  # type: ignore[arg-type]
    if len(values) > len(names):
        for name in values.keys() - names:  # what its cached properties have kept
            assert name not in changes, name
            del values[name]
    return made_of(type(thing), values)


def made_of(kind: type[T], values: dict[str, Any]) -> T:
    """It takes over the dictionary, which must hold every field."""
    thing = object.__new__(kind)
    object.__setattr__(thing, "__dict__", values)
    return thing


@cache
def _field_names(kind: Any) -> frozenset[str]:
    return frozenset(each.name for each in fields(kind))
