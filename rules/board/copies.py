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
    copy = object.__new__(type(thing))
    vars(copy).update(values)
    return copy


@cache
def _field_names(kind: Any) -> frozenset[str]:
    return frozenset(each.name for each in fields(kind))
