"""From a caller's arguments to the engine's values. A wrong one is refused by its name."""

import os
import reprlib
from collections.abc import Iterable
from functools import cache
from numbers import Integral
from pathlib import Path

import numpy as np

from engine.corpus.study import Analyst
from engine.errors import CpmiError
from engine.models.pool import ModelPool
from engine.paths import cache_folder
from engine.scoring.cache import ScoreCache
from engine.scoring.service import ScoreService

Name = str | os.PathLike[str]


def text(argument: str, value: object) -> str:
    if not isinstance(value, str):
        raise CpmiError(f"{argument} must be a string, not {shown(value)}.")
    return value


def name(argument: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise CpmiError(f"{argument} must be a name or a path, not {shown(value)}.")
    return os.fsdecode(value)


def names(argument: str, value: object) -> tuple[str, ...]:
    """One name, or several."""
    several = value if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
    return tuple(name(argument, each) for each in several)


def count(argument: str, value: object, least: int = 0) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise CpmiError(f"{argument} must be a whole number, {least} or more, not {shown(value)}.")
    return int(value)


def flag(argument: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise CpmiError(f"{argument} must be True or False, not {shown(value)}.")
    return bool(value)


def shown(value: object) -> str:
    return " ".join(reprlib.repr(value).split())


def shared_analyst(device: str) -> Analyst:
    """Models stay loaded from one call to the next."""
    return _analyst(device, cache_folder())


@cache
def _analyst(device: str, folder: Path) -> Analyst:
    return Analyst(ScoreService(ScoreCache(folder), ModelPool(device)))
