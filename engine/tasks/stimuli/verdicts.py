"""Whether each item comes out as predicted, and the share of those that do."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np
import pandas as pd

from engine.report.tables import number
from engine.stats.shares import share_of_items
from engine.tasks.stimuli.design import GOOD_AND_BAD
from engine.tasks.stimuli.headings import CONDITION, ITEM, SENTENCE
from engine.tasks.stimuli.materials import SUITE, Suite
from engine.tasks.stimuli.measures import LOG_PROBABILITY, Outcome
from engine.tasks.stimuli.predictions import TIE, Reference

_SHARE = ["accuracy", "accuracy_low", "accuracy_high"]


def verdicts(outcome: Outcome) -> pd.DataFrame:
    """A row for each model and item, in the files' order. An item that lacks a needed number has none."""
    rows = [
        (names["model"], names[SUITE], item, bool(is_right))
        for names, correct in _judged(outcome)
        for item, is_right in correct.items()
    ]
    return pd.DataFrame(rows, columns=["model", SUITE, ITEM, "correct"]).astype({"correct": bool})


def accuracy(outcome: Outcome) -> pd.DataFrame:
    """A row for each model and suite. `first` and `second` are the good and the bad condition, if any."""
    rows = []
    for names, correct in _judged(outcome):
        share = share_of_items("accuracy", correct.sum(), len(correct))
        rows.append(names | {"items": len(correct)} | {name: float(value) for name, value in share.items()})
    sides = ["first", "second"] if not rows or any("first" in row for row in rows) else []
    return pd.DataFrame(rows, columns=["model", SUITE, *sides, "items", *_SHARE])


def mean_accuracy(table: pd.DataFrame) -> pd.Series:
    """By model. Each suite counts the same, as in SyntaxGym."""
    return table.groupby("model", sort=False)["accuracy"].mean()


def item_regions(outcome: Outcome, model: str, suite_name: str, item: object) -> pd.DataFrame:
    """For readers: a row for each of an item's sentences, with each region's words and surprisal."""
    [suite] = (each for each in outcome.stimuli.suites if each.name == suite_name)
    rows = _rows(outcome, [spec.name for spec in outcome.models].index(model), suite)
    rows = rows[rows[ITEM] == item]
    if not suite.regions:
        return rows[[CONDITION, SENTENCE, LOG_PROBABILITY]]
    table = rows[[CONDITION]].copy()
    for place, (name, key) in enumerate(zip(suite.regions, outcome.stimuli.regions, strict=False), 1):
        cells = zip(rows[f"mark_{key}"], rows[f"surprisal_{key}"], strict=True)
        title = name if name == str(place) else f"{place}: {name}"
        table[title] = [
            "" if pd.isna(text) else f"{text} ({number(value, False, 2)})" for text, value in cells
        ]
    return table


def is_good_and_bad(first: str, second: str) -> bool:
    return (first.casefold(), second.casefold()) in GOOD_AND_BAD


def _rows(outcome: Outcome, model: int, suite: Suite) -> pd.DataFrame:
    start = model * len(outcome.stimuli.table)
    return outcome.rows.iloc[start + suite.rows.start : start + suite.rows.stop]


def _judged(outcome: Outcome) -> Iterator[tuple[dict[str, object], pd.Series]]:
    """A suite without predictions expects its good sentences to be the more probable. A tie is wrong."""
    for at, spec in enumerate(outcome.models):
        for suite in outcome.stimuli.suites:
            rows = _rows(outcome, at, suite)
            names: dict[str, object] = {"model": spec.name, SUITE: suite.name}
            if suite.predictions:
                if len(correct := _predicted(outcome, suite, rows)):
                    yield names, correct
                continue
            for good, bad in permutations(rows[CONDITION].dropna().unique(), 2):
                if is_good_and_bad(good, bad):
                    totals = rows[LOG_PROBABILITY]
                    if len(gaps := (_by_item(rows, totals, good) - _by_item(rows, totals, bad)).dropna()):
                        yield names | {"first": good, "second": bad}, gaps >= TIE


def _predicted(outcome: Outcome, suite: Suite, rows: pd.DataFrame) -> pd.Series:
    def surprisal(reference: Reference) -> pd.Series:
        if reference.region is None:
            values = pd.Series([outcome.surprisals[row].sum() for row in rows.index], rows.index)
        else:  # an empty region costs nothing
            key = outcome.stimuli.regions[reference.region]
            values = rows[f"surprisal_{key}"].where(rows[f"mark_{key}"].notna(), 0)
        return _by_item(rows, values, reference.condition)

    references = dict.fromkeys(each for prediction in suite.predictions for each in prediction.references)
    grid = pd.concat(map(surprisal, references), axis=1).dropna()
    columns = dict(zip(references, grid.to_numpy(np.float64).T, strict=True))
    return pd.Series(
        np.all([each.holds(columns.__getitem__) for each in suite.predictions], axis=0), grid.index
    )


def _by_item(rows: pd.DataFrame, values: pd.Series, condition: str) -> pd.Series:
    return values.where(rows[CONDITION] == condition).groupby(rows[ITEM], sort=False).mean()
