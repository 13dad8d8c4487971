"""Compiling with numba, on any kind of install."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(*signature: str, **options: Any) -> Callable[[Any], Any]:
    """`njit`, with the machine code kept on disk wherever that can be done."""

    def decorate(function: Any) -> Any:
        try:
            return njit(*signature, cache=True, **options)(function)
        except RuntimeError:  # no folder can be written: compile on each start
            return njit(*signature, **options)(function)

    return decorate
