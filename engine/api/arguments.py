"""From a caller's arguments to the engine's values. A wrong one is refused by its name."""

import os
from numbers import Integral, Real

import numpy as np

from engine.errors import CpmiError
from engine.report.options import shown
from engine.treebank.typed import languages
from engine.trees.decoding import Decoding

Name = str | os.PathLike[str]


def text(argument: str, value: object) -> str:
    if not isinstance(value, str):
        raise CpmiError(f"{argument} must be a string, not {shown(value)}.")
    return value


def name(argument: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike) or "\0" in os.fsdecode(value):
        raise CpmiError(f"{argument} must be a name or a path, not {shown(value)}.")
    return os.fsdecode(value)


def number(argument: str, value: object) -> float:
    if not isinstance(value, Real) or isinstance(value, bool):
        raise CpmiError(f"{argument} must be a number, not {shown(value)}.")
    return float(value)


def seed(value: object) -> int:
    if (whole := _whole(value)) is None:
        raise CpmiError(f"seed must be a whole number, not {shown(value)}.")
    return whole


def flag(argument: str, value: object) -> bool:
    if not isinstance(value, Integral | np.bool_) or value not in (0, 1):
        raise CpmiError(f"{argument} must be True or False, not {shown(value)}.")
    return bool(value)


def decoding(decoder: object, symmetrize: object = "sum", absolute: object = False) -> Decoding:
    return Decoding(text("decoder", decoder), text("symmetrize", symmetrize), flag("absolute", absolute))


def language(value: object) -> str:
    if (code := text("language", value)) not in languages():
        raise CpmiError(f"Unknown language {code!r}. Choose from {', '.join(sorted(languages()))}.")
    return code


def _whole(value: object) -> int | None:
    is_whole = isinstance(value, Integral) or (isinstance(value, Real) and float(value).is_integer())
    return int(value) if is_whole and not isinstance(value, bool) else None  # type: ignore[call-overload]
