"""What a task answers: named tables with their figures, its notes and its options. It has the one `save`."""

import platform
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from importlib import metadata
from typing import Any, Generic, TypeVar

import pandas as pd
import plotly.graph_objects as go

from engine import __version__
from engine.errors import CpmiError, log
from engine.extras import require_extra
from engine.files.run_folder import RunFolder
from engine.paths import ASSETS
from engine.report.charts import Chart
from engine.report.compact import Compact, whole
from engine.report.diagram import Diagram
from engine.report.html_page import Section, to_report
from engine.report.options import TaskOptions
from engine.report.printing.convert import CONVERTERS, chart_file
from engine.report.printing.page import COLUMN_CM
from engine.report.tables import Source, to_csv, to_latex
from engine.report.text import storable

RECORD_VERSION = 2
LIBRARIES = ("numpy", "numba", "pandas", "torch", "transformers", "tokenizers", "gensim")
Basis = TypeVar("Basis")
Record = Mapping[str, Any]
Writer = Callable[[float], str | bytes]  # it takes the width in centimetres


@dataclass(frozen=True, eq=False)
class Part:
    """A table, which is computed when it is first asked for, with its figure and its form for print."""

    title: str
    compute: Callable[[], pd.DataFrame]
    aid: str = ""  # how to read it
    draw: Callable[[pd.DataFrame], Chart | None] | None = None
    condense: Callable[[pd.DataFrame], Compact] | None = None
    is_long: bool = False  # a row a sentence or a pair: it is written only as CSV
    lack: str = "There is nothing to count."  # said in place of an empty table
    citation: str = ""

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.compute()

    @cached_property
    def chart(self) -> Chart | None:
        return self.draw(self.table) if self.draw and not self.table.empty else None

    def filled_table(self) -> pd.DataFrame:
        if self.table.empty:
            raise CpmiError(f"The table “{self.title}” is empty. {self.lack}")
        return self.table

    def figure(self) -> go.Figure:
        if self.draw is None:
            raise CpmiError(f"“{self.title}” is a table without a figure.")
        if self.chart is None:
            raise CpmiError(f"“{self.title}” has nothing to draw. {self.lack}")
        return self.chart.figure


@dataclass(frozen=True, eq=False)
class Report(Generic[Basis]):
    options: TaskOptions  # those that give these numbers, whatever is scored later
    basis: Basis  # what the tables are computed from, for pages that show more
    description: str  # what was counted, in a line
    parts: Mapping[str, Part]
    facts: Callable[[], dict[str, Any]]  # the task's own keys in the JSON
    body: Callable[[], str]  # for a terminal
    write_methods: Callable[[Record], str]
    notes: Sequence[str] = ()  # what to know before citing the numbers
    models: Sequence[Record] = ()  # each with its name, title and revision
    counted_on: Source = field(default_factory=Source)
    noun: str = "gold"  # what the treebank's trees may be called
    titles: Mapping[str, str] = field(default_factory=dict)  # of the models, for readers
    examples: Callable[[], Sequence[tuple[str, Diagram]]] = tuple
    attachments: Mapping[str, Callable[[], bytes]] = field(default_factory=dict)  # further files, by name

    @cached_property
    def signature(self) -> str:
        revisions = {each["name"]: each["revision"] or each["weights_hash"] for each in self.models}
        return storable(f"cpmi:{__version__}|task:{self.options.task}|{self.options.signature(revisions)}")

    @property
    def source(self) -> Source:
        """What each file says of itself."""
        return self.counted_on._replace(signature=self.signature, notes=" ".join(self.notes))

    @property
    def about(self) -> dict[str, Any]:
        return {"notes": list(self.notes), "signature": self.signature}

    def log_notes(self) -> None:
        for note in self.notes:
            log.warning("%s", note)

    def text(self) -> str:
        return "\n\n".join(filter(None, (self.description, self.body(), f"Signature: {self.signature}")))

    def json(self) -> dict[str, Any]:
        return self.facts() | self.about

    def record(self) -> dict[str, Any]:
        """Without the long tables, which have their own files."""
        head = {"format": RECORD_VERSION, "task": self.options.task, "command": self.options.command()}
        long = {name for name, part in self.parts.items() if part.is_long}
        short = {key: value for key, value in self.json().items() if key not in long}
        more = {"models": list(self.models), "options": self.options.written(), "versions": versions()}
        return head | short | more

    def methods(self) -> str:
        return self.write_methods(self.record())

    def titled(self, table: pd.DataFrame) -> pd.DataFrame:
        """With the models' titles in place of their names."""
        return table.replace({column: dict(self.titles) for column in ("model", "other") if column in table})

    def csv(self, part: Part) -> str:
        return to_csv(part.filled_table(), self.source)

    def latex(self, part: Part, width_cm: float = COLUMN_CM) -> str:
        """What a paper would print of it."""
        table = part.filled_table()
        compact = part.condense(table) if part.condense else whole(self.titled(table), self.noun)
        return compact.latex(self.source, width_cm)

    def html(self, command: str = "") -> str:
        notes = (self.description, *self.notes, f"Signature: {self.signature}")
        sections = (self._section(name, part) for name, part in self.parts.items())
        return to_report(notes, command, sections, self.noun, self.examples(), self.methods())

    def writers(self, part: Part) -> dict[str, Writer]:
        """By the suffix of the file."""
        figures = {kind: partial(_printed, part, kind) for kind in CONVERTERS}
        latex = {} if part.is_long else {"tex": partial(self.latex, part)}
        return {**figures, **latex, "csv": lambda _: self.csv(part), "html": lambda _: self.html()}

    def save(self, folder: RunFolder, figures: str | None = None, width_cm: float = COLUMN_CM) -> None:
        """Everything, as `--out` writes it. `figures` is the format of the figures, if they are wanted."""
        if figures:
            require_extra("print")
        record = self.record() | {"started_in": folder.way_back()}
        folder.write(self._files(record, figures, width_cm), record)

    def _files(
        self, record: Record, figures: str | None, width_cm: float
    ) -> Iterator[tuple[str, str | bytes]]:
        """One at a time, to spare memory. An empty table is written too, so every run has the same files."""
        for name, part in self.parts.items():
            part = replace(part) if part.is_long else part  # a copy, so that its table is not kept
            is_empty = part.table.empty
            yield f"{name}.csv", "" if is_empty else self.csv(part)
            if not part.is_long:
                yield f"{name}.tex", "" if is_empty else to_latex(part.table, self.noun, self.source)
                yield f"{name}-compact.tex", "" if is_empty else self.latex(part, width_cm)
            if figures and part.chart:
                try:
                    yield f"{name}.{figures}", _printed(part, figures, width_cm)
                except CpmiError as error:  # a missing font must not cost the run its tables
                    log.warning("%s.%s is not written. %s", name, figures, error)
        yield "report.html", self.html(record["command"])
        yield "methods.txt", self.write_methods(record) + "\n"
        yield "references.bib", bibtex()
        yield from ((name, make()) for name, make in self.attachments.items())

    def _section(self, name: str, part: Part) -> Section:
        if part.is_long:
            aid = f"{part.aid} The option --out writes the table as {name}.csv."
            return Section(name, part.title, aid, pd.DataFrame(), None)
        figure, _, note = part.chart or (None, None, "")
        aid = part.lack if part.table.empty else part.aid + note
        return Section(name, part.title, aid, self.titled(part.table), figure, source=part.citation)


def file_names(tables: Iterable[str], figures: str | None) -> list[str]:
    """All that `save` may write for these tables."""
    ends = [".csv", ".tex", "-compact.tex", *([f".{figures}"] if figures else [])]
    return ["report.html", "methods.txt", "references.bib", *(name + end for name in tables for end in ends)]


def bibtex() -> str:
    """BibTeX entries for this program and the two papers that it implements."""
    return (ASSETS / "references.bib").read_text(encoding="utf-8").replace("VERSION", __version__)


def versions() -> dict[str, str | None]:
    """None for a library that is not installed, as gensim need not be."""
    found = {library: next(iter(metadata.distributions(name=library)), None) for library in LIBRARIES}
    own = {"python": platform.python_version(), "cpmi-explorer": __version__}
    return own | {library: each.version if each else None for library, each in found.items()}


def _printed(part: Part, kind: str, width_cm: float) -> bytes:
    return chart_file(part.figure(), kind, width_cm)
