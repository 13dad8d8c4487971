"""The files of `cpmi eval --out`."""

import io
import platform
import zipfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, replace
from importlib import metadata
from math import comb
from pathlib import Path
from typing import Any

import numpy as np

from engine import __version__
from engine.analyses.common.exhibit import counted_on, titled
from engine.analyses.common.focus import focus_on
from engine.analyses.methods import bibtex, methods
from engine.analyses.registry import ANALYSES, analysis_named
from engine.analyses.summary import describe, summary
from engine.corpus.comparison import Comparison
from engine.corpus.study import Survey, left_out_note
from engine.errors import CpmiError, log
from engine.export.diagram import Diagram
from engine.export.printing.convert import chart_file
from engine.export.printing.page import COLUMN_CM
from engine.export.report import to_report
from engine.export.tables import to_csv, to_latex
from engine.files.run_folder import RunFolder
from engine.models.families.imported import WORDS_SUFFIX
from engine.scoring.request import METHOD_VERSION
from engine.scoring.scores import decoding_for

FORMAT_VERSION = 2
EXAMPLE_WORDS = (6, 14)
LIBRARIES = ("numpy", "numba", "pandas", "torch", "transformers", "tokenizers", "gensim")


def report(survey: Survey, comparison: Comparison, command: str) -> str:
    notes = (
        describe(survey, comparison),
        left_out_note(survey.left_out),
        survey.unknown_note,
        *survey.warnings,
    )
    exhibits = (each.exhibit(comparison) for each in map(analysis_named, ANALYSES) if each.suits(comparison))
    sections = (replace(each, table=titled(each.table, comparison)) for each in exhibits)
    paragraph = methods(run_record(survey, comparison, command, ""))
    return to_report(notes, command, sections, comparison.corpus.noun, examples(comparison), paragraph)


def examples(comparison: Comparison) -> list[tuple[str, Diagram]]:
    """The first model's best, middling and worst sentence, among those that fit a page if there are any."""
    focus = focus_on(comparison, comparison.chosen[0])
    table = focus.sentences().dropna(subset="uuas").sort_values("uuas", kind="stable")
    fitting = table[table["words"].between(*EXAMPLE_WORDS)]
    table, lengths = (fitting, " of {} to {} words".format(*EXAMPLE_WORDS)) if len(fitting) else (table, "")
    ranks = {table.index[-1]: "best", table.index[len(table) // 2]: "median", table.index[0]: "worst"}
    title = comparison.titles[comparison.chosen[0]]
    return [
        (f"{title}'s {rank} sentence{lengths}: {table['sent_id'][row]}", focus.diagram(row))
        for row, rank in ranks.items()
    ]


def matrices(comparison: Comparison, name: str) -> bytes:
    """An npz file that `--model` reads back. A sentence goes by its words unless its id is its own."""
    uses = Counter(sentence.sent_id for sentence in comparison.corpus.source.sentences)
    arrays: dict[str, np.ndarray] = {}
    for scores in comparison.scores(name):
        sentence = scores.sentence
        key = (
            sentence.sent_id if sentence.sent_id and uses[sentence.sent_id] == 1 else " ".join(sentence.words)
        )
        arrays |= {key: scores.matrix, key + WORDS_SUFFIX: np.array(sentence.words)}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for key, array in arrays.items():  # np.savez would take a sentence named "file" for its argument
            with archive.open(f"{key}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
    return content.getvalue()


def output_folder(
    path: Path, model_count: int, inputs: Iterable[Path], figures: str | None = None
) -> RunFolder:
    names = ["report.html", "methods.txt", "references.bib"]
    names += (f"matrices-{place + 1}.npz" for place in range(model_count))
    for analysis in map(analysis_named, ANALYSES):
        ends = [".csv", *([".tex", "-compact.tex"] if analysis.has_latex else [])]
        names += (analysis.name + end for end in (*ends, *([f".{figures}"] if figures else [])))
    return RunFolder(path, names, inputs)


def write_outputs(
    folder: RunFolder,
    survey: Survey,
    comparison: Comparison,
    command: str,
    device: str,
    figures: str | None = None,
    width_cm: float = COLUMN_CM,
) -> None:
    """`figures` is the format of the figures for print, if they are wanted."""
    noun, source = comparison.corpus.noun, counted_on(comparison)
    files: dict[str, bytes | str] = {}
    for analysis in map(analysis_named, ANALYSES):
        name, table = analysis.name, analysis.table(comparison)
        # An empty analysis is written too, so that a script finds the same files after every run.
        files[f"{name}.csv"] = "" if table.empty else to_csv(table, source)
        if analysis.has_latex:
            files[f"{name}.tex"] = "" if table.empty else to_latex(table, noun, source)
            compact = None if table.empty else analysis.condensed(comparison, table)
            files[f"{name}-compact.tex"] = compact.latex(source, width_cm) if compact else ""
        if figures and not table.empty:
            try:
                files[f"{name}.{figures}"] = chart_file(analysis.figure(comparison, table), figures, width_cm)
            except CpmiError as error:  # a missing font must not cost the run its tables
                log.warning("%s.%s is not written. %s", name, figures, error)
    record = run_record(survey, comparison, command, device)
    files["report.html"] = report(survey, comparison, command)
    files |= {"methods.txt": methods(record) + "\n", "references.bib": bibtex()}
    for place, model in enumerate(record["models"], 1):
        model["matrices"] = f"matrices-{place}.npz"
        files[model["matrices"]] = matrices(comparison, model["name"])
    folder.write(files, record)


def run_record(survey: Survey, comparison: Comparison, command: str, device: str) -> dict[str, Any]:
    study, specs = survey.study, [comparison.spec(name) for name in comparison.chosen]
    return {
        "format": FORMAT_VERSION,
        "command": command,
        **summary(survey, comparison),
        "models": [
            spec.for_record() | {"decoding": asdict(decoding_for(spec, study.decoding))} for spec in specs
        ],
        "settings": asdict(study.settings) | {"device": device},
        "versus": list(comparison.versus),
        "permutation_tests": comb(len(specs), 2),
        "versions": versions(),
    }


def versions() -> dict[str, Any]:
    own = {"method": METHOD_VERSION, "python": platform.python_version(), "cpmi-explorer": __version__}
    return own | library_versions()


def library_versions() -> dict[str, str | None]:
    """None for one that is not installed, as gensim is not under Python 3.14."""
    found = {library: next(iter(metadata.distributions(name=library)), None) for library in LIBRARIES}
    return {library: each.version if each else None for library, each in found.items()}
