"""SyntaxGym's test suites (Gauthier et al. 2020), as tables of cells. A file holds one, or a list of them."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from engine.errors import CpmiError
from engine.tasks.marks import literal, with_names
from engine.tasks.stimuli.headings import CONDITION, ITEM, SENTENCE
from engine.tasks.stimuli.regions import as_marks, closed_up
from engine.tasks.stimuli.sheets import as_text

MAX_PREDICTIONS = 50


class SuiteCells(NamedTuple):
    name: str
    cells: pd.DataFrame  # its index names each row's item and condition
    formulas: list[str]


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True, defer_build=True)


class _Region(_Part):
    region_number: int
    content: str | None


class _Condition(_Part):
    condition_name: str
    regions: list[_Region]


class _Item(_Part):
    item_number: str
    conditions: list[_Condition]


class _Formula(_Part):
    formula: str


class _Meta(_Part):
    name: str | None = None
    metric: str | list[str] | None = None


class _Suite(_Part):
    meta: _Meta = Field(default_factory=_Meta)
    region_meta: dict[int, str | None]
    predictions: list[_Formula | str] = Field(max_length=MAX_PREDICTIONS)
    items: list[_Item]


def is_suite(text: str) -> bool:
    return '"region_meta"' in text or '"region_number"' in text


def suite_objects(text: str, name: str) -> list[Any]:
    try:
        found = json.loads(text)
    except json.JSONDecodeError as error:
        raise CpmiError(f"{name}, line {error.lineno}: the suite is not valid JSON ({error.msg}).") from error
    except (ValueError, RecursionError) as error:
        raise CpmiError(f"{name}: the suite is not valid JSON.") from error
    return found if isinstance(found, list) else [found]


def read_suites(text: str, name: str, as_published: bool, max_regions: int) -> Iterator[SuiteCells]:
    for found in suite_objects(text, name):
        try:
            suite = _Suite.model_validate(found)
        except ValidationError as error:
            first = error.errors()[0]
            steps = (str(step + 1 if isinstance(step, int) else step) for step in first["loc"])
            place = " ".join(step for step in steps if not step.startswith("_"))[:120] or "its top"
            cause = first["msg"].partition(" or instance")[0].lower()
            raise CpmiError(f"{name} is no SyntaxGym suite. At {place!r}: {cause}.") from error
        if suite.meta.metric not in (None, "", "sum", ["sum"]):
            raise CpmiError(f"{name} has the metric {suite.meta.metric!r:.40}; only sum is supported.")
        numbers = sorted(suite.region_meta)
        if numbers != list(range(1, min(len(numbers), max_regions) + 1)):
            raise CpmiError(f"{name}: region_meta must count from 1 without a gap, to {max_regions} at most.")
        formulas = [each if isinstance(each, str) else each.formula for each in suite.predictions]
        yield SuiteCells(as_text(suite.meta.name), _cells(suite, name, as_published), formulas)


def _cells(suite: _Suite, name: str, as_published: bool) -> pd.DataFrame:
    names, rows = dict(sorted(suite.region_meta.items())), {}
    for item in suite.items:
        for condition in item.conditions:
            row = [as_text(item.item_number), as_text(condition.condition_name)]
            place = " ".join("{} ({})".format(*row).split())
            given = {
                each.region_number: " ".join(as_text(each.content).split()) for each in condition.regions
            }
            if place in rows:
                raise CpmiError(f"{name} has item {place} twice.")
            if len(given) < len(condition.regions) or not given.keys() <= names.keys():
                raise CpmiError(f"{name}, item {place}: a region comes twice, or is not in region_meta.")
            texts = (literal(given.get(number, "")) for number in names)
            sentence = as_marks(texts if as_published else map(closed_up, texts))
            rows[place] = [*row, with_names(sentence, map(as_text, names.values()))]
    return pd.DataFrame(list(rows.values()), list(rows), [ITEM, CONDITION, SENTENCE])
