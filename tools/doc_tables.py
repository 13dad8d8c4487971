"""`make docs`: rewrite the generated tables in `docs/`, so that they follow the shipped figures."""

import re
from functools import cache

import pandas as pd

from engine.files import write_whole
from engine.paths import APP_ROOT
from engine.report.tables import cells, heading, shown_columns
from engine.tasks.replication import tables
from engine.tasks.replication.charts import titled
from tools.glossary_tables import glossary_tables
from tools.parser_table import parser_table
from tools.scheme_tables import scheme_tables

DOCS = sorted((APP_ROOT / "docs").glob("*.md"))
_MARKED_TABLE = re.compile(r"<!-- table: (\w+) -->\n(?:\|.*\n)*")


def with_current_tables(text: str) -> str:
    """Each `<!-- table: NAME -->` line is followed by that table."""
    return _MARKED_TABLE.sub(lambda found: f"<!-- table: {found[1]} -->\n{_tables()[found[1]]}", text)


def rewrite_docs() -> None:
    for doc in DOCS:
        write_whole(doc, with_current_tables(doc.read_text(encoding="utf-8")))


@cache
def _tables() -> dict[str, str]:
    worded = {name: _worded(table) for name, table in _replication_tables().items()}
    worded["multilingual_parser"] = parser_table()
    return {name: _markdown(table) for name, table in (worded | scheme_tables() | glossary_tables()).items()}


def _replication_tables() -> dict[str, pd.DataFrame]:
    english = titled(tables.english_tables()).drop(columns="data")
    languages = tables.language_table().query("model == 'mbert'").dropna()
    return {
        **{f"hoover{number}": rows.drop(columns="table") for number, rows in english.groupby("table")},
        "others": titled(tables.other_models()),
        "decodings": tables.decoding_table().drop(columns="reason"),
        "languages": languages.drop(columns=["model", "reason"]),
    }


def _worded(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(cells(table), columns=[heading(column) for column in shown_columns(table)])


def _markdown(table: pd.DataFrame) -> str:
    rows: list[list[object]] = [list(table), ["---"] * len(table.columns), *table.to_numpy().tolist()]
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)


if __name__ == "__main__":
    rewrite_docs()
