"""A comparison in brief: for a program, and for a reader."""

from dataclasses import asdict
from typing import Any

from engine.analyses.accuracy import accuracy
from engine.analyses.difference_of_differences import difference_of_differences
from engine.analyses.side_by_side import side_by_side
from engine.corpus.comparison import Comparison
from engine.corpus.study import Survey
from engine.export.tables import records
from engine.models.spec import EXACT
from engine.treebank.sentence import Origin


def summary(survey: Survey, comparison: Comparison) -> dict[str, Any]:
    study = survey.study
    rows = {row["model"]: row for row in records(accuracy(comparison))}
    contrasts = {
        "side_by_side": records(side_by_side(comparison)),
        "difference_of_differences": records(difference_of_differences(comparison)),
    }
    return {
        "treebank": study.treebank.name,
        "split": study.treebank.split,
        "trees": comparison.corpus.treebank.origin,
        "rewritten": comparison.corpus.treebank.is_rewritten,
        "scheme": study.scheme.names,
        "decoding": asdict(study.decoding),
        "precision": precisions(survey, comparison),
        "left_out": survey.left_out,
        "selection": asdict(survey.selection),
        "is_fair_sample": True,  # no other kind is ever counted
        "normalized": study.treebank.normalized,
        "unknown_words": survey.unknown_shares,
        "results": [rows[spec.name] for spec in study.models],
        "baselines": [row for name, row in rows.items() if name not in comparison.chosen],
        **(contrasts if comparison.versus else {}),
    }


def describe(survey: Survey, comparison: Comparison) -> str:
    """What was counted, in a line."""
    study, treebank = survey.study, comparison.corpus.treebank
    origin = "" if treebank.provenance == Origin.GOLD else f" ({treebank.provenance})"
    share = "" if len(comparison) == len(treebank) else f" of {len(treebank):,}"
    parts = [
        f"{treebank.title}: {len(comparison):,}{share} {'sentences' if len(treebank) > 1 else 'sentence'}",
        f"{len(comparison.gold):,} {comparison.corpus.noun} arcs{origin}",
        *([f"scheme {' + '.join(study.scheme.names)}"] if study.scheme.names else []),
        *([] if study.treebank.normalized else ["words as written"]),
        *(["a random sample"] if survey.selection.sample and share else []),
        *([f"one sentence in {survey.selection.every}"] if survey.selection.every else []),
        f"decoding {study.decoding}",
        *([f"context {study.settings.context}"] if study.settings.context else []),
        *(
            f"{comparison.spec(name).title} in {precision}"
            for name, precision in precisions(survey, comparison).items()
            if precision != EXACT
        ),
    ]
    return ", ".join(parts) + "."


def precisions(survey: Survey, comparison: Comparison) -> dict[str, str]:
    """What each model's numbers really have: float32 only if every sentence has it."""
    asked = survey.study.settings.precision
    return {
        name: asked
        if asked != EXACT and any(s.precision == asked for s in comparison.scores(name))
        else EXACT
        for name in comparison.chosen
    }
