"""The rules and the refusals speak of a GM, and a `/play` battle has none."""

import re

_OF_A_GM = re.compile(
    r",? and the GM rules on the \w+| until the GM places it[^.]*| or a GM(?= may)"
    r"| (?:(?:A|The) GM (?:can|gives)|Ask the GM)\b[^.]*\."
)


def without_gm(text: str) -> str:
    """For our own words, never a user's."""
    return _OF_A_GM.sub("", text)
