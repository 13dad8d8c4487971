"""From a caller's arguments to the engine's values. A wrong one is refused by its name."""

import inspect
import os
from collections.abc import Callable
from numbers import Real
from typing import Any, TypeVar

from engine.errors import CpmiError
from engine.report.options import shown
from engine.tasks import options_of

Name = str | os.PathLike[str]
Function = TypeVar("Function", bound=Callable[..., Any])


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


def with_keywords(task: str) -> Callable[[Function], Function]:
    """Shows the task's options in `help()` and in a notebook's completions."""

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        rest = (each for name, each in options_of(task).table().items() if name not in signature.parameters)
        keywords = (
            inspect.Parameter(each.name, inspect.Parameter.KEYWORD_ONLY, default=each.default)
            for each in rest
        )
        function.__signature__ = signature.replace(parameters=[*own, *keywords])  # type: ignore[attr-defined]
        return function

    return decorate
