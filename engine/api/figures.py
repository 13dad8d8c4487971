"""What a notebook shows, and `save` writes. Every name here without an underscore is a promise."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import plotly.graph_objects as go

from engine.api import arguments
from engine.api.arguments import Name
from engine.errors import CpmiError
from engine.files.destination import Destination
from engine.report.printing.convert import chart_writers
from engine.report.printing.page import COLUMN_CM, points
from engine.tasks.sentence.live import framed

Writers = Mapping[str, Callable[[float], str | bytes]]  # by suffix; each takes the width in centimetres


@dataclass(frozen=True)
class Drawing:
    """An arc diagram or a heatmap. A notebook shows it inline."""

    svg: str
    _writers: Writers = field(default_factory=dict, repr=False, compare=False)

    def save(self, path: Name, *, width: float = COLUMN_CM) -> None:
        """As PDF, SVG or PNG for print, `width` centimetres wide, or as a live HTML page."""
        save_as(path, width, self._writers or {"svg": lambda width: self.svg})

    def __reduce__(self) -> tuple[type, tuple[str]]:
        """Only the picture is pickled, since a model's record holds functions."""
        return Drawing, (self.svg,)

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_html_(self) -> str | None:
        page = self._writers.get("html")
        return framed(str(page(COLUMN_CM))) if page else None


class Figure(go.Figure):
    """A Plotly figure that can also be saved for print, without a browser."""

    def save(self, path: Name, *, width: float = COLUMN_CM) -> None:
        """As PDF, SVG or PNG for print, `width` centimetres wide, or as HTML."""
        page = {"html": lambda width: self.to_html(include_plotlyjs=True)}
        save_as(path, width, chart_writers(lambda: self) | page)


def save_as(path: object, width: object, writers: Writers, inputs: Sequence[Path] = ()) -> None:
    target, width_cm = Path(arguments.name("path", path)).expanduser(), arguments.number("width", width)
    points(width_cm)
    if not (write := writers.get(target.suffix.lower().removeprefix("."))):
        suffixes = ", ".join(f".{suffix}" for suffix in writers)
        raise CpmiError(f"path must end in one of {suffixes}, but it is {arguments.shown(str(target))}.")
    Destination(target, inputs).write(write(width_cm))
