"""The part of an analysis's table that a paper would print, with readable names."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from engine.report.tables import heading, interval_note


class Compact(NamedTuple):
    table: pd.DataFrame
    headings: Sequence[str] = ()  # by default, those of its columns
    intervals: str = ""  # what its brackets hold, if its own columns do not show that


# From a table whose models have their titles, what its trees may be called, and the titles worth a column.
Condense = Callable[[pd.DataFrame, str, list[str]], Compact]


def columns(*values: str, rows: str = "{model}", title: str = "Model") -> Condense:
    """These columns with their intervals. `rows` is a pattern for each row's name."""

    def condense(table: pd.DataFrame, noun: str, models: list[str]) -> Compact:
        ends = [f"{value}{end}" for value in values for end in ("", "_low", "_high")]
        kept = table[[column for column in ends if column in table]].copy()
        note = interval_note(table) if interval_note(kept) else ""
        kept.insert(0, "name", _names(table, rows))
        return Compact(kept, [title, *(heading(value, noun) for value in values)], note)

    return condense


def by_model(value: str, rows: str, title: str, renamed: Mapping[str, str] | None = None) -> Condense:
    """A column of `value` for each model, without intervals."""

    def condense(table: pd.DataFrame, noun: str, models: list[str]) -> Compact:
        table = table.assign(name=_names(table, rows).replace(renamed or {}))
        shown = [model for model in table["model"].unique() if model in models]
        wide = table.pivot(index="name", columns="model", values=value)[shown]
        wide = wide.loc[table["name"].unique()].set_axis([f"#{model}" for model in shown], axis=1)
        return Compact(wide.reset_index(), [title, *shown])

    return condense


def _names(table: pd.DataFrame, pattern: str) -> pd.Series:
    return pd.Series([pattern.format_map(row) for row in table.to_dict("records")], table.index)
