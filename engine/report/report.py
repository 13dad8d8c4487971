"""What a task answers: named tables with their figures, its notes and its options. It has the one `save`."""

import platform
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import metadata
from typing import Any, Generic, TypeVar

import pandas as pd

from engine import METHOD_VERSION, __version__
from engine.errors import CpmiError, log
from engine.extras import require_extra
from engine.files.run_folder import Content, RunFolder
from engine.paths import ASSETS
from engine.report.diagram import Diagram
from engine.report.html_page import to_report
from engine.report.options import TaskOptions
from engine.report.part import Part
from engine.report.printing.convert import Writer, chart_writers
from engine.report.printing.page import COLUMN_CM
from engine.report.tables import Source, csv_blocks, titled
from engine.report.text import storable

RECORD_VERSION = 2
LIBRARIES = ("numpy", "numba", "pandas", "torch", "transformers", "tokenizers", "gensim")
Basis = TypeVar("Basis")
Record = Mapping[str, Any]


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

    def __post_init__(self) -> None:
        parts = {name: self.own(part, name) for name, part in self.parts.items()}
        object.__setattr__(self, "parts", parts)

    def own(self, part: Part, name: str = "") -> Part:
        """It then says what this report counted. A long table is not kept, and another is computed once."""
        compute = part.compute if part.is_long else lambda: part.table
        return replace(
            part, compute=compute, name=name, source=self.source, noun=self.noun, titles=self.titles
        )

    @cached_property
    def signature(self) -> str:
        return signature_of(self.options, self.models)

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
        return titled(table, self.titles)

    def html(self, command: str = "") -> str:
        notes = (self.description, *self.notes, f"Signature: {self.signature}")
        return to_report(notes, command, self.parts.values(), self.examples(), self.methods())

    def writers(self, part: Part) -> dict[str, Writer]:
        """By the suffix of the file."""

        def filled() -> Part:
            if part.table.empty:
                raise CpmiError(f"The table “{part.title}” is empty. {part.lack}")
            return self.own(part)

        latex: dict[str, Writer] = (
            {} if part.is_long else {"tex": lambda width: filled().compact_latex(width)}
        )
        return (
            chart_writers(part.figure)
            | latex
            | {"csv": lambda _: filled().csv(), "html": lambda _: self.html()}
        )

    def save(self, folder: RunFolder, figures: str | None = None, width_cm: float = COLUMN_CM) -> None:
        """Everything, as `--out` writes it. `figures` is the format of the figures, if they are wanted."""
        if figures:
            require_extra("print")
        record = self.record() | {"started_in": folder.way_back()}
        folder.write(self._files(record, figures, width_cm), record)

    def _files(self, record: Record, figures: str | None, width_cm: float) -> Iterator[tuple[str, Content]]:
        """One at a time, to spare memory. An empty table is written too, so every run has the same files."""
        for name, part in self.parts.items():
            part = replace(part) if part.is_long else part  # a copy, so that its table is not kept
            is_empty = part.table.empty
            yield f"{name}.csv", "" if is_empty else csv_blocks(part.table, part.source)
            if not part.is_long:
                yield f"{name}.tex", "" if is_empty else part.latex()
                yield f"{name}-compact.tex", "" if is_empty else part.compact_latex(width_cm)
            if figures and part.chart:
                try:
                    yield f"{name}.{figures}", chart_writers(part.figure)[figures](width_cm)
                except CpmiError as error:  # a missing font must not cost the run its tables
                    log.warning("%s.%s is not written. %s", name, figures, error)
        yield "report.html", self.html(record["command"])
        yield "methods.txt", self.write_methods(record) + "\n"
        yield "references.bib", bibtex()
        yield from ((name, make()) for name, make in self.attachments.items())


def signature_of(options: TaskOptions, models: Iterable[Record]) -> str:
    revisions = {each["name"]: each["revision"] or each["weights_hash"] for each in models}
    return storable(f"cpmi:{__version__}|task:{options.task}|{options.signature(revisions)}")


def file_names(tables: Iterable[str], figures: str | None) -> list[str]:
    """All that `save` may write for these tables."""
    ends = [".csv", ".tex", "-compact.tex", *([f".{figures}"] if figures else [])]
    return ["report.html", "methods.txt", "references.bib", *(name + end for name in tables for end in ends)]


def bibtex() -> str:
    """BibTeX entries for this program and the two papers that it implements."""
    return (ASSETS / "references.bib").read_text(encoding="utf-8").replace("VERSION", __version__)


def versions() -> dict[str, object]:
    """None for a library that is not installed, as gensim need not be."""
    found = {library: next(iter(metadata.distributions(name=library)), None) for library in LIBRARIES}
    own = {"python": platform.python_version(), "cpmi-explorer": __version__, "method": METHOD_VERSION}
    return own | {library: each.version if each else None for library, each in found.items()}
