"""A LaTeX table that fits one column. Intervals stand under their values, and long names break."""

import pandas as pd

from engine.report.layout import text_width
from engine.report.printing.page import COLUMN_CM, points, wrapped
from engine.report.tables import Cell, cells, is_numeric, latex_math, shown_columns
from engine.report.text import latex_text

SMALL, SCRIPT = 10, 8  # the sizes of \small and \scriptsize in an 11 pt document
COLUMN_GAP, NARROWEST_NAMES, NARROWEST_HEADING = 8, 62, 40
MOST_LINES = 40  # of one tabular, which cannot break; the rest can go on in the page's next column


def compact_latex(
    table: pd.DataFrame, headings: list[str], comments: list[str], width_cm: float = COLUMN_CM
) -> str:
    """The first column names the rows. Columns that do not fit go into a further block below."""
    width, rows = points(width_cm) - 2, list(cells(table))
    (names, *columns), (first, *headings) = zip(*rows, strict=True), headings
    numeric = [is_numeric(table, column) for column in shown_columns(table)[1:]]
    wanted = max(text_width(text, SMALL) for text in (first, *(cell.value for cell in names)))
    widths = [_width(*each) + COLUMN_GAP for each in zip(headings, columns, strict=True)]
    blocks: list[list[int]] = [[]]
    for at, needed in enumerate(widths):
        if blocks[-1] and sum(widths[each] for each in blocks[-1]) + needed > width - min(
            wanted, NARROWEST_NAMES
        ):
            blocks.append([])
        blocks[-1].append(at)
    count = max(map(len, blocks))
    taken = sum(max(widths[block[at]] for block in blocks if at < len(block)) for at in range(count))
    room = max(width - taken, min(wanted, NARROWEST_NAMES * 0.8))
    opening = rf"\begin{{tabular}}{{@{{}}l{'r' * count}@{{}}}}"
    lines, height = [*comments, r"{\small\setlength{\tabcolsep}{4pt}%", opening], 0
    for block in blocks:
        titles = [_stacked(wrapped(headings[at], widths[at] - COLUMN_GAP, SMALL), "b", "r") for at in block]
        header = [_name(first, room, "b"), *titles]
        for place, (name, *row) in enumerate(rows):
            values = (_number(row[at]) if numeric[at] else latex_text(row[at].value) for at in block)
            texts = [_name(name.value, room, "t"), *values]
            if height >= MOST_LINES:
                lines, height = [*lines, r"\bottomrule", r"\end{tabular}\par\medskip\noindent", opening], 0
            if not place or not height:
                lines += [r"\midrule" if height else r"\toprule", _row(header), r"\midrule"]
                height += _lines(header) + 1
            lines.append(_row(texts))
            height += _lines(texts)
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}}"]) + "\n"


def _lines(texts: list[str]) -> int:
    return 1 + max(text.count(r"\\") for text in texts)


def _width(heading: str, column: tuple[Cell, ...]) -> float:
    values = (max(text_width(f"{cell.value} ", SMALL), text_width(cell.interval, SCRIPT)) for cell in column)
    return max(*values, min(text_width(heading, SMALL), NARROWEST_HEADING), _longest_word(heading))


def _longest_word(text: str) -> float:
    return min(
        max(text_width(word, SMALL) for word in text.replace("-", "- ").split() or [""]), NARROWEST_NAMES
    )


def _row(texts: list[str]) -> str:
    return " & ".join(texts) + r" \\"


def _name(text: str, room: float, anchor: str) -> str:
    return _stacked(wrapped(text, room, SMALL), anchor, "l")


def _stacked(lines: list[str], anchor: str, side: str) -> str:
    return _tabular([latex_text(line).replace("²", "$^2$") for line in lines], anchor, side)


def _number(cell: Cell) -> str:
    value = latex_math(cell.value)
    if not cell.interval:
        return value
    return _tabular([value, rf"\scriptsize {latex_math(cell.interval)}"], "t", "r").replace(
        r"\\", r"\\[-3pt]"
    )


def _tabular(lines: list[str], anchor: str, side: str) -> str:
    if len(lines) < 2:
        return "".join(lines)
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}" + r"\\ ".join(lines) + r"\end{tabular}"
