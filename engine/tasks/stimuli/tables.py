"""Conditions, with their effects and contrasts. The unit is the item, so all tests are paired."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from engine.corpus.comparison import titles_of
from engine.report.compact import Compact, columns
from engine.report.tables import titled
from engine.stats.estimate import mean
from engine.stats.factorial import factorial_effects
from engine.stats.shares import share_of_items
from engine.stats.significance import holm
from engine.tasks.stimuli.factors import crossing
from engine.tasks.stimuli.headings import CONDITION, ITEM
from engine.tasks.stimuli.measures import LOG_PROBABILITY, Outcome
from engine.tasks.stimuli.predictions import TIE
from engine.tasks.stimuli.verdicts import is_good_and_bad
from engine.treebank.typed import languages

ALL_PAIRS_UP_TO = 8  # conditions; of more, the first is contrasted with each other one
NO_CONDITION = "all"
_CONTRAST = ["model", "measure", "first", "second", "items"]
_EFFECT = ["model", "measure", "term", "comparison", "items"]


def conditions(outcome: Outcome) -> pd.DataFrame:
    """A row for each model, measure and condition: its mean over items."""
    parts = []
    for model, measure, grid in _grids(outcome):
        means = mean(grid)
        names = {"model": model, "measure": measure, CONDITION: grid.columns, "items": means.units}
        parts.append(pd.DataFrame(names | means.interval("mean")))
    return _joined(parts, ["model", "measure", CONDITION, "items", *_with_ends("mean")])


def regions(outcome: Outcome) -> pd.DataFrame:
    """The same for the regions' surprisal alone. A condition has no row where its region is empty."""
    names = dict(zip(outcome.region_measures, outcome.stimuli.regions, strict=True))
    table = conditions(outcome)
    table = table[table["measure"].isin(list(names))].reset_index(drop=True)
    return table.assign(measure=table["measure"].map(names)).rename(columns={"measure": "region"})


def effects(outcome: Outcome) -> pd.DataFrame:
    """A row for each model, measure and term, over the items that have a number in every condition."""
    factors, rows = outcome.stimuli.factors, []
    for model, measure, grid in _grids(outcome) if factors else ():
        full = grid.reindex(columns=crossing(factors)).dropna().to_numpy(np.float64)
        cells = full.reshape(len(full), *map(len, factors.values()))
        for places, test in factorial_effects(cells, TIE) if len(full) else ():
            term = [list(factors)[place] for place in places]
            sides = ((" - " if len(factors[name]) == 2 else ", ").join(factors[name]) for name in term)
            names = [model, measure, ":".join(term), " by ".join(f"({side})" for side in sides), len(full)]
            rows.append(dict(zip(_EFFECT, names, strict=True)) | test)
    table = pd.DataFrame(rows, columns=[*_EFFECT, *_with_ends("estimate"), "f", "df", "df_error", "p_value"])
    return table.assign(p_holm=holm(table["p_value"]))


def contrasts(outcome: Outcome) -> pd.DataFrame:
    """A row for each model, measure and two conditions, over the items that have both."""
    pairs = _condition_pairs(outcome)
    first, second = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    parts = []
    for model, measure, grid in _grids(outcome) if pairs else ():
        gaps = grid[first].to_numpy() - grid[second].to_numpy()
        gaps[np.abs(gaps) < TIE] = 0
        paired = mean(gaps)
        names = {"model": model, "measure": measure, "first": first, "second": second, "items": paired.units}
        higher = share_of_items("first_higher", (gaps > 0).sum(axis=0), paired.units)
        parts.append(pd.DataFrame(names | paired.contrast("difference") | higher))
    table = _joined(parts, [*_CONTRAST, *_with_ends("difference"), *_with_ends("first_higher"), "p_value"])
    return table.assign(p_holm=holm(table["p_value"]))


def compact(outcome: Outcome, measure: str) -> Compact:
    """The figure's numbers, for print."""
    rows = titled(conditions(outcome).query("measure == @measure"), titles_of(outcome.models))
    return columns("mean", rows="{model}: {condition}", title=measure_title(measure))(rows, "", [])


def describe(outcome: Outcome) -> str:
    stimuli, table = outcome.stimuli, outcome.stimuli.table
    items = sum(table[ITEM].iloc[list(suite.rows)].nunique() for suite in stimuli.suites)
    last = {CONDITION: table[CONDITION].nunique()} if stimuli.is_one_suite else {"suite": len(stimuli.suites)}
    spoken = ", ".join(languages()[code] for code in stimuli.languages)
    counts = {"sentence": len(table), ITEM: items} | last
    parts = (f"{count:,} {noun if count == 1 else f'{noun}s'}" for noun, count in counts.items() if count)
    return f"{stimuli.name}: {', '.join(parts)}, in {spoken}."


def notes(outcome: Outcome) -> list[str]:
    stimuli, table, more = outcome.stimuli, outcome.stimuli.table, []
    for suite in stimuli.suites:
        needed = {each.condition for prediction in suite.predictions for each in prediction.references}
        if lacking := _items_lacking(table.iloc[list(suite.rows)], needed):
            more.append(f"Items of {suite.name} that lack a predicted condition get no verdict: {lacking:,}.")
    if not stimuli.is_one_suite:
        return outcome.notes + more
    if stimuli.factors and (lacking := _items_lacking(table, set(crossing(stimuli.factors)))):
        more.append(f"Effects leave out the items that lack a combination of the factors: {lacking:,}.")
    if table[CONDITION].nunique() > 1 and table.groupby(ITEM)[CONDITION].nunique().max() < 2:
        more.append("No item has two conditions, so there are no contrasts. Give matched sentences one item.")
    if table[CONDITION].isna().all() and (table[ITEM].duplicated().any() or len(table.columns) > 3):
        more.append("No column is headed condition, so there are no contrasts.")
    if table[CONDITION].notna().all() and table.duplicated([ITEM, CONDITION]).any():
        more.append("Where an item has several sentences in one condition, their mean stands for it.")
    names = table[CONDITION].dropna().drop_duplicates()
    if alike := list(names[names.map(str.casefold).duplicated(keep=False)]):
        more.append(f"These conditions differ only in letter case, and are kept apart: {', '.join(alike)}.")
    return outcome.notes + more


def measure_title(measure: str) -> str:
    titles = {LOG_PROBABILITY: "Log-probability", "cpmi": "CPMI"}
    region = measure.removeprefix("surprisal_")
    return titles.get(measure) or f"Surprisal at {'region ' * region.isdigit()}{region}"


def _items_lacking(table: pd.DataFrame, needed: set[str]) -> int:
    having = table[table[CONDITION].isin(needed)].groupby(ITEM)[CONDITION].nunique()
    return table[ITEM].nunique() - int(having.eq(len(needed)).sum()) if needed else 0


def _grids(outcome: Outcome) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Items × conditions for each model and measure. Items are sorted, so the rows' order changes nothing."""
    if not outcome.stimuli.is_one_suite:
        return
    rows = outcome.rows.assign(condition=outcome.rows[CONDITION].fillna(NO_CONDITION))
    for model, own in rows.groupby("model", sort=False):
        means = own.groupby([ITEM, CONDITION])[outcome.measures].mean()
        for measure in outcome.measures:
            yield str(model), measure, means[measure].unstack()[list(own[CONDITION].unique())]


def _condition_pairs(outcome: Outcome) -> list[tuple[str, str]]:
    names = list(outcome.stimuli.table[CONDITION].dropna().unique())
    pairs = [pair[::-1] if is_good_and_bad(*pair[::-1]) else pair for pair in combinations(names, 2)]
    return [
        pair for pair in pairs if len(names) <= ALL_PAIRS_UP_TO or names[0] in pair or is_good_and_bad(*pair)
    ]


def _with_ends(name: str) -> list[str]:
    return [name, f"{name}_low", f"{name}_high"]


def _joined(parts: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    table = pd.concat(parts)[columns] if parts else pd.DataFrame(columns=columns)
    return table[table["items"] > 0].reset_index(drop=True)
