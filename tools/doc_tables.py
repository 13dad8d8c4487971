"""The tables of `docs/replication.md`. `make packs` rewrites them, so that they follow the shipped counts."""

import re

import pandas as pd

from engine.export.tables import cells, heading, shown_columns
from engine.paths import APP_ROOT
from engine.replication import tables
from engine.replication.charts import titled

DOC = APP_ROOT / "docs" / "replication.md"
_MARKED_TABLE = re.compile(r"<!-- table: (\w+) -->\n(?:\|.*\n)*")


def with_current_tables(text: str) -> str:
    """Each `<!-- table: NAME -->` line is followed by that table."""
    current = _tables()
    return _MARKED_TABLE.sub(
        lambda found: f"<!-- table: {found[1]} -->\n{_markdown(current[found[1]])}", text
    )


def _tables() -> dict[str, pd.DataFrame]:
    english = titled(tables.english_tables()).drop(columns="data")
    languages = tables.language_table().query("model == 'mbert'")
    return {
        **{f"hoover{number}": rows.drop(columns="table") for number, rows in english.groupby("table")},
        "others": titled(tables.other_models()),
        "decodings": tables.decoding_table().drop(columns="reason"),
        "languages": languages.drop(columns=["model", "reason"]),
    }


def _markdown(table: pd.DataFrame) -> str:
    headings = [heading(column) for column in shown_columns(table)]
    rows = [headings, ["---"] * len(headings), *([str(cell) for cell in row] for row in cells(table))]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)
