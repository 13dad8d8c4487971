"""The filled cells of an Excel workbook."""

import io
import re
import warnings
import zipfile
from bisect import bisect
from contextlib import closing
from typing import Any

from engine.errors import CpmiError, first_line

Rows = dict[int, dict[int, Any]]  # by line and column, from 1
_EMPTY_CELL = rb'<c r="[^<>]*+(?:(?<=/)>|></c>)'
_EMPTY = re.compile(rb'<row r="[^<>]*+(?:(?<=/)>|>(?:%s)*+</row>)|%s' % (_EMPTY_CELL, _EMPTY_CELL))
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMATTING = 10  # how many times the limit a workbook may unpack to, with its empty cells
_CHUNK = 2**22


def read_sheets(data: bytes, name: str, max_bytes: int) -> dict[str, Rows]:
    """`read_excel` would fill the whole rectangle up to one stray cell, however far off it is."""
    import openpyxl

    try:
        with (
            warnings.catch_warnings(action="ignore"),  # about styles that openpyxl does not know
            zipfile.ZipFile(pruned := _without_empty_cells(data, name, max_bytes)) as archive,
            closing(openpyxl.load_workbook(pruned, read_only=True, data_only=True)) as book,
        ):
            # A sheet that is read row by row does not tell its merged cells.
            return {each.title: _rows(each, archive.read(each._worksheet_path)) for each in book.worksheets}
    except CpmiError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes its parsers raise
        raise CpmiError(f"{name} is damaged, or is no xlsx workbook: {first_line(error)}") from error


def _without_empty_cells(data: bytes, name: str, max_bytes: int) -> io.BytesIO:
    """Formatting can reach down to Excel's millionth row, and openpyxl would read every cell of it."""
    pruned, read = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(pruned, "w") as copy:
        for member in archive.namelist():
            with archive.open(member) as source, copy.open(member, "w") as target:
                while chunk := source.read(_CHUNK):
                    target.write(_EMPTY.sub(b"", chunk))
                    if pruned.tell() > max_bytes or (read := read + len(chunk)) > _FORMATTING * max_bytes:
                        raise CpmiError(
                            f"{name} unpacks to more than {max_bytes / 1e6:g} MB. Save it as CSV."
                        )
    return pruned


def _rows(sheet: Any, xml: bytes) -> Rows:
    """A cell that is merged downwards stands in each of its rows."""
    from openpyxl.utils import range_boundaries

    sheet.reset_dimensions()
    rows = {
        line: {column: value for column, value in enumerate(row, 1) if value is not None}
        for line, row in enumerate(sheet.values, 1)
        if row.count(None) < len(row)
    }
    lines = list(rows)
    for column, top, _, bottom in (range_boundaries(each.decode()) for each in _MERGED.findall(xml)):
        if column in rows.get(top, ()):
            for line in lines[bisect(lines, top) : bisect(lines, bottom)]:
                rows[line].setdefault(column, rows[top][column])
    return rows
