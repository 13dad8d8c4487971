"""Stimuli: sentences with their marks, items and conditions."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from engine.errors import CpmiError
from engine.experiments.marks import Marked, read_marks
from engine.experiments.stimuli.sheets import (
    CONDITION,
    ITEM,
    SENTENCE,
    SIDES,
    as_text,
    is_header,
    known_name,
    no_header,
    read_cells,
)
from engine.paths import ASSETS
from engine.scoring.request import MAX_WORDS
from engine.treebank.typed import from_text
from engine.treebank.unpack import file_bytes

EXAMPLE = ASSETS / "experiments" / "agreement.csv"
MAX_MARKS = 10
MAX_CONDITIONS = 50
GOOD_AND_BAD = (("good", "bad"), ("grammatical", "ungrammatical"), ("acceptable", "unacceptable"))
_RESULT_COLUMN = re.compile(r"model|condition|log_probability|cpmi|(mark|surprisal)_\d+")
_WHOLE_NUMBER = r"-?(?:0|[1-9][0-9]{0,14})"


@dataclass(frozen=True, eq=False)
class Stimuli:
    name: str
    table: pd.DataFrame  # item, condition, sentence with its brackets, then the file's other columns
    marked: tuple[Marked, ...]  # for each row
    language: str


@dataclass(frozen=True)
class Limits:
    sentences: int = 20_000
    words: int = MAX_WORDS
    bytes: int = 20 * 10**6


WIDEST = Limits()


def load_stimuli(path: Path, language: str = "en", encoding: str | None = None) -> Stimuli:
    return read_stimuli(file_bytes(path), path.name, language, encoding)


def read_stimuli(
    data: bytes, name: str, language: str = "en", encoding: str | None = None, limits: Limits = WIDEST
) -> Stimuli:
    return _stimuli(read_cells(data, name, encoding, limits.bytes), name, language, limits, "line")


def stimuli_from_table(
    table: pd.DataFrame, name: str, language: str = "en", limits: Limits = WIDEST
) -> Stimuli:
    cells = table.astype(object).map(as_text).set_axis([known_name(as_text(each)) for each in table], axis=1)
    return _stimuli(cells.set_axis(range(1, len(cells) + 1)), name, language, limits, "row")


def _stimuli(cells: pd.DataFrame, name: str, language: str, limits: Limits, unit: str) -> Stimuli:
    from_text("a", language)  # an unknown language is no fault of the first line
    if not is_header(cells.columns):
        raise no_header(name, cells.columns)
    if cells.columns.has_duplicates:
        raise CpmiError(f"{name} has two columns headed {cells.columns[cells.columns.duplicated()][0]!r}.")
    cells = cells[cells.ne("").any(axis=1)]
    if cells.empty:
        raise CpmiError(f"{name} holds no sentences.")
    cells = cells.drop(
        columns=[each for each in (ITEM, CONDITION) if each in cells and cells[each].eq("").all()]
    )
    sides = [SENTENCE] if SENTENCE in cells else list(SIDES)
    if len(cells) * len(sides) > limits.sentences:
        raise CpmiError(
            f"{name} has {len(cells) * len(sides):,} sentences; the limit here is {limits.sentences:,}."
        )
    for column in (*sides, ITEM, CONDITION):
        if column in cells and (is_empty := cells[column].eq("")).any():
            raise CpmiError(
                f"{name}, {unit} {is_empty.idxmax()}: the {column} is empty. Fill it, or delete the row."
            )
    table = _tidy(cells, sides)
    if table[CONDITION].nunique() > MAX_CONDITIONS:
        raise CpmiError(
            f"{name} has {table[CONDITION].nunique():,} conditions; the limit is {MAX_CONDITIONS}."
        )
    marked = []
    for line, text in table[SENTENCE].items():
        try:
            marked.append(_checked(read_marks(text, language), limits))
        except CpmiError as error:
            raise CpmiError(f"{name}, {unit} {line}: {error}") from error
    return Stimuli(name, table.reset_index(drop=True), tuple(marked), language)


def _tidy(cells: pd.DataFrame, sides: list[str]) -> pd.DataFrame:
    """A row for each sentence, so a minimal pair's row becomes two."""
    if ITEM in cells:
        items = cells[ITEM]
    elif len(sides) > 1 and "pairID" in cells and cells["pairID"].is_unique:  # BLiMP's
        items = cells["pairID"]
    else:
        items = pd.Series(range(1, len(cells) + 1), cells.index).astype(str)
    if items.str.fullmatch(rf"{_WHOLE_NUMBER}(?:\.0)?").all():  # pandas writes 2 as 2.0
        items = items.str.removesuffix(".0").astype(int)
    if CONDITION in cells:  # Good is good. Other names may differ by case on purpose, as aB and Ab do
        lowered = cells[CONDITION].str.casefold()
        spelling = cells[CONDITION].groupby(lowered).transform("first")
        is_verdict = lowered.isin([word for pair in GOOD_AND_BAD for word in pair])
        cells = cells.assign(condition=spelling.where(is_verdict, cells[CONDITION]))
    used = {ITEM, *sides} if len(sides) > 1 else {ITEM, CONDITION, SENTENCE}
    kept = {}
    for column in (each for each in cells.columns if each not in used):
        kept[f"{column}_in_file" if _RESULT_COLUMN.fullmatch(column) else column] = _typed(cells[column])
    parts = [
        pd.DataFrame(
            {ITEM: items, CONDITION: SIDES.get(side, cells.get(CONDITION)), SENTENCE: cells[side]} | kept
        )
        for side in sides
    ]
    return pd.concat(parts).sort_index(kind="stable")


def _typed(column: pd.Series) -> pd.Series:
    """Numbers and truth values come back as such, for the user's own statistics. 007 stays text."""
    filled = column.where(column != "")
    if filled.dropna().str.fullmatch(rf"{_WHOLE_NUMBER}(?:\.[0-9]+)?").all():
        return pd.to_numeric(filled).convert_dtypes()
    if column.str.lower().isin(["true", "false"]).all():
        return column.str.lower() == "true"
    return filled


def _checked(marked: Marked, limits: Limits) -> Marked:
    if len(marked.sentence) > limits.words:
        raise CpmiError(f"The sentence has {len(marked.sentence):,} words; the limit here is {limits.words}.")
    if len(marked.marks) > MAX_MARKS:
        raise CpmiError(f"The sentence has {len(marked.marks)} marks; the limit is {MAX_MARKS}.")
    return marked
