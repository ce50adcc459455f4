"""glibc keeps the memory that a large job has freed, and keeps it apart for each thread. Other allocators do not."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call it before any thread starts."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def give_back() -> None:
    """Return what is free to the system. It takes a few milliseconds, and as long again to get it back."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
