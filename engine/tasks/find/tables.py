"""A finding as tidy tables, and in brief."""

from typing import Any

import numpy as np
import pandas as pd

from engine.corpus.comparison import titles_of
from engine.corpus.selection import sentence_id
from engine.report.compact import Compact, columns
from engine.report.tables import titled
from engine.stats.estimate import Floats
from engine.stats.significance import holm
from engine.tasks.find.contrast import difference
from engine.tasks.find.finding import Finding, Reading
from engine.tasks.find.search import Search
from engine.tasks.marks import with_brackets
from engine.treebank.sentence import Origin


def results(finding: Finding) -> pd.DataFrame:
    """A row for each model."""
    table = pd.DataFrame([_result(finding.search, reading) for reading in finding.readings])
    table.insert(len(table.columns) - 1, "p_holm", holm(table["p_value"]))
    return table


def readable(finding: Finding) -> pd.DataFrame:
    """The results for a reader, without the columns that are empty or follow from the others."""
    table = titled(results(finding), titles_of(finding.study.models))
    ends = ["difference_low", "difference_high"]
    shown = [
        "model",
        "mean",
        "control",
        "difference",
        *ends,
        "p_holm",
        "in_tree",
        "with_controls",
        "controls",
    ]
    return table[shown].dropna(axis=1, how="all")


def compact(finding: Finding) -> Compact:
    return columns("mean", "control", "difference", "p_holm")(
        titled(results(finding), titles_of(finding.study.models)), "", []
    )


def control_means(found: Search, reading: Reading) -> Floats:
    """For each match, the mean score of its controls; NaN if it has none."""
    return reading.controls.groupby("kind")["score"].mean().reindex(found.matches["kind"]).to_numpy()


def match_table(finding: Finding) -> pd.DataFrame:
    """A row for each model and match. `low` and `high` are places in the sentence, from 0."""
    found, corpus = finding.search, finding.search.corpus
    low, high = found.matches["low"].to_numpy(), found.matches["high"].to_numpy()
    places, sentences = found.places(found.matches), corpus.treebank.sentences
    words = {
        "sent_id": [sentence_id(corpus.treebank, index) for index, _, _ in places],
        "low": corpus.word[low],
        "high": corpus.word[high],
        "low_word": corpus.forms[low],
        "high_word": corpus.forms[high],
        "distance": high - low,
    }
    marked = [with_brackets(sentences[index], pair) for index, *pair in places]
    parts = (
        {"model": reading.spec.name, **words, **match_scores(found, reading), "sentence": marked}
        for reading in finding.readings
    )
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True)


def match_scores(found: Search, reading: Reading) -> dict[str, Any]:
    control = control_means(found, reading)
    in_tree = [None] * len(control) if reading.in_tree is None else reading.in_tree
    scores = {"score": reading.scores, "control": control, "difference": reading.scores - control}
    return scores | {"in_tree": pd.array(in_tree, "boolean")}


def describe(finding: Finding) -> str:
    """What was found, in a line."""
    found, study = finding.search, finding.question.study
    treebank, count = found.corpus.treebank, len(found.matches)
    with_match = len(np.unique(found.corpus.sentence[found.matches["low"]]))
    parts = [
        f"{study.treebank.title}: {count:,} {'–'.join(finding.question.pair)} "
        f"{'pair' if count == 1 else 'pairs'} in {with_match:,} of {len(found.sentences):,} sentences",
        *(["a fair sample"] if finding.is_partial else []),
        *([] if treebank.provenance == Origin.GOLD else [f"whose trees are {treebank.provenance}"]),
        *([f"scheme {' + '.join(study.scheme.names)}"] if study.scheme.names else []),
        *([] if study.treebank.normalized else ["words as written"]),
        *([f"context {study.settings.context}"] if study.settings.context else []),
    ]
    return ", ".join(parts) + "."


def _result(found: Search, reading: Reading) -> dict[str, Any]:
    """If no match has a control, the mean is that of all the matches."""
    scored = found.matches.assign(score=reading.scores, control=control_means(found, reading))
    matches, controls = scored.dropna(), reading.controls.dropna()
    sides = (pairs.assign(sentence=found.corpus.sentence[pairs["low"]]) for pairs in (matches, controls))
    return {
        "model": reading.spec.name,
        "with_controls": len(matches),
        "without_controls": len(scored) - len(matches),
        "controls": len(controls),
        "sampled": reading.is_sampled,
        "mean": (scored if matches.empty else matches)["score"].mean(),
        "control": matches["control"].mean(),
        **{name: value.item() for name, value in difference(*sides).contrast("difference").items()},
        "in_tree": reading.in_tree.mean() if reading.in_tree is not None and len(scored) else np.nan,
    }
