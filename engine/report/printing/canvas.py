"""A matplotlib figure of an exact size, as SVG whose words stay text."""

import io
import threading
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure

from engine.report.palette import INK
from engine.report.printing.page import TYPE_SIZE

_STYLE: dict[str, Any] = {
    "font.size": TYPE_SIZE,
    "font.sans-serif": ["Arial", "Liberation Sans", "Helvetica", "DejaVu Sans"],
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "cpmi",  # the same figure gives the same file
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e0e0e0",
    "legend.frameon": False,
    "legend.columnspacing": 1,
    "legend.handletextpad": 0.4,
    "legend.labelspacing": 0.25,
    "legend.borderaxespad": 0,
    "figure.constrained_layout.use": True,
    **dict.fromkeys(("figure.constrained_layout.w_pad", "figure.constrained_layout.h_pad"), 0.02),
    **dict.fromkeys(("axes.linewidth", "grid.linewidth", "hatch.linewidth", "patch.linewidth"), 0.5),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size", "xtick.major.pad", "ytick.major.pad"), 2),
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), INK),
}
_lock = threading.Lock()  # matplotlib's settings are global


def drawn(width: float, draw: Callable[[Figure], float]) -> str:
    """`draw` fills the figure and returns its height. Both measures are in points."""
    with _lock, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # matplotlib only measures the words. The fonts that set them are found on conversion.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure, file = Figure(), io.StringIO()
        figure.set_size_inches(width / 72, draw(figure) / 72)
        figure.savefig(file, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    svg = file.getvalue()
    return svg[svg.index("<svg") :]
