"""An import's pictures wait on disk until they are saved. In memory they would add to whatever the bot does next."""

import weakref
from collections.abc import Iterable, Iterator, Mapping
from tempfile import SpooledTemporaryFile

_IN_MEMORY = 4 * 2**20  # bytes


class Spool(Mapping[str, bytes]):
    """Its file goes when it does."""

    def __init__(self, pictures: Iterable[tuple[str, bytes]]) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._places = {id: (self._file.tell(), self._file.write(data)) for id, data in pictures}

    def __getitem__(self, id: str) -> bytes:
        start, length = self._places[id]
        self._file.seek(start)
        return self._file.read(length)

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
