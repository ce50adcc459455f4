"""A battle's whole log in memory. As text, the longest that may be imported would take several hundred MB."""

import pickle
from collections.abc import Iterable, Iterator
from typing import Generic, Protocol, TypeVar

from isal import isal_zlib


class _Documented(Protocol):
    @property
    def document(self) -> str: ...


E = TypeVar("E", bound=_Documented)

_BATCH_LENGTH = 500_000  # characters


class PackedLog(Generic[E]):
    """Entries in order, compressed a batch at a time. It can be gone through any number of times."""

    def __init__(self, entries: Iterable[E] = ()) -> None:
        self._packed: list[bytes] = []
        self._loose: list[E] = []
        self._count = self._loose_length = 0
        self.extend(entries)

    def extend(self, entries: Iterable[E]) -> None:
        for entry in entries:
            self._loose.append(entry)
            self._count += 1
            self._loose_length += len(entry.document)
            if self._loose_length > _BATCH_LENGTH:
                self._packed.append(isal_zlib.compress(pickle.dumps(self._loose), 1))
                self._loose, self._loose_length = [], 0

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[E]:
        for batch in self._packed:
            yield from pickle.loads(isal_zlib.decompress(batch))
        yield from self._loose
