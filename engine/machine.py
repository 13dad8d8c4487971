"""What this process may use of the machine."""

import ctypes
import os
import sys
from contextlib import suppress
from pathlib import Path

CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
NICENESS = 5  # no more, since the thread holds Python's lock at times


def all_cores() -> int:
    """A job on a shared machine is often given only some of its cores."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def give_way() -> None:
    """Let this thread, and those that torch starts from it, yield to the others.

    Call it before torch is imported. Its threads would wait for each other by spinning, which makes a model
    several times slower once anything else needs one of their cores.
    """
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    if sys.platform == "linux":  # elsewhere a priority is the whole process's
        os.nice(NICENESS)


def free_memory() -> int:
    """In bytes."""
    import psutil

    memory = psutil.virtual_memory()
    # macOS compresses other programs' memory, and makes swap space, only once it is asked for more.
    free = memory.total if sys.platform == "darwin" else memory.available + psutil.swap_memory().free
    with suppress(OSError, ValueError):  # no container, or no limit
        free = min(free, max(0, int(CONTAINER_LIMIT.read_text()) - psutil.Process().memory_info().rss))
    return free


def hand_back_memory() -> None:
    """Linux's usual allocator keeps freed blocks of a layer's size, though it can seldom use them again."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
