"""The prompt, which completes commands and options, and offers what Discord's autocomplete would."""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterable, Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from bot.referee.declaring.declare import COMMANDS, Command, Option
from bot.referee.messages import Suggestion
from bot.terminal.script import DIRECTIONS, split_command, split_options, split_speaker
from bot.terminal.session import Session
from rules.battle.units import Person
from rules.names import fold
from rules.refusal import Refusal

_WAYS_OUT = {"exit", "quit", "/exit", "/quit"}


Speaker = Callable[[], Awaitable[str]]


async def typed_lines(session: Session, speaker: Speaker | None = None) -> AsyncIterator[str]:
    """Until Ctrl-D. Ctrl-C drops the line being typed."""
    prompt: PromptSession[str] = PromptSession("> ", completer=Completions(session, speaker))
    while True:
        try:
            line = await prompt.prompt_async()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        if fold(line) in _WAYS_OUT:
            return
        for each in line.split("\n"):  # a paste
            yield each


class Completions(Completer):
    """`speaker` says whose a line is that names nobody, if not the GM's."""

    def __init__(self, session: Session, speaker: Speaker | None = None) -> None:
        self._session, self._speaker = session, speaker

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        """The referee answers asynchronously, so the prompt calls the other method."""
        return ()

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        text = document.text_before_cursor.lstrip()
        if self._speaker and text.startswith(("/", "!")):
            text = f"@{await self._speaker()} {text}"
        try:
            found = await self._complete(*split_speaker(text))
        except Refusal:
            return
        for completion in found:
            yield completion

    async def _complete(self, speaker: Person, text: str) -> list[Completion]:
        starts = {f"/{name} ": command.help for name, command in COMMANDS.items()}
        starts |= {f"!{word} ": "" for word in DIRECTIONS if word != "press"}
        labels = self._session.screen.labels(self._session.channel, speaker.id)
        starts |= {f"!press {label}": "" for label in labels}
        if found := [each for each in _starting(text, starts) if len(each.text) > len(text)]:
            return found
        if not text.startswith("/"):
            return []
        command, options = split_command(text)
        word = options.rpartition(" ")[2]
        names = list(_starting(word, _unused(command, options)))
        if word and options == word and names:
            return names
        typed = list(split_options(command, options))
        return [*names, *(await self._values(speaker, command, typed) if typed else ())]

    async def _values(self, speaker: Person, command: Command, typed: list[tuple[Option, str]]) -> list[Completion]:
        option, partial = typed[-1][0], typed[-1][1].lstrip()
        if choices := ("true", "false") if option.kind is bool else option.about.choices:
            found = [Suggestion(choice, choice) for choice in choices if fold(choice).startswith(fold(partial))]
        elif option.about.suggest:
            values = {each.name: value.lstrip() for each, value in typed if each.kind is str or each is option}
            found = await self._session.referee.suggest(
                self._session.caller(speaker), command.name, option.name, values
            )
        else:
            found = []
        return [Completion(each.value, -len(partial), display=each.label) for each in found]


def _unused(command: Command, options: str) -> dict[str, str]:
    given = {word.partition(":")[0] for word in options.lower().split() if ":" in word}
    return {f"{name}:": option.about.help for name, option in command.options.items() if name not in given}


def _starting(typed: str, helps: dict[str, str]) -> Iterator[Completion]:
    for text, about in helps.items():
        if text.lower().startswith(typed.lower()):
            yield Completion(text, -len(typed), display_meta=about)
