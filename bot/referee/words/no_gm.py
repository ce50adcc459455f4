"""The rules and the refusals speak of a GM, and a `/play` battle has none."""

import re

_OF_A_GM = re.compile(
    r",? and the GM rules on the \w+| until the GM places it[^.]*| or a GM(?= may)|(?<=⚠️ )For the GM: "
    r"| (?:(?:A|The) GM (?:can|gives)|Ask the GM)\b[^.]*\."
    r"| and the GMs(?= can see)|(?<=Only )the GM and | Only a GM's export[^.]*\."
)
_ALL_OF_A_GM = re.compile(r"The GM (?:changes them with [^.]*|has changed no house rule)\.")


def without_gm(text: str) -> str:
    """A quotation is a user's, and stays as it is."""
    lines = (line for line in text.split("\n") if not _ALL_OF_A_GM.fullmatch(line))
    return "\n".join(line if line.startswith(">") else _OF_A_GM.sub("", line) for line in lines)
