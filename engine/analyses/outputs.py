"""The files of `cpmi eval --out`."""

import io
import platform
import zipfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, replace
from importlib import metadata
from pathlib import Path

import numpy as np

from engine.analyses.common.exhibit import counted_on, titled
from engine.analyses.registry import ANALYSES, analysis_named
from engine.analyses.summary import describe, summary
from engine.corpus.bootstrap import RESAMPLES
from engine.corpus.comparison import Comparison
from engine.corpus.reproduce import bias_warning
from engine.corpus.study import Survey, left_out_note
from engine.export.report import to_report
from engine.export.tables import to_csv, to_latex
from engine.files.run_folder import RunFolder
from engine.models.families.imported import WORDS_SUFFIX
from engine.scoring.request import METHOD_VERSION

FORMAT_VERSION = 1
LIBRARIES = ("cpmi-explorer", "numpy", "numba", "pandas", "torch", "transformers", "tokenizers", "gensim")


def report(survey: Survey, comparison: Comparison, command: str) -> str:
    notes = (
        describe(survey, comparison),
        left_out_note(survey.left_out),
        bias_warning(survey),
        survey.unknown_note,
        *survey.corpus.warnings,
    )
    exhibits = (each.exhibit(comparison) for each in map(analysis_named, ANALYSES) if each.suits(comparison))
    sections = (replace(each, table=titled(each.table, comparison)) for each in exhibits)
    return to_report(notes, command, sections, comparison.corpus.noun)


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


def output_folder(path: Path, model_count: int, inputs: Iterable[Path]) -> RunFolder:
    names = ["report.html", *(f"matrices-{place + 1}.npz" for place in range(model_count))]
    for analysis in map(analysis_named, ANALYSES):
        names += (f"{analysis.name}.{kind}" for kind in (("csv", "tex") if analysis.has_latex else ("csv",)))
    return RunFolder(path, names, inputs)


def write_outputs(
    folder: RunFolder, survey: Survey, comparison: Comparison, command: str, device: str
) -> None:
    study, noun, source = survey.study, comparison.corpus.noun, counted_on(comparison)
    files: dict[str, bytes | str] = {}
    for analysis in map(analysis_named, ANALYSES):
        table = analysis.table(comparison)
        # An empty analysis is written too, so that a script finds the same files after every run.
        files[f"{analysis.name}.csv"] = "" if table.empty else to_csv(table, source)
        if analysis.has_latex:
            files[f"{analysis.name}.tex"] = "" if table.empty else to_latex(table, noun, source)
    files["report.html"] = report(survey, comparison, command)
    models = []
    for place, name in enumerate(comparison.chosen, 1):
        files[file := f"matrices-{place}.npz"] = matrices(comparison, name)
        models.append(comparison.spec(name).for_record() | {"matrices": file})
    record = {
        "format": FORMAT_VERSION,
        "command": command,
        **summary(survey, comparison),
        "models": models,
        "settings": asdict(study.settings) | {"device": device, "resamples": RESAMPLES},
        "selection": asdict(study.selection),
        "versions": versions(),
    }
    folder.write(files, record)


def versions() -> dict[str, object]:
    libraries = {library: metadata.version(library) for library in LIBRARIES}
    return {"method": METHOD_VERSION, "python": platform.python_version(), **libraries}
