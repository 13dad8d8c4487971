"""The paper's Figure 5: is a relation found more often only because its arcs are short?"""

import numpy as np
import pandas as pd

from engine.corpus.comparison import ADJACENT, Comparison
from engine.report import charts, compact
from engine.report.charts import Chart
from engine.report.layout import text_width
from engine.report.text import plotly_text, shortened
from engine.tasks.evaluate.analyses.common.focus import Focus
from engine.tasks.evaluate.analyses.common.record import PAPER, Analysis
from engine.tasks.evaluate.analyses.recall_by_label import gold_with_label, recall_by_label

LABELS_DRAWN = 12
ALL, FAR = "all arcs", "longer than 1"
_PANEL = 290
_SIDES = {"top center": (0, 1), "middle right": (1, 0), "bottom center": (0, -1), "middle left": (-1, 0)}
_TICKS = (1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24)


def recall_by_mean_length(comparison: Comparison) -> pd.DataFrame:
    """Recall by label twice: over all arcs, and without those between neighbours."""
    parts = [recall_by_label(comparison, arcs == FAR).assign(arcs=arcs) for arcs in (ALL, FAR)]
    if parts[0].empty:
        return pd.DataFrame()
    table = pd.concat([part for part in parts if not part.empty], ignore_index=True)
    kept = ["model", "arcs", "label", "gold_edges", "mean_length", "recall", "recall_low", "recall_high"]
    return table[kept]


def chart(comparison: Comparison, table: pd.DataFrame, legend: charts.Legend) -> Chart:
    traces, axes, panels = [], {}, table.groupby("arcs", sort=False)
    for place, (arcs, rows) in enumerate(panels):
        number = str(place + 1) if place else ""
        on = {"type": "scatter", "xaxis": f"x{number}", "yaxis": f"y{number}", "cliponaxis": False}
        shown = [*comparison.chosen, *([ADJACENT] if arcs == ALL else [])]  # it finds no longer arc
        rows = rows[rows["label"].isin(rows["label"].unique()[:LABELS_DRAWN]) & rows["model"].isin(shown)]
        for name, own in rows.groupby("model", sort=False):
            name = str(name)
            marker = {"color": legend.colour(name), "symbol": legend.symbol(name), "line": charts.OUTLINE}
            trace = on | {"x": own["mean_length"].tolist(), "y": own["recall"].tolist(), "mode": "markers"}
            trace |= {"name": legend.title(name), "legendgroup": name, "showlegend": not place}
            if name == comparison.chosen[0]:
                names = [plotly_text(shortened(label, 16)) for label in own["label"]]
                trace |= {"mode": "markers+text", "text": names, "textposition": _sides(own)}
            traces.append(
                trace | {"marker": marker | {"size": 7 if name in legend.minor else 10}} | legend.marks(own)
            )
        shortest, longest = rows["mean_length"].agg(["min", "max"])
        ticks = [tick for tick in _TICKS if shortest / 1.3 <= tick <= longest * 1.3]
        domain = [place / len(panels) + 0.04 * place, (place + 1) / len(panels) - 0.04 * (not place)]
        title = f"Mean length of a label's arcs ({arcs})"
        axes[f"xaxis{number}"] = charts.axis(
            title, type="log", tickvals=ticks, domain=domain, anchor=f"y{number}"
        )
        axes[f"yaxis{number}"] = charts.axis("Recall", range=[-0.08, 1.1], anchor=f"x{number}")
    figure = charts.figure(traces, 440, showlegend=True, meta={"least_width": 2 * _PANEL + 120}, **axes)
    return Chart(figure, table[["model", "label", "arcs"]])


def _sides(rows: pd.DataFrame) -> list[str]:
    """Each name takes the first side of its dot that is free, reckoned in pixels of a panel."""
    lengths = np.log(rows["mean_length"].to_numpy())
    dots = np.column_stack([_PANEL * lengths / (np.ptp(lengths) or 1), _PANEL * rows["recall"]])
    taken, sides = [(dot, np.array([5, 5])) for dot in dots], []
    for dot, label in zip(dots, rows["label"], strict=True):
        half = np.array([text_width(label, charts.FONT["size"]) / 2, 6])
        places = {side: dot + np.array(way) * (half + 7) for side, way in _SIDES.items()}
        overlaps = {
            side: sum((np.abs(place - middle) < half + reach).all() for middle, reach in taken)
            for side, place in places.items()
        }
        sides.append(min(overlaps, key=overlaps.__getitem__))
        taken.append((places[sides[-1]], half))
    return sides


def _focus(comparison: Comparison, name: str, label: str, arcs: str) -> Focus:
    return gold_with_label(comparison, name, label, arcs == FAR)


ANALYSIS = Analysis(
    "Recall against a label's mean arc length",
    "A dot is one of the commonest relations. If recall falls with length over all arcs, but not among "
    "those longer than 1, the model owes it to linking neighbours.",
    recall_by_mean_length,
    chart,
    _focus,
    tab="Label",
    citation=PAPER,
    needs="These sentences have no relation labels (the DEPREL column is _).",
    toggle="Plot against mean arc length",
    compact=lambda table, noun, models: compact.by_model(
        "recall", "{label} ({mean_length:.1f})", "Label (mean length)"
    )(table[table["arcs"] == ALL], noun, models),
)
