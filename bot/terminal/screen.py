"""The messages whose buttons can still be pressed."""

import regex
from pydantic import BaseModel

from bot.referee.declaring.declare import answers_in_place
from bot.referee.messages import Buttons
from rules.names import fold, listed, quoted
from rules.refusal import Refusal

_REMEMBERED = 500
_SIGNS = regex.compile(r"[^\p{L}\p{N} ]")


class Message(BaseModel):
    """`reader` is None when the whole channel sees it. `buttons` maps labels to ids."""

    channel: int
    reader: int | None
    buttons: dict[str, str]
    id: int | None = None


class OpenForm(BaseModel):
    message: Message
    button: str


class ScriptScreen(BaseModel):
    """`forms` has the one that each person has open."""

    messages: list[Message] = []
    forms: dict[int, OpenForm] = {}

    def show(self, channel: int, reader: int | None, buttons: Buttons, id: int | None = None) -> None:
        """A post has an `id`, and takes the place of any that had it."""
        self.messages = [each for each in self.messages if id is None or each.id != id]
        if buttons:
            ids = {button.label: button.id for row in buttons for button in row if not button.disabled}
            message = Message(channel=channel, reader=reader, buttons=ids, id=id)
            self.messages = [*self.messages[-_REMEMBERED:], message]

    def labels(self, channel: int, reader: int) -> list[str]:
        """Newest first."""
        return list(dict.fromkeys(label for message in self._seen(channel, reader) for label in message.buttons))

    def at_hand(self, channel: int, reader: int) -> list[str]:
        """The labels on the newest post, and then on any private message that has come since."""
        seen = self._seen(channel, reader)
        post = next((each for each in seen if each.reader is None), None)
        return list(dict.fromkeys(label for each in (post, *seen[:1]) if each for label in each.buttons))

    def find(self, channel: int, reader: int, label: str) -> tuple[Message, str]:
        """The newest message with that button, and the button's id.

        A label's arrows and emoji may be left out, and one with a number or letter goes by that or by the rest.
        """
        for message in self._seen(channel, reader):
            for spelling in fold, _words, lambda shown: fold(shown.partition(". ")[0]), _unnumbered:
                ids = [button for shown, button in message.buttons.items() if spelling(shown) == fold(label) != ""]
                if len(ids) == 1:
                    return message, ids[0]
        there = listed(self.labels(channel, reader), most=25)
        hint = f" The buttons are {there}." if there else ""
        raise Refusal("not_found", f"No message that you can see has a button called {quoted(label)}.{hint}")

    def open_form(self, channel: int, reader: int) -> OpenForm:
        if reader not in self.forms or self.forms[reader].message.channel != channel:
            raise Refusal("not_found", "You have no form open here. !press the button or menu entry that opens one.")
        return self.forms[reader]

    def answered(self, message: Message, button: str) -> None:
        """The answer to some buttons takes the place of their message."""
        if message.reader is not None and answers_in_place(button):
            self.messages = [each for each in self.messages if each != message]

    def _seen(self, channel: int, reader: int) -> list[Message]:
        return [each for each in reversed(self.messages) if each.channel == channel and each.reader in (None, reader)]


def _unnumbered(label: str) -> str:
    return fold(label.partition(". ")[2])


def _words(label: str) -> str:
    return fold(_SIGNS.sub("", label))
