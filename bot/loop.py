"""The event loop of a long-running bot."""

import gc
import sys
from collections.abc import Coroutine
from typing import Any

from bot.memory import share_one_heap

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run  # a move makes dozens of trips to SQLite's threads, and uvloop's are cheaper

_YOUNG_OBJECTS = 20_000  # a move makes thousands that last only as long as it does
_THREAD_SLICE = 0.001  # seconds; while a file is worked on in a thread, the loop waits this long for the GIL


def run_bot(main: Coroutine[Any, Any, None]) -> None:
    """Call it after the imports, which the garbage collector then never looks through again."""
    share_one_heap()
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)
    sys.setswitchinterval(_THREAD_SLICE)
    run(main)
