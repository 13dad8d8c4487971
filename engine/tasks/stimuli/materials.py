"""Stimuli as they are once they are read: one suite, or several in one table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from engine.errors import CpmiError
from engine.tasks.marks import Marked
from engine.tasks.stimuli.factors import Factors
from engine.tasks.stimuli.predictions import Prediction
from engine.tasks.stimuli.sheets import as_text

SUITE = "suite"


@dataclass(frozen=True)
class Suite:
    """Items that share their conditions and regions, as those of one file do."""

    name: str
    rows: range
    language: str
    regions: tuple[str, ...]
    predictions: tuple[Prediction, ...]
    between: tuple[int, ...]  # the places of the two regions that get a CPMI, if they are chosen


@dataclass(frozen=True, eq=False)
class Stimuli:
    name: str
    table: pd.DataFrame  # item, condition, sentence with its brackets, then the file's other columns
    marked: tuple[Marked, ...]  # for each row
    suites: tuple[Suite, ...]
    normalized: bool
    as_published: bool
    fault: str  # why they cannot be scored as they stand; a page can still show them for editing
    factors: Factors = field(default_factory=dict)

    @property
    def languages(self) -> list[str]:
        """The commonest first."""
        return [code for code, _ in Counter(suite.language for suite in self.suites).most_common()]

    @property
    def language(self) -> str:
        return self.languages[0]

    @property
    def is_one_suite(self) -> bool:
        return len(self.suites) == 1

    @property
    def has_predictions(self) -> bool:
        return any(suite.predictions for suite in self.suites)

    @property
    def regions(self) -> tuple[str, ...]:
        """As the columns of results call them. Several suites share only the numbers."""
        most = max(len(suite.regions) for suite in self.suites)
        return self.suites[0].regions if self.is_one_suite else tuple(str(n + 1) for n in range(most))

    @property
    def suite_of_row(self) -> list[Suite]:
        return [suite for suite in self.suites for _ in suite.rows]


def together(name: str, parts: Sequence[Stimuli]) -> Stimuli:
    """Their table gains the column `suite`."""
    if len(parts) == 1:
        return replace(parts[0], name=name)
    suites: dict[str, Suite] = {}
    tables, start = [], 0
    for part in parts:
        for suite in part.suites:
            if suite.name in suites:
                raise CpmiError(f"{name} has two suites called {suite.name[:60]!r}. Rename one.")
            suites[suite.name] = replace(suite, rows=range(start, start := start + len(suite.rows)))
        own = part.table.rename(columns={SUITE: f"{SUITE}_in_file"}) if part.is_one_suite else part.table
        tables.append(own.assign(suite=[suite.name for suite in part.suite_of_row]))
    table = pd.concat(tables, ignore_index=True)
    for column in (column for column in table.columns if table[column].dtype == object):
        table[column] = table[column].map(as_text, na_action="ignore")  # numbers in one, and words in another
    marked = tuple(each for part in parts for each in part.marked)
    fault = next((part.fault for part in parts if part.fault), "")
    first = parts[0]
    return Stimuli(name, table, marked, tuple(suites.values()), first.normalized, first.as_published, fault)
