"""The score matrix as a Plotly heatmap, with the trees marked on it."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import streamlit as st

from engine.export import palette
from engine.export.text import plotly_text, visible
from engine.treebank.sentence import Edge, Sentence
from engine.trees.decoding import Matrix

# Purple to green: safe for colour-blind readers, and unlike the blue and orange of the arcs.
_SCALE = [
    [0, "#9970ab"],
    [0.35, "#e7d4e8"],
    [0.5, "#f7f7f7"],
    [0.62, "#c9e9c3"],
    [0.8, "#7fc484"],
    [1, "#2f9150"],
]
TICK_LETTERS = 16
MANY_WORDS = 60


def show_heatmap(
    sentence: Sentence,
    matrix: Matrix,
    score_name: str,
    key: str,
    edges: frozenset[Edge] = frozenset(),
    chosen: Edge | None = None,
    on_cell: Callable[[Edge], None] | None = None,
    symmetric: bool = False,
) -> None:
    def clicked() -> None:
        for point in st.session_state[key]["selection"]["points"][:1]:
            low, high = sorted((int(point["x"]), int(point["y"])))
            if on_cell and 0 <= low < high < len(sentence):
                on_cell((low, high))

    st.plotly_chart(
        _figure(sentence, matrix, score_name, edges, chosen, symmetric),
        key=key,
        on_select=clicked if on_cell else "ignore",
        selection_mode="points",
        config={"displaylogo": False, "toImageButtonOptions": {"format": "svg", "filename": "heatmap"}},
        alt=f"Heatmap of {score_name} for each pair of the sentence's {len(sentence)} words.",
    )


def _figure(
    sentence: Sentence,
    matrix: Matrix,
    score_name: str,
    edges: frozenset[Edge],
    chosen: Edge | None,
    symmetric: bool,
) -> dict[str, Any]:
    size = len(sentence)
    matrix = np.where(np.eye(size, dtype=bool), np.nan, matrix)
    reach = float(np.nanmax(np.abs(matrix), initial=1e-6))
    words = [visible(word) for word in sentence.words]
    ticks = [
        plotly_text(word if len(word) <= TICK_LETTERS else word[: TICK_LETTERS - 1] + "…") for word in words
    ]
    targets, hidden = np.nonzero(~np.isnan(matrix))
    height = min(380 + 8 * size, 900)
    cell = (height - 150) / size
    link = "–" if symmetric else "with and without"
    traces = [
        {
            "type": "heatmap",
            "z": matrix,
            "zmin": -reach,
            "zmax": reach,
            "colorscale": _SCALE,
            "xgap": int(size < MANY_WORDS),
            "ygap": int(size < MANY_WORDS),
            "hoverinfo": "skip",
            "colorbar": {"title": {"text": score_name}, "thickness": 12, "len": 0.8},
        },
        _squares(sentence.edges, 0.4, f"{sentence.origin.noun} arc", palette.INK, 1.6),
        _squares([chosen] if chosen else [], 0.5, "", palette.HIGHLIGHT, 4),
        {
            "type": "scatter",
            "name": "model's arc",
            "mode": "markers",
            "x": [word for edge in edges for word in edge],
            "y": [word for edge in edges for word in reversed(edge)],
            "marker": {
                "color": palette.INK,
                "size": max(3, min(9, cell / 3)),
                "line": {"color": "white", "width": 1},
            },
            "unselected": {"marker": {"opacity": 1}},
            "hoverinfo": "skip",
        },
        {  # Plotly cannot select a heatmap's cell, so an invisible point lies on each
            "type": "scatter" if size <= MANY_WORDS else "scattergl",
            "mode": "markers",
            "x": hidden,
            "y": targets,
            "marker": {"color": "rgba(0,0,0,0)", "size": cell, "symbol": "square"},
            "text": [
                f"{ticks[i]} {link} {ticks[j]}: {matrix[i, j]:.2f}"
                for i, j in zip(targets, hidden, strict=True)
            ],
            "hoverinfo": "text",
            "showlegend": False,
        },
    ]
    # Whole-number axes with tick text: a category axis would merge a word that stands twice.
    axis = {"tickvals": list(range(size)), "ticktext": ticks, "showgrid": False, "zeroline": False}
    axis |= {"constrain": "domain", "tickfont": {"size": max(8, min(13, cell))}}
    across, down = ("", "") if symmetric else ("hidden word", "target word")
    layout = {
        "xaxis": axis
        | {
            "range": [-0.5, size - 0.5],
            "side": "top",
            "constraintoward": "right",
            "tickangle": -45,
            "title": {"text": across},
        },
        "yaxis": axis | {"range": [size - 0.5, -0.5], "scaleanchor": "x", "title": {"text": down}},
        "legend": {"orientation": "h", "x": 0.5, "xanchor": "center", "y": -0.01, "yanchor": "top"},
        "margin": {"l": 0, "r": 0, "t": 10, "b": 0},
        "height": height,
        "template": {},
    }
    return {"data": traces, "layout": layout}


def _squares(edges: Iterable[Edge], half: float, name: str, colour: str, width: float) -> dict[str, Any]:
    corners = [(-half, -half), (half, -half), (half, half), (-half, half), (-half, -half)]
    points: list[tuple[float | None, float | None]] = []
    for low, high in edges:
        for x, y in ((low, high), (high, low)):
            points += [*((x + dx, y + dy) for dx, dy in corners), (None, None)]
    return {
        "type": "scatter",
        "mode": "lines",
        "name": f"□ {name}",
        "showlegend": bool(name and points),
        "x": [x for x, _ in points],
        "y": [y for _, y in points],
        "line": {"color": colour, "width": width},
        "hoverinfo": "skip",
    }
