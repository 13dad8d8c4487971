"""Students' Sentence pages are drawn one at a time.

Python shares its time evenly among threads, so fifty of those pages at once would slow the lesson fifty-fold.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_turn = threading.Lock()
_this_thread = threading.local()


@contextmanager
def in_turn() -> Iterator[None]:
    with _turn:
        _this_thread.has_turn = True
        try:
            yield
        finally:
            _this_thread.has_turn = False


@contextmanager
def stepping_aside() -> Iterator[None]:
    """For a page that waits. It then queues for a new turn."""
    if has_turn := getattr(_this_thread, "has_turn", False):
        _turn.release()
    try:
        yield
    finally:
        if has_turn:
            _turn.acquire()
