"""SyntaxGym's formulas, such as `(3;%odd%) > (3;%plain%)`. They are parsed, and never run as code."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from engine.errors import CpmiError
from engine.stats.estimate import Floats
from engine.tasks.stimuli.regions import place_of

TIE = 1e-4  # nats; the same words in another batch can differ by less
EQUAL_WITHIN = 1e-3
MAX_CHARACTERS, MAX_DEPTH = 2000, 20
_TOKEN = re.compile(
    r"\((?P<region>[^;%()\[\]]{1,60});\s*%(?P<condition>[^%]+)%\s*\)|(?P<number>[0-9]*\.?[0-9]+)|\S"
)
_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "&": np.logical_and,
    "|": np.logical_or,
    "<": lambda left, right: right - left >= TIE,
    ">": lambda left, right: left - right >= TIE,
    "=": lambda left, right: abs(left - right) <= EQUAL_WITHIN,
    "+": np.add,
    "-": np.subtract,
}
# From the loosest: the signs, whether they join truths, and whether they give one.
_LEVELS = ((("&", "|"), True, True), (("<", ">", "="), False, True), (("+", "-"), False, False))
_CLOSERS = {"[": "]", "(": ")"}


class Reference(NamedTuple):
    region: int | None  # its place; None for the whole sentence
    condition: str


@dataclass(frozen=True)
class Prediction:
    text: str
    steps: tuple[Reference | float | str, ...]  # each sign follows its two operands

    @property
    def references(self) -> list[Reference]:
        return [step for step in self.steps if isinstance(step, Reference)]

    def holds(self, surprisal: Callable[[Reference], Floats]) -> NDArray[np.bool_]:
        """For each item."""
        stack: list[Any] = []
        for step in self.steps:
            if isinstance(step, str):
                stack[-2:] = [_OPERATIONS[step](*stack[-2:])]
            else:
                stack.append(surprisal(step) if isinstance(step, Reference) else step)
        return stack[0]


def parse_prediction(text: str, regions: Sequence[str], conditions: Sequence[str]) -> Prediction:
    if len(text) > MAX_CHARACTERS:
        raise CpmiError(f"A prediction may have {MAX_CHARACTERS:,} characters at most.")
    parser = _Parser(unicodedata.normalize("NFKC", text).replace("−", "-"), regions, conditions)
    is_truth = parser.expression(0, 0)
    if parser.sign:
        parser.refuse("one of + - < > = & |")
    prediction = Prediction(" ".join(text.split()), tuple(parser.steps))
    if not (is_truth and prediction.references):
        raise CpmiError("A prediction must compare a region, as in (2;%bad%) > (2;%good%).")
    return prediction


class _Parser:
    """Its methods return whether what they read is a truth, and not a number."""

    def __init__(self, text: str, regions: Sequence[str], conditions: Sequence[str]) -> None:
        self._tokens = list(_TOKEN.finditer(text))[::-1]
        self._regions, self._conditions = regions, conditions
        self.steps: list[Reference | float | str] = []

    @property
    def sign(self) -> str:
        return self._tokens[-1][0] if self._tokens else ""

    def refuse(self, wanted: str) -> NoReturn:
        place = f"at character {self._tokens[-1].start() + 1}" if self._tokens else "at its end"
        raise CpmiError(f"The prediction needs {wanted} {place}.")

    def expression(self, level: int, depth: int) -> bool:
        if level == len(_LEVELS):
            return self._operand(depth)
        signs, joins_truths, gives_truth = _LEVELS[level]
        is_truth = self.expression(level + 1, depth)
        while self.sign in signs:
            token = self._tokens.pop()
            if {is_truth, self.expression(level + 1, depth)} != {joins_truths}:
                self._tokens.append(token)
                self.refuse(
                    f"{'a comparison' if joins_truths else 'a number'} on each side of the {token[0]}"
                )
            self.steps.append(token[0])
            is_truth = gives_truth
        return is_truth

    def _operand(self, depth: int) -> bool:
        if closer := _CLOSERS.get(self.sign):
            if depth == MAX_DEPTH:
                self.refuse("fewer brackets")
            self._tokens.pop()
            is_truth = self.expression(0, depth + 1)
            if self.sign != closer:
                self.refuse(f"a {closer}")
            self._tokens.pop()
            return is_truth
        is_negative = self.sign == "-" and self._tokens.pop()
        if not (self._tokens and self._tokens[-1].lastgroup):
            self.refuse("a number or a region, such as (2;%good%),")
        token = self._tokens.pop()
        value = float(token["number"]) if token["number"] else self._reference(token)
        self.steps += [0.0, value, "-"] if is_negative else [value]
        return False

    def _reference(self, token: re.Match[str]) -> Reference:
        region, condition = token["region"].strip(), token["condition"].strip()
        if condition not in self._conditions:
            known = ", ".join(self._conditions)[:120] or "not given"
            raise CpmiError(
                f"The prediction names the condition {condition[:40]!r}; the conditions are {known}."
            )
        return Reference(None if region == "*" else place_of(region, self._regions), condition)
