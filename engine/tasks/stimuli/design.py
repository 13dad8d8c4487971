"""Stimuli: sentences with their marks, items and conditions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from engine.errors import CpmiError
from engine.paths import ASSETS
from engine.scoring.request import MAX_WORDS
from engine.tasks.marks import Marked, read_marks, stray_markup
from engine.tasks.stimuli.headings import (
    CONDITION,
    ITEM,
    SENTENCE,
    NoHeaderError,
    known_names,
    sentence_columns,
)
from engine.tasks.stimuli.sheets import as_text, read_cells
from engine.treebank.detect import READ, language_of
from engine.treebank.typed import from_text
from engine.treebank.unpack import file_bytes

EXAMPLE = ASSETS / "experiments" / "agreement.csv"
MAX_MARKS = 10
MAX_CONDITIONS = 50
GOOD_AND_BAD = (("good", "bad"), ("grammatical", "ungrammatical"), ("acceptable", "unacceptable"))
_RESULT_COLUMN = re.compile(r"model|condition|sentence|log_probability|cpmi|(mark|surprisal)_\d+")
_WHOLE_NUMBER = r"-?(?:0|[1-9][0-9]{0,14})"


@dataclass(frozen=True, eq=False)
class Stimuli:
    name: str
    table: pd.DataFrame  # item, condition, sentence with its brackets, then the file's other columns
    marked: tuple[Marked, ...]  # for each row
    language: str
    normalized: bool
    fault: str  # why they cannot be scored as they stand; a page can still show them for editing


@dataclass(frozen=True)
class Form:
    """How stimuli are to be read."""

    language: str | None = None  # None: that of the sentences
    encoding: str | None = None
    conditions: tuple[str, ...] = ()  # the columns that each hold one condition's sentences
    normalize: bool = True


@dataclass(frozen=True)
class Limits:
    sentences: int = 20_000
    words: int = MAX_WORDS
    bytes: int = 20 * 10**6


WIDEST, USUAL = Limits(), Form()


def condition_names(text: str) -> tuple[str, ...]:
    """`A,B` as its names."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))


def load_stimuli(path: Path, form: Form = USUAL) -> Stimuli:
    return read_stimuli(file_bytes(path), path.name, form)


def read_stimuli(data: bytes, name: str, form: Form = USUAL, limits: Limits = WIDEST) -> Stimuli:
    cells = read_cells(data, name, form.encoding, limits.bytes, form.conditions)
    return _stimuli(cells, name, form, limits, "line")


def stimuli_from_table(
    table: pd.DataFrame, name: str, form: Form = USUAL, limits: Limits = WIDEST
) -> Stimuli:
    cells = table.astype(object).map(as_text).set_axis(range(1, len(table) + 1))
    return _stimuli(cells, name, form, limits, "row")


def _stimuli(cells: pd.DataFrame, name: str, form: Form, limits: Limits, unit: str) -> Stimuli:
    cells = cells.set_axis(known_names(map(as_text, cells.columns), form.conditions), axis=1)
    if not (sides := sentence_columns(cells.columns, form.conditions)):
        raise NoHeaderError(name, cells.columns, form.conditions)
    if cells.columns.has_duplicates:
        raise CpmiError(f"{name} has two columns headed {cells.columns[cells.columns.duplicated()][0]!r}.")
    cells = cells[cells.ne("").any(axis=1)]
    if cells.empty:
        raise CpmiError(f"{name} holds no sentences.")
    unused = [each for each in (ITEM, CONDITION) if each in cells and cells[each].eq("").all()]
    cells = cells.drop(columns=[each for each in unused if each not in sides])
    if len(cells) * len(sides) > limits.sentences:
        raise CpmiError(
            f"{name} has {len(cells) * len(sides):,} sentences; the limit here is {limits.sentences:,}."
        )
    for column in (*sides, ITEM, CONDITION):
        if column in cells and (is_empty := cells[column].eq("")).any():
            what = f"sentence under {column}" if sides.get(column) else column
            raise CpmiError(
                f"{name}, {unit} {is_empty.idxmax()}: the {what} is empty. Fill it, or delete the row."
            )
    table = _tidy(cells, sides)
    if table[CONDITION].nunique() > MAX_CONDITIONS:
        raise CpmiError(
            f"{name} has {table[CONDITION].nunique():,} conditions; the limit is {MAX_CONDITIONS}."
        )
    language = form.language or language_of(re.sub(r"[\[\]]", "", " ".join(table[SENTENCE][:READ])))
    from_text("a", language)  # an unknown language is no fault of the first line
    marked = []
    for line, text in table[SENTENCE].items():
        try:
            marked.append(_checked(read_marks(text, language, form.normalize), limits))
        except CpmiError as error:
            raise CpmiError(f"{name}, {unit} {line}: {error}") from error
    fault = next((f"{name}, {unit} {line}: {cause}" for line, cause in _faults(table, marked)), "")
    return Stimuli(name, table.reset_index(drop=True), tuple(marked), language, form.normalize, fault)


def _faults(table: pd.DataFrame, marked: list[Marked]) -> Iterator[tuple[object, str]]:
    """Marks are compared by position, so one mark fewer would set the wrong words against each other."""
    firsts: dict[object, tuple[str, int]] = {}
    rows = table[[ITEM, CONDITION, SENTENCE]].itertuples(name=None)
    for (line, item, condition, text), count in zip(rows, (len(each.marks) for each in marked), strict=True):
        if markup := stray_markup(text):
            yield line, markup
        first, first_count = firsts.setdefault(item, (condition, count))
        if condition and count != first_count:
            yield (
                line,
                f"The sentences of item {item} have different numbers of marks: {first_count} in {first} and "
                f"{count} in {condition}. Write an empty [] where a condition has no such words.",
            )


def _tidy(cells: pd.DataFrame, sides: dict[str, str]) -> pd.DataFrame:
    """A row for each sentence, so a row with a column for each condition becomes several."""
    is_wide = any(sides.values())
    names = [each for each in (ITEM, CONDITION) if each in cells and each not in sides]
    cells = cells.assign(**{each: cells[each].str.normalize("NFKC") for each in names})  # １ is 1
    if ITEM in cells:
        items = cells[ITEM]
    elif is_wide and "pairID" in cells and cells["pairID"].is_unique:  # BLiMP's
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
    used = {ITEM, *sides} if is_wide else {ITEM, CONDITION, SENTENCE}
    kept = {}
    for column in (each for each in cells.columns if each not in used):
        kept[f"{column}_in_file" if _RESULT_COLUMN.fullmatch(column) else column] = _typed(cells[column])
    parts = [
        pd.DataFrame(
            {ITEM: items, CONDITION: condition or cells.get(CONDITION), SENTENCE: cells[side]} | kept
        )
        for side, condition in sides.items()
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
