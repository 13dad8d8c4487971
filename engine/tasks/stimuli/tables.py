"""An outcome's conditions and their contrasts. The unit is the item, so contrasts are paired."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from engine.corpus.comparison import titles_of
from engine.report.compact import Compact, columns
from engine.report.tables import titled
from engine.stats.estimate import mean
from engine.stats.shares import share_of_items
from engine.stats.significance import holm
from engine.tasks.stimuli.design import GOOD_AND_BAD
from engine.tasks.stimuli.headings import CONDITION, ITEM
from engine.tasks.stimuli.measures import LOG_PROBABILITY, Outcome
from engine.treebank.typed import languages

ALL_PAIRS_UP_TO = 8  # conditions; of more, the first is contrasted with each other one
NO_CONDITION = "all"
TIE = 1e-4  # nats; the same words in another batch can differ by less
_CONTRAST = ["model", "measure", "first", "second", "items"]


def conditions(outcome: Outcome) -> pd.DataFrame:
    """A row for each model, measure and condition: its mean over items."""
    parts = []
    for model, measure, grid in _grids(outcome):
        means = mean(grid)
        names = {"model": model, "measure": measure, CONDITION: grid.columns, "items": means.units}
        parts.append(pd.DataFrame(names | means.interval("mean")))
    return _joined(parts, ["model", "measure", CONDITION, "items", *_with_ends("mean")])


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


def accuracy(outcome: Outcome) -> pd.DataFrame:
    """The share of items whose good sentence is the more probable. A tie counts as wrong."""
    table = contrasts(outcome)
    is_judged = [_is_good_and_bad(*pair) for pair in zip(table["first"], table["second"], strict=True)]
    table = table[np.array(is_judged, bool) & (table["measure"] == LOG_PROBABILITY)].reset_index(drop=True)
    names = dict(zip(_with_ends("first_higher"), _with_ends("accuracy"), strict=True))
    return table[["model", "first", "second", "items", *names]].rename(columns=names)


def compact(outcome: Outcome, measure: str) -> Compact:
    """The figure's numbers, for print."""
    rows = titled(conditions(outcome).query("measure == @measure"), titles_of(outcome.models))
    return columns("mean", rows="{model}: {condition}", title=measure_title(measure))(rows, "", [])


def describe(outcome: Outcome) -> str:
    table = outcome.stimuli.table
    counts = {"sentence": len(table), ITEM: table[ITEM].nunique(), CONDITION: table[CONDITION].nunique()}
    parts = (f"{count:,} {noun if count == 1 else f'{noun}s'}" for noun, count in counts.items() if count)
    return f"{outcome.stimuli.name}: {', '.join(parts)}, in {languages()[outcome.stimuli.language]}."


def notes(outcome: Outcome) -> list[str]:
    table, more = outcome.stimuli.table, []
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
    return titles.get(measure) or f"Surprisal of mark {measure.removeprefix('surprisal_')}"


def _grids(outcome: Outcome) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Items × conditions for each model and measure. Items are sorted, so the rows' order changes nothing."""
    rows = outcome.rows.assign(condition=outcome.rows[CONDITION].fillna(NO_CONDITION))
    for model, own in rows.groupby("model", sort=False):
        means = own.groupby([ITEM, CONDITION])[outcome.measures].mean()
        for measure in outcome.measures:
            yield str(model), measure, means[measure].unstack()[list(own[CONDITION].unique())]


def _condition_pairs(outcome: Outcome) -> list[tuple[str, str]]:
    names = list(outcome.stimuli.table[CONDITION].dropna().unique())
    pairs = [pair[::-1] if _is_good_and_bad(*pair[::-1]) else pair for pair in combinations(names, 2)]
    return [
        pair for pair in pairs if len(names) <= ALL_PAIRS_UP_TO or names[0] in pair or _is_good_and_bad(*pair)
    ]


def _is_good_and_bad(first: str, second: str) -> bool:
    return (first.casefold(), second.casefold()) in GOOD_AND_BAD


def _with_ends(name: str) -> list[str]:
    return [name, f"{name}_low", f"{name}_high"]


def _joined(parts: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    table = pd.concat(parts)[columns] if parts else pd.DataFrame(columns=columns)
    return table[table["items"] > 0].reset_index(drop=True)
