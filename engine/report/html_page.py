"""One HTML file that needs no network: the charts' library is inside it."""

from collections.abc import Iterable, Sequence
from html import escape

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from engine.report.diagram import Diagram
from engine.report.part import Part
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
    parts: Iterable[Part],
    examples: Sequence[tuple[str, Diagram]] = (),
    methods: str = "",
) -> str:
    """Each example is a caption and its trees."""
    lines = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8"><link rel="icon" href="data:,">',
        f"<title>CPMI Explorer report</title><style>{_STYLE}{TABLE_STYLE}</style>",
        f"<script>{get_plotlyjs()}</script></head><body><h1>CPMI Explorer report</h1>",
        *(f"<p>{escape(note)}</p>" for note in notes if note),
        "<p>Brackets and whiskers are 95% intervals.</p>",
        f"<pre>{escape(commands)}</pre>" if commands else "",
        *map(_section, parts),
        "<h2>Example trees</h2>" if examples else "",
        *(
            f"<figure><figcaption>{escape(text)}</figcaption>{to_svg(trees)}</figure>"
            for text, trees in examples
        ),
        f"<h2>Methods</h2><p>{escape(methods)}</p>" if methods else "",
        "</body></html>\n",
    ]
    return "\n".join(lines)


def _section(part: Part) -> str:
    where = f"The option --out writes the table as {part.name}.csv."
    aid = f"{part.aid} {where}" if part.is_long else part.explanation
    html = f"<h2>{escape(part.title)}</h2><p>{escape(aid)}</p>"
    if part.is_long or part.table.empty:
        return html
    if part.citation:
        html += f"<p><small>After {escape(part.citation)}.</small></p>"
    if part.chart:
        chart = go.Figure(part.figure()).update_layout(template="plotly_white")
        html += chart.to_html(
            chart_config(part.name), include_plotlyjs=False, full_html=False, div_id=part.name
        )
    state = " open" if len(part.table) <= LONGEST_OPEN_TABLE or not part.chart else ""
    return f"{html}<details{state}><summary>Table</summary>{to_html(part.readable, part.noun)}</details>"
