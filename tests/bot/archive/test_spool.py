import os
import tracemalloc

from bot.archive.spool import Spool


def test_pictures_come_back_whole_in_any_order():
    pictures = {"small": b"a", "empty": b"", "large": os.urandom(5 * 2**20), "last": b"z" * 9}
    spool = Spool(pictures.items())
    assert {id: spool[id] for id in reversed(pictures)} == pictures
    assert (list(spool), spool.get("other")) == (list(pictures), None)


def test_many_pictures_are_not_kept_in_memory():
    tracemalloc.start()
    try:
        spool = Spool((str(number), bytes(2**20)) for number in range(40))
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert len(spool) == 40
    assert held < 4 * 2**20
