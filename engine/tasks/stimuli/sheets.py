"""From a file of stimuli to its cells, as text under their headings. The index is each row's line."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import PurePath
from typing import TypeVar

import pandas as pd

from engine.errors import CpmiError
from engine.tasks.stimuli.headings import CONDITION, ITEM, SENTENCE, NoHeaderError, fit, known_names
from engine.tasks.stimuli.workbook import Rows, read_sheets
from engine.treebank.unpack import decode, unpack

MAX_LINES = 50_000  # that are not empty
MAX_COLUMNS = 100
TITLE_LINES = 30  # that may stand above the header
Place = TypeVar("Place")
_SEPARATORS = "\t;,"
_JSON_START = re.compile(r'\[?\s*\{\s*"|[\[{]$')
_WORKBOOK, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ESCAPED_CONTROL = re.compile("_x00[01][0-9A-Fa-f]_")  # Excel's, which pandas passes on to tables and CSV
_MAZE_ROW = re.compile(r'"?[^;]{0,40}[^\W\d][^;]{0,40};\s*"?\d+"?\s*;')
_TABLE_ROW = re.compile(r'(?!\d+,\d+\s)"?[\w.-]+"?([;,]\S|\s*;\s*\S+\s*;)', re.ASCII)


class EncodingError(CpmiError):
    """Bytes do not tell which of the older encodings they are in, so the user has to."""


def read_cells(
    data: bytes, name: str, encoding: str | None, max_bytes: int, conditions: Sequence[str] = ()
) -> pd.DataFrame:
    data = unpack(data, name, max_bytes)
    if data.startswith(_OLD_WORKBOOK):
        raise CpmiError(f"{name} is an older or a locked Office file. Save it as xlsx or CSV.")
    if data.startswith(_WORKBOOK):  # its XML is wordier than any CSV
        return _workbook(read_sheets(data, name, 2 * max_bytes), name, conditions)
    lines = re.split(r"\r\n?|\n", _decoded(data, name, encoding))
    filled = {number: line.strip() for number, line in enumerate(lines, 1) if line.strip(' \t;,"')}
    _check_size(len(filled), 1, name)
    if any(map(_JSON_START.match, islice(filled.values(), TITLE_LINES))):
        return _json_lines(filled, name)
    starts = {
        (number, mark): next(csv.reader([line[:10_000]], delimiter=mark), [])
        for number, line in islice(filled.items(), TITLE_LINES)
        for mark in _SEPARATORS
    }
    if header := _best_header(starts, conditions):
        return _under_header(_separated(lines, header[1], header[0], name), name)
    if filled and all(map(_MAZE_ROW.match, filled.values())):
        maze = [f"{CONDITION};{ITEM};{SENTENCE}", *lines]
        return _under_header(_separated(maze, ";", 0, name, start=0), name)
    if filled and _is_table(name, list(filled.values())):
        raise NoHeaderError(name, _likely_headings(starts.values()), conditions)
    return pd.DataFrame({SENTENCE: pd.Series(filled, dtype=str).map(as_text)})


def read_text(data: bytes, name: str, encoding: str | None, max_bytes: int) -> str:
    """Empty for a workbook."""
    data = unpack(data, name, max_bytes)
    return "" if data.startswith((_WORKBOOK, _OLD_WORKBOOK)) else _decoded(data, name, encoding)


def as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    is_missing = pd.api.types.is_scalar(value) and pd.isna(value)
    text = "" if is_missing else str(value).encode(errors="replace").decode()
    return _ESCAPED_CONTROL.sub(" ", text).strip()


def _decoded(data: bytes, name: str, encoding: str | None) -> str:
    try:
        return decode(data, name, encoding).replace("\ufeff", "").rstrip("\x1a")
    except CpmiError as error:
        if not isinstance(fault := error.__cause__, UnicodeDecodeError):
            raise
        raise EncodingError(
            f"{name}, line {len(data[: fault.start + 1].splitlines())}: the text is not "
            f"{(encoding or fault.encoding).upper()}. Save it as xlsx or CSV UTF-8, or name its encoding "
            "(Excel's plain CSV is often --encoding cp1252)."
        ) from error


def _best_header(rows: Mapping[Place, list[str]], conditions: Sequence[str]) -> Place | None:
    fits = {place: fit(cells, conditions) for place, cells in rows.items()}
    return max(filter(fits.get, fits), key=fits.__getitem__, default=None)


def _likely_headings(rows: Iterable[list[str]]) -> list[str]:
    """The first row with more than a title in it."""
    filled = [list(filter(None, map(as_text, cells))) for cells in rows]
    return next((cells for cells in filled if len(cells) > 1), filled[0] if filled else [])


def _is_table(name: str, lines: list[str]) -> bool:
    """Its items and conditions would be scored as words, if each line were taken for a sentence."""
    is_named_so = bool({".csv", ".tsv"} & set(PurePath(name.lower()).suffixes))
    looks_so = 2 * sum(bool(_TABLE_ROW.match(line)) for line in lines) > len(lines)
    return is_named_so or looks_so or any("\t" in line for line in lines)


def _separated(lines: Sequence[str], mark: str, header: int, name: str, start: int = 1) -> Rows:
    """From the line `header` on. A tab-separated file that is typed by hand has quotation marks as text."""
    lines = lines[header - start :]
    reader = csv.reader((f"{text}\n" for text in lines), delimiter=mark, strict=True)
    rows, line = {}, header
    try:
        for cells in reader:
            if any(cells):
                rows[line] = cells
            line = header + reader.line_num
    except csv.Error as error:
        if mark != "\t":
            raise CpmiError(
                f"{name}, line {line}: a cell that begins with a quotation mark must end with one, "
                "and have any others doubled."
            ) from error
        rows = {number: text.split(mark) for number, text in enumerate(lines, header) if text.strip()}
    # Under an empty heading stand notes, unless they begin as the rest of a cut sentence does.
    width, headed = len(rows[header]), max(at for at, cell in enumerate(rows[header], 1) if cell.strip())
    for line, cells in rows.items():
        if "".join(cells[width:]).strip() or re.match(r" +\S", "".join(cells[headed : headed + 1])):
            raise CpmiError(
                f"{name}, line {line}: the row has more cells than the header. Give each column a heading, "
                "and put quotation marks around a sentence that holds the separator."
            )
    return {line: {at: cell for at, cell in enumerate(cells) if cell} for line, cells in rows.items()}


def _workbook(sheets: dict[str, Rows], name: str, conditions: Sequence[str]) -> pd.DataFrame:
    headed, tops = {}, list[list[str]]()
    for title, rows in sheets.items():
        starts = {line: list(map(as_text, row.values())) for line, row in islice(rows.items(), TITLE_LINES)}
        tops += starts.values()
        if header := _best_header(starts, conditions):
            headed[title] = {line: row for line, row in rows.items() if line >= header}
    if not headed:
        raise NoHeaderError(name, _likely_headings(tops), conditions)
    if len(headed) > 1:
        raise CpmiError(f"{name} has sentences on several sheets ({', '.join(headed)}). Save one by itself.")
    return _under_header(next(iter(headed.values())), name)


def _json_lines(lines: dict[int, str], name: str) -> pd.DataFrame:
    rows, headings = [], set[str]()
    for number, line in lines.items():
        try:
            row = json.loads(line)
            rows.append(dict(zip(known_names(map(as_text, row)), map(as_text, row.values()), strict=True)))
        except (ValueError, AttributeError, TypeError, RecursionError) as error:
            raise CpmiError(
                f"{name}, line {number}: JSON Lines needs one whole {{…}} on each line."
            ) from error
        headings.update(rows[-1])
        _check_size(len(rows), len(headings), name)
    return pd.DataFrame(rows, index=list(lines)).fillna("")


def _under_header(rows: Rows, name: str) -> pd.DataFrame:
    """The first row is the header. A column without a heading is dropped."""
    headings = {at: text for at, cell in next(iter(rows.values())).items() if (text := as_text(cell))}
    _check_size(len(rows), len(headings), name)
    cells = [[as_text(row.get(at, "")) for at in headings] for row in rows.values()]
    table = pd.DataFrame(cells, list(rows), cells[0])
    return table[[row != cells[0] for row in cells]]  # joined files repeat their header


def _check_size(lines: int, columns: int, name: str) -> None:
    if lines > MAX_LINES or columns > MAX_COLUMNS:
        raise CpmiError(
            f"{name} is past the limit of {MAX_LINES:,} lines or {MAX_COLUMNS} columns. Split it."
        )
