"""The formats of a figure for print, each made from its SVG."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from engine.extras import require_extra
from engine.report.fonts import as_pdf, as_png

if TYPE_CHECKING:
    import plotly.graph_objects as go

Writer = Callable[[float], str | bytes]  # it takes the width in centimetres
CONVERTERS: dict[str, Callable[[str], str | bytes]] = {"pdf": as_pdf, "svg": str, "png": as_png}
MEDIA_TYPES = {"pdf": "application/pdf", "svg": "image/svg+xml", "png": "image/png"}


def chart_writers(chart: Callable[[], "go.Figure"]) -> dict[str, Writer]:
    """By the suffix of the file."""

    def write(kind: str, width_cm: float) -> str | bytes:
        require_extra("print")
        from engine.report.printing.chart import printed_chart  # matplotlib is slow to import

        return CONVERTERS[kind](printed_chart(chart(), width_cm))

    return {kind: partial(write, kind) for kind in CONVERTERS}


def chart_texts(chart: "go.Figure") -> list[str]:
    axes = (*chart.select_xaxes(), *chart.select_yaxes())
    texts = [text for axis in axes for text in (axis.title.text, *(axis.ticktext or ()))]
    return [text for text in (*texts, *(trace.name for trace in chart.data)) if text]
