"""Factors: columns whose levels, crossed, make the conditions."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod

import pandas as pd

from engine.errors import CpmiError
from engine.tasks.stimuli.headings import CONDITION, ITEM, SENTENCE
from engine.tasks.stimuli.sheets import as_text

MAX_CONDITIONS = 50
Factors = Mapping[str, Sequence[str]]  # each one's levels, in the file's order


def crossing(factors: Factors) -> list[str]:
    """The conditions' names, with the last factor changing fastest."""
    return ["_".join(levels) for levels in product(*factors.values())]


def crossed(table: pd.DataFrame, names: Sequence[str], name: str, unit: str) -> tuple[pd.DataFrame, Factors]:
    """The table with the conditions that these columns make. Its index has the lines."""
    columns, own = {}, [each for each in table.columns if each not in (ITEM, SENTENCE)]
    for factor in names:
        if (column := factor if factor in own else f"{factor}_in_file") not in own:
            could = ", ".join(possible_factors(table)) or "none"
            raise CpmiError(f"{name} has no column {factor[:40]!r}. Those that could be factors: {could}.")
        columns[factor] = cells = _texts(table[column])
        if cells.eq("").any():
            line = cells.eq("").idxmax()
            raise CpmiError(f"{name}, {unit} {line}: the {factor} is empty. Fill it, or delete the row.")
        if cells.nunique() < 2:
            raise CpmiError(f"{name}: the factor {factor} has only one level.")
    factors = {factor: tuple(cells.unique()) for factor, cells in columns.items()}
    if (count := prod(map(len, factors.values()))) > MAX_CONDITIONS:
        raise CpmiError(f"{name}: these factors make {count:,} conditions; the limit is {MAX_CONDITIONS}.")
    if len(set(crossing(factors))) < count:
        raise CpmiError(f"{name}: two conditions would get one name. Write the levels without _.")
    kept = {f"{CONDITION}_in_file": table[CONDITION]} if table[CONDITION].notna().any() else {}
    conditions = ["_".join(levels) for levels in zip(*columns.values(), strict=True)]
    return table.assign(**kept, condition=conditions), factors


def possible_factors(table: pd.DataFrame) -> list[str]:
    """The columns whose every level is in most items. `condition` is one only if it leaves rows alike."""
    found = []
    for column in table.columns.drop([ITEM, SENTENCE]):
        cells = _texts(table[column])
        is_spent = column == CONDITION and not table.duplicated([ITEM, CONDITION]).any()
        if is_spent or not 1 < cells.nunique() <= MAX_CONDITIONS or cells.eq("").any():
            continue
        if cells.groupby(table[ITEM].to_numpy()).nunique().eq(cells.nunique()).mean() > 0.5:
            found.append(column)
    return found


def evident_factors(table: pd.DataFrame) -> list[str]:
    """The possible ones, if there are several and together they tell an item's sentences apart."""
    names = [name for name in possible_factors(table) if name != f"{CONDITION}_in_file"]
    if len(names) < 2 or table.duplicated([ITEM, *names]).any():
        return []
    count = len(table[names].drop_duplicates())
    return names if count == prod(table[names].nunique()) <= MAX_CONDITIONS else []


def _texts(column: pd.Series) -> pd.Series:
    return column.astype(object).map(as_text)
