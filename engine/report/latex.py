"""The one LaTeX writer of tables. Given a width, intervals stand under their values, and long names break."""

import re
from collections.abc import Sequence
from math import inf

import pandas as pd

from engine.report.layout import text_width
from engine.report.printing.page import points, unbroken, wrapped
from engine.report.tables import (
    MISSING,
    Cell,
    Source,
    cells,
    heading,
    interval_note,
    is_numeric,
    shown_columns,
)
from engine.report.text import latex_text

SMALL, SCRIPT = 10, 8  # the sizes of \small and \scriptsize in an 11 pt document
COLUMN_GAP, NARROWEST_NAMES, NARROWEST_HEADING = 8, 62, 40
MOST_LINES = 40  # of one tabular, which cannot break; the rest can go on in the page's next column


def to_latex(
    table: pd.DataFrame,
    noun: str = "gold",
    source: Source | None = None,
    width_cm: float | None = None,
    headings: Sequence[str] = (),
    intervals: str = "",
) -> str:
    """The first column names the rows. Columns that do not fit go into a further block below."""
    columns, rows = shown_columns(table), list(cells(table))
    headings = headings or [heading(column, noun) for column in columns]
    sides = ["r" if is_numeric(table, column) else "l" for column in columns]
    blocks, widths = [list(range(len(columns)))], [inf] * len(columns)
    if width_cm:
        blocks, widths = _fitted(headings, list(zip(*rows, strict=True)), points(width_cm) - 2)

    def words(text: str, at: int, anchor: str) -> str:
        lines = wrapped(text, widths[at], SMALL) if anchor == "b" or not at else [text]
        return _stacked([latex_text(line).replace("²", "$^2$") for line in lines], anchor, sides[at])

    def entry(cell: Cell, at: int) -> str:
        return _number(cell, bool(width_cm)) if sides[at] == "r" else words(cell.value, at, "t")

    aligned = "".join(
        max(sides[block[at]] for block in blocks if at < len(block)) for at in range(max(map(len, blocks)))
    )
    opening = rf"\begin{{tabular}}{{@{{}}{aligned}@{{}}}}"
    lines, height = [opening], 0
    for block in blocks:
        header = [words(headings[at], at, "b") for at in block]
        for place, row in enumerate([[entry(row[at], at) for at in block] for row in rows] or [[]]):
            if width_cm and height >= MOST_LINES:
                lines, height = [*lines, r"\bottomrule", r"\end{tabular}\par\medskip\noindent", opening], 0
            if not place or not height:
                lines += [r"\midrule" if height else r"\toprule", _row(header), r"\midrule"]
                height += _lines(header) + 1
            lines.append(_row(row))
            height += _lines(row)
    body = "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])
    if width_cm:
        body = "{\\small\\setlength{\\tabcolsep}{4pt}%\n" + body + "}"
    return "\n".join([*_comments(intervals or interval_note(table), source or Source()), body, ""])


def _comments(intervals: str, source: Source) -> list[str]:
    said = {"Counted on": str(source) and f"{source}.", "Signature": source.signature, "Notes": source.notes}
    lines = [rf"Needs \usepackage{{booktabs}}. {intervals}", *(f"{k}: {v}" for k, v in said.items() if v)]
    return [f"% {' '.join(line.split())}" for line in lines]


def _fitted(
    headings: Sequence[str], columns: Sequence[Sequence[Cell]], width: float
) -> tuple[list[list[int]], list[float]]:
    """Blocks of columns, each led by the first; and every column's width."""
    wanted = max(text_width(text, SMALL) for text in (headings[0], *(cell.value for cell in columns[0])))
    widths = list(map(_width, headings, columns))
    blocks: list[list[int]] = [[]]
    for at in range(1, len(columns)):
        needed = sum(widths[each] + COLUMN_GAP for each in (*blocks[-1], at))
        if blocks[-1] and needed > width - min(wanted, NARROWEST_NAMES):
            blocks.append([])
        blocks[-1].append(at)
    taken = sum(
        max(widths[block[at]] for block in blocks if at < len(block)) + COLUMN_GAP
        for at in range(max(map(len, blocks)))
    )
    widths[0] = max(width - taken, min(wanted, NARROWEST_NAMES * 0.8))
    return [[0, *block] for block in blocks], widths


def _width(heading: str, column: Sequence[Cell]) -> float:
    values = (max(text_width(f"{cell.value} ", SMALL), text_width(cell.interval, SCRIPT)) for cell in column)
    longest_word = max(text_width(word, SMALL) for word in unbroken(heading) or [""])
    return max(
        *values, min(text_width(heading, SMALL), NARROWEST_HEADING), min(longest_word, NARROWEST_NAMES)
    )


def _lines(texts: list[str]) -> int:
    return 1 + max((text.count(r"\\") for text in texts), default=0)


def _row(texts: list[str]) -> str:
    return " & ".join(texts) + r" \\"


def _number(cell: Cell, is_narrow: bool) -> str:
    value, interval = _math(cell.value), rf"\scriptsize {_math(cell.interval)}"
    if not cell.interval:
        return value
    return _stacked([value, interval], "t", "r", "[-3pt]") if is_narrow else f"{value} {{{interval}}}"


def _math(numbers: str) -> str:
    return "--" if numbers == MISSING else "$" + re.sub(r",(?=\d)", "{,}", numbers) + "$"


def _stacked(lines: list[str], anchor: str, side: str, gap: str = "") -> str:
    if len(lines) < 2:
        return "".join(lines)
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}" + rf"\\{gap} ".join(lines) + r"\end{tabular}"
