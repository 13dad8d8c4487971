"""Tidy tables as CSV for programs, and as HTML and plain cells for readers.

A column `x` with `x_low` and `x_high` beside it is a score with its interval: readers get one cell.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from html import escape
from typing import Any, NamedTuple

import pandas as pd

from engine.report.text import csv_cell
from engine.stats.significance import LEVEL
from engine.treebank.sentence import Treebank

MISSING = "–"
NOISE = 1e-9  # a smaller number is an accident of floating point
ROWS_A_BLOCK = 100_000
REPEATED_UP_TO = 1000  # rows; a longer table has its signature and notes in the first alone
SIGNED = frozenset(
    {"margin", "published_margin", "slope", "change", "gain", "uas_gain", "lead", "versus_lead"}
    | {"difference", "published_difference", "mean_difference", "estimate", "extra_edges"}
)
P_VALUES = frozenset({"p_value", "p_holm"})
_ACRONYMS = re.compile(r"\b(uuas|uas|ud)\b", re.IGNORECASE)
_HEADINGS = {
    "uuas": "UUAS",
    "mean_uuas": "Mean UUAS by sentence",
    "other_uuas": "UUAS of the other",
    "other_separation": "Separation of the other",
    "margin": "Margin over adjacent",
    "near_precision": "Length 1 precision",
    "near_recall": "Length 1 recall",
    "far_precision": "Longer precision",
    "far_recall": "Longer recall",
    "p_value": "p",
    "p_holm": "p (Holm)",
    "df": "df",
    "df_error": "Error df",
    "r_squared": "R²",
    "sent_id": "Id",
    "perplexity": "Pseudo-perplexity",
    "symmetrize": "Symmetrised by",
}
# By the column that counts what a table's intervals rest on.
INTERVALS = {
    "items": "intervals over items: t intervals for means, and Wilson's for shares",
    "runs": "t intervals over training runs, paired by seed",
    "treebanks": "intervals over treebanks",
    "sentences": "t intervals over sentences, by the jackknife; a share of few cases is widened to Wilson's",
}


class Cell(NamedTuple):
    value: str
    interval: str = ""

    def __str__(self) -> str:
        return f"{self.value} {self.interval}".rstrip()


class Source(NamedTuple):
    """What a table was counted on. A file says so, because it will be read far from its page."""

    treebank: str = ""
    split: str = ""
    scheme: str = ""
    spelling: str = ""  # these three only where they are not the default
    context: str = ""
    decoding: str = ""
    signature: str = ""  # these two where it comes from a report
    notes: str = ""

    @property
    def place(self) -> dict[str, str]:
        named = self._replace(signature="", notes="")._asdict()
        return {name: value for name, value in named.items() if value}

    def __str__(self) -> str:
        return ", ".join(f"{name} {value}" for name, value in self.place.items())


def source_of(treebank: Treebank, scheme: Sequence[str] = ()) -> Source:
    return Source(treebank.name, treebank.split, " + ".join(scheme))


def titled(table: pd.DataFrame, titles: Mapping[str, str]) -> pd.DataFrame:
    """With the models' titles in place of their names, for readers."""
    named = (column for column in ("model", "other") if column in table)
    return table.assign(**{c: table[c].map(lambda name: titles.get(name, name)) for c in named})


def heading(column: str, noun: str = "gold") -> str:
    """`noun` is what the treebank's trees may be called."""
    words = column.replace("gold", noun).replace("edges", "arcs").replace("_", " ")
    return _ACRONYMS.sub(lambda found: found[0].upper(), _HEADINGS.get(column, words.capitalize()))


def number(value: Any, signed: bool = False, decimals: int | None = None) -> str:
    if pd.isna(value):
        return MISSING
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, int | float):
        return str(value)
    if decimals is None:
        decimals = _decimals(value) if isinstance(value, float) else 0
    return f"{value:{'+' if signed and abs(value) > NOISE else ''}z,.{decimals}f}"


def cell(record: dict[Any, Any], column: str) -> Cell:
    value, low, high = (record.get(column + end, math.nan) for end in ("", "_low", "_high"))
    if column in P_VALUES:
        return Cell(_p_value(value))
    signed = column in SIGNED
    if any(pd.isna(each) for each in (value, low, high)) or not high - low > NOISE:
        return Cell(number(value, signed))
    decimals = _decimals(value, low, high)
    low, high = (number(each, signed, decimals) for each in (low, high))
    return Cell(number(value, signed, 0 if isinstance(value, int) else decimals), f"[{low}, {high}]")


def _decimals(value: Any, *ends: Any) -> int:
    """The usual number, or more where rounding would take a sign away or make an interval's ends meet."""
    sizes = [abs(each) for each in (value, *ends) if abs(each) > NOISE]
    decimals = usual = 1 if abs(value) >= 100 or isinstance(value, int) else 3
    while any(round(size, decimals) == 0 for size in sizes) or (
        ends and round(ends[0], decimals) == round(ends[1], decimals)
    ):
        decimals += 1
    return decimals + (decimals > usual and 0 < max(sizes, default=0) < 10 ** (1 - decimals))  # two digits


def _p_value(value: float) -> str:
    """One that is just under the level is not rounded up to it."""
    if pd.isna(value):
        return MISSING
    return "<0.001" if value < 0.001 else f"{min(value, LEVEL - 0.001) if value < LEVEL else value:.3f}"


def interval_note(table: pd.DataFrame) -> str:
    """What the brackets hold, or nothing if there are none."""
    if not any(f"{column}_low" in table for column in table):
        return ""
    kind = next((kind for units, kind in INTERVALS.items() if units in table), INTERVALS["sentences"])
    return f"In brackets: 95% {kind}."


def shown_columns(table: pd.DataFrame) -> list[str]:
    ends = {f"{column}_{end}" for column in table for end in ("low", "high")}
    return [column for column in table.columns if column not in ends]


def cells(table: pd.DataFrame) -> Iterator[list[Cell]]:
    columns = shown_columns(table)
    for record in table.to_dict("records"):
        yield [cell(record, column) for column in columns]


def records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """For JSON, which has null but no NaN."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def to_csv(table: pd.DataFrame, source: Source | None = None) -> str:
    return "".join(csv_blocks(table, source))


def csv_blocks(table: pd.DataFrame, source: Source | None = None) -> Iterator[str]:
    """Numbers in full; words so that a spreadsheet does not run them. The source fills the last columns.

    It comes in blocks of rows, since a table of pairs takes gigabytes as one text.
    """
    table, source = table.reset_index(drop=True), source or Source()
    said = {"signature": source.signature, "notes": source.notes}
    rows = table.index[:1] if len(table) > REPEATED_UP_TO else table.index
    place = source._replace(treebank="").place if "treebank" in table else source.place
    columns = place | {name: pd.Series(text, rows) for name, text in said.items() if text}
    escaped = cache(csv_cell)
    for start in range(0, len(table) or 1, ROWS_A_BLOCK):
        block = table.iloc[start : start + ROWS_A_BLOCK]
        block = block.assign(**{_free_name(name, table): cells for name, cells in columns.items()})
        for column in (column for column in block if not pd.api.types.is_numeric_dtype(block[column])):
            block[column] = block[column].map(
                {text: escaped(text) for text in block[column].dropna().unique()}
            )
        yield block.rename(columns=csv_cell).to_csv(index=False, header=not start, lineterminator="\n")


def _free_name(name: str, table: pd.DataFrame) -> str:
    """Stimuli keep their own columns, and one of those may be headed notes."""
    return _free_name(f"run_{name}", table) if name in table else name


def aligned(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Plain columns that are never cut or wrapped, so they can be piped."""
    from rich.cells import cell_len

    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(cell_len(line[column]) for line in lines) for column in range(len(header))]
    padded = (
        (cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True))
        for line in lines
    )
    return "\n".join("  ".join(line).rstrip() for line in padded)


def to_text(table: pd.DataFrame) -> str:
    return "" if table.empty else aligned([*map(heading, shown_columns(table))], cells(table))


TABLE_STYLE = """
.scores { overflow-x: auto; }
.scores table { border-collapse: collapse; width: 100%; font-size: .9rem; }
.scores th, .scores td { padding: .3rem .45rem; text-align: left; border-bottom: 1px solid #8884; }
.scores th { vertical-align: bottom; font-weight: 600; }
.scores .words { white-space: nowrap; }
.scores .number { text-align: right; font-variant-numeric: tabular-nums; }
.scores small { display: block; white-space: nowrap; opacity: .7; font-size: .75rem; line-height: 1; }
"""


def to_html(table: pd.DataFrame, noun: str = "gold") -> str:
    """To be styled by `TABLE_STYLE`."""
    columns = shown_columns(table)
    kinds = ["number" if is_numeric(table, column) else "words" for column in columns]
    header = "".join(
        f'<th scope="col" class="{kind}">{escape(heading(column, noun))}</th>'
        for column, kind in zip(columns, kinds, strict=True)
    )
    body = "".join(f"<tr>{''.join(map(_html_cell, row, kinds))}</tr>" for row in cells(table))
    return f'<div class="scores"><table><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table></div>'


def _html_cell(content: Cell, kind: str) -> str:
    interval = f" <small>{content.interval}</small>" if content.interval else ""
    return f'<td class="{kind}">{escape(content.value)}{interval}</td>'


def is_numeric(table: pd.DataFrame, column: str) -> bool:
    return pd.api.types.is_numeric_dtype(table[column]) and not pd.api.types.is_bool_dtype(table[column])
