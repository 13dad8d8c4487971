"""A comparison in brief: for a program, and for a reader."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from engine.corpus.comparison import Comparison
from engine.corpus.study import Survey
from engine.models.spec import EXACT
from engine.report.part import Part
from engine.report.tables import aligned, cell, records, to_text
from engine.treebank.detect import treebank_language
from engine.treebank.frequency import source_of
from engine.treebank.sentence import Origin

_VERSUS = {
    "side_by_side": ["gold_edges", "correct"],
    "difference_of_differences": ["p_value"],
}  # and the columns that a terminal leaves out


def counted(survey: Survey, comparison: Comparison) -> dict[str, Any]:
    study = survey.study
    return {
        "treebank": study.treebank.name,
        "split": study.treebank.split,
        "trees": comparison.corpus.treebank.origin,
        "rewritten": comparison.corpus.treebank.is_rewritten,
        "scheme": study.scheme.names,
        "precision": precisions(survey, comparison),
        "left_out": survey.left_out,
        "selection": asdict(survey.selection),
        "is_fair_sample": True,  # no other kind is ever counted
        "normalized": study.treebank.normalized,
        "unknown_words": survey.unknown_shares,
        "word_counts": source_of(treebank_language(study.treebank)),
    }


def facts(survey: Survey, comparison: Comparison, parts: Mapping[str, Part]) -> dict[str, Any]:
    study, rows = survey.study, {row["model"]: row for row in records(parts["accuracy"].table)}
    return counted(survey, comparison) | {
        "decoding": asdict(study.decoding),
        "results": [rows[spec.name] for spec in study.models],
        "baselines": [row for name, row in rows.items() if name not in comparison.chosen],
        **{name: records(parts[name].table) for name in _VERSUS if comparison.versus},
    }


def text(parts: Mapping[str, Part]) -> str:
    def both(row: dict, reach: str) -> str:
        return " | ".join(cell(row, f"{reach}_{kind}").value.rjust(5) for kind in ("precision", "recall"))

    header = (
        "model",
        "correct",
        "UUAS",
        "margin over adjacent",
        "UAS",
        "separation",
        "length 1 P | R",
        "longer P | R",
    )
    rows = (
        (
            *(cell(row, column) for column in ("model", "correct", "uuas", "margin", "uas", "separation")),
            *(both(row, reach) for reach in ("near", "far")),
        )
        for row in records(parts["accuracy"].table)
    )
    blocks = [
        aligned(header, rows),
        "In brackets: 95% jackknife intervals over sentences. P | R: precision and recall.\n"
        "UAS: arcs that have the right head too, for trees that have heads.\n"
        "Separation: how often an arc outscores another pair alike in distance and tags; 0.5 is chance.",
    ]
    for name, left_out in _VERSUS.items():
        if not (part := parts[name]).table.empty:
            blocks += [part.title, to_text(part.table.drop(columns=left_out))]
    return "\n\n".join(blocks)


def describe(survey: Survey, comparison: Comparison, says_decoding: bool = True) -> str:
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
        *([f"decoding {study.decoding}"] if says_decoding else []),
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
