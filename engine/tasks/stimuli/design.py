"""From a file, a folder or a table to stimuli: sentences with their regions, items and conditions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath

import pandas as pd

from engine.errors import CpmiError
from engine.paths import ASSETS
from engine.scoring.request import MAX_WORDS
from engine.tasks.marks import Marked, literal, read_marks, stray_markup, with_names, without_marks
from engine.tasks.stimuli.factors import MAX_CONDITIONS, crossed
from engine.tasks.stimuli.headings import (
    CONDITION,
    ITEM,
    MULTIBLIMP,
    SENTENCE,
    NoHeaderError,
    known_names,
    sentence_columns,
)
from engine.tasks.stimuli.materials import Stimuli, Suite, together
from engine.tasks.stimuli.predictions import parse_prediction
from engine.tasks.stimuli.regions import as_marks, place_of, region_names, separated, spaced_apart
from engine.tasks.stimuli.sheets import as_text, read_cells, read_text
from engine.tasks.stimuli.syntaxgym import is_suite, read_suites
from engine.treebank.detect import READ, language_of
from engine.treebank.typed import from_text
from engine.treebank.unpack import file_bytes

EXAMPLE, FACTORIAL_EXAMPLE = (ASSETS / "experiments" / name for name in ("agreement.csv", "filler-gap.csv"))
MAX_MARKS = 40
GOOD_AND_BAD = (("good", "bad"), ("grammatical", "ungrammatical"), ("acceptable", "unacceptable"))
_RESULT_COLUMN = re.compile(r"model|condition|sentence|log_probability|cpmi|(mark|surprisal)_\d+")
_WHOLE_NUMBER = r"-?(?:0|[1-9][0-9]{0,14})"
_SUITE_FILE = re.compile(r"[^.~].*\.(jsonl?|[ct]sv|xlsx)(\.[gx]z)?", re.IGNORECASE)


@dataclass(frozen=True)
class Form:
    """How stimuli are to be read. `Options` explains each."""

    language: str | None = None  # None: that of the sentences
    encoding: str | None = None
    conditions: tuple[str, ...] = ()
    normalize: bool = True
    regions: tuple[str, ...] = ()
    separator: str = ""
    region_names: tuple[str, ...] = ()
    factors: tuple[str, ...] = ()
    between: tuple[str, ...] = ()
    prediction: str = ""
    as_published: bool = False

    def __post_init__(self) -> None:
        if self.regions and (self.conditions or self.separator):
            raise CpmiError("With a column for each region, give no separator and no columns of conditions.")

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that hold the text, if the user has named them."""
        return self.conditions or self.regions

    def no_header(self, name: str, headings: Sequence[str]) -> NoHeaderError:
        return NoHeaderError(name, headings, self.columns, "regions" if self.regions else "conditions")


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
    """Each file of a folder is a suite."""
    if not path.is_dir():
        return read_stimuli(file_bytes(path), path.name, form)
    files = sorted(each for each in path.glob("*") if _SUITE_FILE.fullmatch(each.name) and each.is_file())
    if not files:
        raise CpmiError(f"The folder {path} holds no JSON, JSON Lines, CSV, TSV or xlsx file.")
    return together(path.resolve().name, [load_stimuli(file, form) for file in files])


def read_stimuli(data: bytes, name: str, form: Form = USUAL, limits: Limits = WIDEST) -> Stimuli:
    if is_suite(text := read_text(data, name, form.encoding, limits.bytes)):
        return _suites(text, name, form, limits)
    try:
        cells = read_cells(data, name, form.encoding, limits.bytes, form.columns)
    except NoHeaderError as error:
        raise form.no_header(name, error.headings) from None
    return _stimuli(cells, name, form, limits, "line")


def stimuli_from_table(
    table: pd.DataFrame, name: str, form: Form = USUAL, limits: Limits = WIDEST
) -> Stimuli:
    cells = table.astype(object).map(as_text).set_axis(range(1, len(table) + 1))
    return _stimuli(cells, name, form, limits, "row")


def _suites(text: str, name: str, form: Form, limits: Limits) -> Stimuli:
    suites, count = [], 0
    for suite in read_suites(text, name, form.as_published, MAX_MARKS):
        _check_count(count := count + len(suite.cells), name, limits)
        suites.append(suite)
    form, parts = replace(form, conditions=(), regions=(), separator=""), []
    for number, (title, cells, formulas) in enumerate(suites, 1):
        place = name if len(suites) == 1 else f"{name}, suite {title or number}"
        title = title or (PurePath(name).stem if len(suites) == 1 else str(number))
        parts.append(_stimuli(cells, place, form, limits, "item", title, formulas))
    return together(name, parts)


def _stimuli(
    cells: pd.DataFrame,
    name: str,
    form: Form,
    limits: Limits,
    unit: str,
    title: str = "",
    formulas: Sequence[str] = (),
) -> Stimuli:
    table = _table(cells, name, form, limits, unit)
    table, factors = crossed(table, form.factors, name, unit) if form.factors else (table, {})
    if (count := table[CONDITION].nunique()) > MAX_CONDITIONS:
        raise CpmiError(f"{name} has {count:,} conditions; the limit is {MAX_CONDITIONS}.")
    table = table.assign(sentence=_with_marks(table[SENTENCE], name, form))
    language = form.language or language_of(without_marks(" ".join(table[SENTENCE].iloc[:READ])))
    from_text("a", language)  # an unknown language is no fault of the first line
    marked = []
    for line, text in table[SENTENCE].items():
        try:
            marked.append(_checked(read_marks(text, language, form.normalize), limits))
        except CpmiError as error:
            raise CpmiError(f"{name}, {unit} {line}: {error}") from error
    fault = next((f"{name}, {unit} {line}: {cause}" for line, cause in _faults(table, marked)), "")
    try:
        suite = _suite(title or name, table, marked, language, form, formulas)
    except CpmiError as error:
        raise CpmiError(fault or f"{name}: {error}") from error
    table = table.reset_index(drop=True)
    return Stimuli(name, table, tuple(marked), (suite,), form.normalize, form.as_published, fault, factors)


def _suite(
    title: str, table: pd.DataFrame, marked: list[Marked], language: str, form: Form, formulas: Sequence[str]
) -> Suite:
    regions, conditions = region_names(marked), list(table[CONDITION].dropna().unique())
    if len(form.region_names) not in (0, len(regions)):
        raise CpmiError(f"There are {len(form.region_names)} names for {len(regions)} regions.")
    between = tuple(sorted({place_of(region, regions) for region in form.between}))
    if form.between and (len(between), len(form.between)) != (2, 2):
        raise CpmiError("CPMI is between two regions. Name two.")
    formulas = [form.prediction] if form.prediction.strip() else formulas
    formulas = formulas[:1] if form.as_published else formulas  # the published verdicts ignore the others
    predictions = tuple(parse_prediction(text, regions, conditions) for text in formulas)
    return Suite(title, range(len(table)), language, regions, predictions, between)


def _check_count(sentences: int, name: str, limits: Limits) -> None:
    if sentences > limits.sentences:
        raise CpmiError(f"{name} has {sentences:,} sentences; the limit here is {limits.sentences:,}.")


def _with_marks(texts: pd.Series, name: str, form: Form) -> pd.Series:
    if form.separator:
        if not texts.str.contains(form.separator, regex=False).any():
            raise CpmiError(f"No sentence of {name} has the separator {form.separator[:20]!r}.")
        texts = texts.map(partial(separated, separator=form.separator))
    if names := form.region_names or form.regions:
        texts = texts.map(partial(with_names, names=names))
    return texts.map(spaced_apart) if form.as_published else texts


def _table(cells: pd.DataFrame, name: str, form: Form, limits: Limits, unit: str) -> pd.DataFrame:
    headings = known_names(map(as_text, cells.columns), (*form.columns, *form.factors))
    cells = cells.set_axis(headings, axis=1)
    if not (sides := sentence_columns(headings, form.columns)):
        raise form.no_header(name, headings)
    if cells.columns.has_duplicates:
        raise CpmiError(f"{name} has two columns headed {cells.columns[cells.columns.duplicated()][0]!r}.")
    cells = cells[cells.ne("").any(axis=1)]
    if cells.empty:
        raise CpmiError(f"{name} holds no sentences.")
    if form.regions:
        texts = [as_marks(row) for row in cells[list(form.regions)].to_numpy()]
        cells = cells.drop(columns=[each for each in form.regions if each not in form.factors])
        cells = cells.rename(columns={SENTENCE: f"{SENTENCE}_in_file"}).assign(sentence=texts)
        sides = {SENTENCE: ""}
    elif sides == MULTIBLIMP:  # its sentences are from treebanks, whose brackets are no marks
        cells = cells.assign(**{side: cells[side].map(literal) for side in sides})
    unused = [each for each in (ITEM, CONDITION) if each in cells and cells[each].eq("").all()]
    cells = cells.drop(columns=[each for each in unused if each not in sides])
    _check_count(len(cells) * len(sides), name, limits)
    for column in (*sides, ITEM, CONDITION):
        if column in cells and (is_empty := cells[column].eq("")).any():
            what = f"sentence under {column}" if sides.get(column) else column
            raise CpmiError(
                f"{name}, {unit} {is_empty.idxmax()}: the {what} is empty. Fill it, or delete the row."
            )
    return _tidy(cells, sides)


def _faults(table: pd.DataFrame, marked: list[Marked]) -> Iterator[tuple[object, str]]:
    """Marks are compared by position, so one mark fewer would set the wrong words against each other."""
    firsts: dict[object, tuple[str, int]] = {}
    rows = table[[ITEM, CONDITION, SENTENCE]].itertuples(name=None)
    names: dict[int, str] = {}
    for (line, item, condition, text), each in zip(rows, marked, strict=True):
        count = len(each.marks)
        for place, name in enumerate(each.names):
            if name and names.setdefault(place, name) != name:
                yield line, f"Region {place + 1} is called {name} here, and {names[place]} before."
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
    return pd.concat(parts).sort_index(kind="stable") if is_wide else parts[0]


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
