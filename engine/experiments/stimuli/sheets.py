"""From a file of stimuli to its cells, as text under their headings. The index is each row's line."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import islice
from pathlib import PurePath

import pandas as pd

from engine.errors import CpmiError, first_line
from engine.treebank.unpack import decode, unpack

MAX_LINES = 50_000  # empty ones too
MAX_COLUMNS = 100
TITLE_LINES = 30  # that may stand above the header
SENTENCE, ITEM, CONDITION = "sentence", "item", "condition"
SIDES = {"sentence_good": "good", "sentence_bad": "bad"}
_JSON_START = re.compile(r'\[?\s*\{\s*"|[\[{]$')
_WORKBOOK, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_cells(data: bytes, name: str, encoding: str | None, max_bytes: int) -> pd.DataFrame:
    data = unpack(data, name, max_bytes)
    if data.startswith(_OLD_WORKBOOK):
        raise CpmiError(f"{name} is an older or a locked Office file. Save it as xlsx or CSV.")
    if data.startswith(_WORKBOOK):
        return _workbook(data, name, 2 * max_bytes)  # its XML is wordier than any CSV
    lines = re.split(r"\r\n?|\n", decode(data, name, encoding).replace("\ufeff", "").rstrip("\x1a"))
    _check_size(len(lines), 1, name)
    filled = {number: line.strip() for number, line in enumerate(lines, 1) if line.strip()}
    if any(map(_JSON_START.match, islice(filled.values(), TITLE_LINES))):
        return _json_lines(filled, name)
    for skipped, line in enumerate(lines[:TITLE_LINES]):
        headers = {mark: next(csv.reader([line[:10_000]], delimiter=mark), []) for mark in "\t;,"}
        if marks := [mark for mark, cells in headers.items() if is_header(cells)]:
            mark = max(marks, key=lambda mark: len(headers[mark]))
            return _under_header(_separated(lines[skipped:], mark, skipped + 1, name), name)
    if filled and (
        {".csv", ".tsv"} & set(PurePath(name.lower()).suffixes) or "\t" in "".join(filled.values())
    ):
        raise no_header(name, [next(iter(filled.values()))])
    return pd.DataFrame({SENTENCE: pd.Series(filled, dtype=str)})


def known_name(heading: str) -> str:
    """`Sentence` and `sentence good` as we spell them; any other heading as it is."""
    plain = re.sub(r"[\s_-]+", "_", heading.strip().casefold())
    return plain if plain in (SENTENCE, ITEM, CONDITION, *SIDES) else heading.strip()


def is_header(cells: Iterable[str]) -> bool:
    names = set(map(known_name, cells))
    return SENTENCE in names or names >= SIDES.keys()


def no_header(name: str, cells: Iterable[str]) -> CpmiError:
    return CpmiError(
        f"{name} has no column headed sentence, nor sentence_good and sentence_bad; "
        f"it begins with {', '.join(filter(None, cells))[:80]!r}."
    )


def as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    is_missing = pd.api.types.is_scalar(value) and pd.isna(value)
    return "" if is_missing else str(value).encode(errors="replace").decode().strip()


def _separated(lines: Sequence[str], mark: str, first: int, name: str) -> pd.DataFrame:
    """Rows may be of any width. A tab-separated file that is typed by hand has quotation marks as text."""
    reader = csv.reader((f"{text}\n" for text in lines), delimiter=mark, strict=True)
    rows, line = {}, first
    try:
        for cells in reader:
            rows[line], line = cells, first + reader.line_num
    except csv.Error as error:
        if mark != "\t":
            raise CpmiError(
                f"{name}, line {line}: a cell that begins with a quotation mark must end with one, "
                "and have any others doubled."
            ) from error
        rows = {number: text.split(mark) for number, text in enumerate(lines, first)}
    _check_size(len(rows), width := max(map(len, rows.values())), name)
    padded = [[*map(as_text, cells), *[""] * (width - len(cells))] for cells in rows.values()]
    return pd.DataFrame(padded, index=list(rows))


def _workbook(data: bytes, name: str, max_bytes: int) -> pd.DataFrame:
    sheets = _sheets(data, name, max_bytes)
    headed = {}
    for title, cells in sheets.items():
        if starts := [line for line, row in cells.head(TITLE_LINES).iterrows() if is_header(row)]:
            headed[title] = cells.loc[starts[0] :]
    if not headed:
        raise no_header(name, (cell for cells in sheets.values() for cell in cells.to_numpy().flat))
    if len(headed) > 1:
        raise CpmiError(f"{name} has sentences on several sheets ({', '.join(headed)}). Save one by itself.")
    return _under_header(next(iter(headed.values())), name)


def _sheets(data: bytes, name: str, max_bytes: int) -> dict[str, pd.DataFrame]:
    sheets, lines = {}, 0
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > max_bytes:
                raise CpmiError(f"{name} unpacks to more than {max_bytes / 1e6:g} MB. Save it as CSV.")
        with (
            warnings.catch_warnings(action="ignore"),  # about styles that openpyxl does not know
            closing(pd.ExcelFile(io.BytesIO(data), engine="openpyxl")) as file,
        ):
            for sheet in file.book.worksheets:
                # `read_excel` would fill the whole rectangle up to one stray cell, however far off it is.
                sheet.reset_dimensions()
                rows = enumerate(sheet.iter_rows(1, MAX_LINES + 1, 1, MAX_COLUMNS, values_only=True), 1)
                filled = {line: row for line, row in rows if row.count(None) < len(row)}
                _check_size(lines := lines + max(filled, default=0), 1, name)
                cells = pd.DataFrame(list(filled.values()), index=list(filled), dtype=object)
                sheets[sheet.title] = cells.dropna(axis=1, how="all").map(as_text)
    except CpmiError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes its parsers raise
        raise CpmiError(f"{name} is damaged, or is no xlsx workbook: {first_line(error)}") from error
    return sheets


def _json_lines(lines: dict[int, str], name: str) -> pd.DataFrame:
    rows, headings = [], set[str]()
    for number, line in lines.items():
        try:
            rows.append({known_name(as_text(key)): as_text(value) for key, value in json.loads(line).items()})
        except (ValueError, AttributeError, RecursionError) as error:
            raise CpmiError(
                f"{name}, line {number}: JSON Lines needs one whole {{…}} on each line."
            ) from error
        headings.update(rows[-1])
        _check_size(len(rows), len(headings), name)
    return pd.DataFrame(rows, index=list(lines)).fillna("")


def _under_header(cells: pd.DataFrame, name: str) -> pd.DataFrame:
    """The first row is the header. A column without a heading is dropped, unless it is a row's overflow."""
    header, rows = cells.iloc[0].map(known_name), cells.iloc[1:]
    headed = (header != "").to_numpy()
    beyond = rows.iloc[:, headed.nonzero()[0][-1] + 1 :].ne("").any(axis=1)
    if beyond.any():
        raise CpmiError(
            f"{name}, line {beyond.idxmax()}: the row has more cells than the header. "
            "Give each column a heading, and put quotation marks around a sentence that holds the separator."
        )
    is_header_again = rows.eq(cells.iloc[0]).all(axis=1)
    return rows.loc[~is_header_again, headed].set_axis(list(header[headed]), axis=1)


def _check_size(lines: int, columns: int, name: str) -> None:
    if lines > MAX_LINES or columns > MAX_COLUMNS:
        raise CpmiError(
            f"{name} is past the limit of {MAX_LINES:,} lines or {MAX_COLUMNS} columns. Split it."
        )
