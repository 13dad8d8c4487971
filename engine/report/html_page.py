"""One HTML file that needs no network: the charts' library is inside it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import escape

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from engine.report.diagram import Diagram
from engine.report.svg import to_svg
from engine.report.tables import TABLE_STYLE, to_html

LONGEST_OPEN_TABLE = 12
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2933; max-width: 64rem; margin: 2rem auto; }
h2 { margin: 2.5rem 0 0; }
pre { background: #f2f4f7; padding: .7rem; white-space: pre-wrap; }
figure { margin: 1.5rem 0; overflow-x: auto; }
summary { cursor: pointer; }
"""


@dataclass(frozen=True, eq=False)
class Section:
    """One analysis, as a page or the report shows it."""

    name: str  # of its files
    title: str
    aid: str  # how to read it; without a figure, why there is none
    table: pd.DataFrame
    figure: go.Figure | None
    source: str = field(default="", kw_only=True)  # the publication that it follows


def chart_config(name: str) -> dict[str, object]:
    """The browser itself saves the chart as SVG, from the one button on its bar."""
    return {
        "displayModeBar": True,
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"format": "svg", "filename": name},
    }


def to_report(
    notes: Sequence[str],
    commands: str,
    sections: Iterable[Section],
    noun: str,
    examples: Sequence[tuple[str, Diagram]] = (),
    methods: str = "",
) -> str:
    """Each example is a caption and its trees."""
    parts = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8"><link rel="icon" href="data:,">',
        f"<title>CPMI Explorer report</title><style>{_STYLE}{TABLE_STYLE}</style>",
        f"<script>{get_plotlyjs()}</script></head><body><h1>CPMI Explorer report</h1>",
        *(f"<p>{escape(note)}</p>" for note in notes if note),
        "<p>Brackets and whiskers are 95% intervals.</p>",
        f"<pre>{escape(commands)}</pre>" if commands else "",
        *(_section(section, noun) for section in sections),
        "<h2>Example trees</h2>" if examples else "",
        *(
            f"<figure><figcaption>{escape(text)}</figcaption>{to_svg(trees)}</figure>"
            for text, trees in examples
        ),
        f"<h2>Methods</h2><p>{escape(methods)}</p>" if methods else "",
        "</body></html>\n",
    ]
    return "\n".join(parts)


def _section(section: Section, noun: str) -> str:
    html = f"<h2>{escape(section.title)}</h2><p>{escape(section.aid)}</p>"
    if section.figure is None:
        return html
    if section.source:
        html += f"<p><small>After {escape(section.source)}.</small></p>"
    chart = go.Figure(section.figure).update_layout(template="plotly_white")
    html += chart.to_html(
        chart_config(section.name), include_plotlyjs=False, full_html=False, div_id=section.name
    )
    state = " open" if len(section.table) <= LONGEST_OPEN_TABLE else ""
    return f"{html}<details{state}><summary>Table</summary>{to_html(section.table, noun)}</details>"
