"""The files of `cpmi eval --out`."""

import io
import json
import platform
import zipfile
from collections import Counter
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from engine.analyses.registry import ANALYSES
from engine.analyses.summary import summary
from engine.analyses.views_across import report
from engine.corpus.bootstrap import RESAMPLES
from engine.corpus.comparison import Comparison, among
from engine.corpus.study import Survey
from engine.export.tables import to_csv, to_latex
from engine.files import write_whole
from engine.models.imported import WORDS_SUFFIX
from engine.models.spec import ModelSpec
from engine.scoring.request import METHOD_VERSION

FORMAT_VERSION = 1
LIBRARIES = ("cpmi-explorer", "numpy", "numba", "pandas", "torch", "transformers", "tokenizers", "gensim")
TOO_LONG_FOR_LATEX = ("sentences", "disagreements")


def word_pairs(comparison: Comparison, name: str) -> pd.DataFrame:
    """A row for each pair of scored words. `low` and `high` are their places in the sentence, from 0."""
    corpus = comparison.corpus
    pairs = comparison.pairs(int(corpus.sizes[comparison.indices].max())).sort_values(["low", "high"])
    low, high = pairs["low"].to_numpy(), pairs["high"].to_numpy()
    labels = pd.Series(corpus.labels[np.where(corpus.head[low] == high, low, high)])
    low_given_high, high_given_low = comparison.values(name, pairs)
    return pd.DataFrame(
        {
            "model": name,
            "sent_id": np.array(comparison.ids, object)[pairs["row"]],
            "low": corpus.word[low],
            "high": corpus.word[high],
            "low_word": corpus.forms[low],
            "high_word": corpus.forms[high],
            "low_tag": corpus.tags[low],
            "high_tag": corpus.tags[high],
            "distance": high - low,
            "low_as_target": low_given_high,
            "high_as_target": high_given_low,
            "predicted": among(pairs, comparison.edges(name)),
            "gold": pairs["gold"].to_numpy(),
            "label": labels.where(pairs["gold"].to_numpy()),
        }
    )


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


def write_outputs(folder: Path, survey: Survey, comparison: Comparison, command: str, device: str) -> None:
    study = survey.study
    for name, analysis in ANALYSES.items():
        table = analysis(comparison)
        # An empty analysis is written too, so that no file of an earlier run passes for this one's.
        write_whole(folder / f"{name}.csv", "" if table.empty else to_csv(table))
        if name not in TOO_LONG_FOR_LATEX:
            write_whole(
                folder / f"{name}.tex", "" if table.empty else to_latex(table, comparison.corpus.noun)
            )
    write_whole(folder / "pairs.csv", to_csv(pd.concat(word_pairs(comparison, n) for n in comparison.chosen)))
    write_whole(folder / "report.html", report(survey, comparison, command))
    models = []
    for place, name in enumerate(comparison.chosen, 1):
        write_whole(folder / (file := f"matrices-{place}.npz"), matrices(comparison, name))
        models.append(_identity(comparison.spec(name)) | {"matrices": file})
    record = {
        "format": FORMAT_VERSION,
        "command": command,
        **summary(survey, comparison),
        "models": models,
        "settings": asdict(study.settings) | {"device": device, "resamples": RESAMPLES},
        "selection": asdict(study.selection),
        "versions": {"method": METHOD_VERSION, "python": platform.python_version()}
        | {library: metadata.version(library) for library in LIBRARIES},
    }
    write_whole(folder / "record.json", json.dumps(record, ensure_ascii=False, indent=2) + "\n")


def _identity(spec: ModelSpec) -> dict[str, Any]:
    fields = ("name", "family", "score", "source", "revision", "weights_hash")
    return {field: getattr(spec, field) for field in fields}
