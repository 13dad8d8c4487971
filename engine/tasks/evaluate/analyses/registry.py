"""The table of analyses, in the order of their tabs. Each name is a module here that holds an `ANALYSIS`."""

from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from engine.errors import CpmiError

if TYPE_CHECKING:
    from engine.tasks.evaluate.analyses.common.record import Analysis

ANALYSES = (
    "accuracy",
    "separation",
    "recall_by_length",
    "recall_by_label",
    "recall_by_label_far",
    "recall_by_mean_length",
    "length_histogram",
    "perplexity_fit",
    "decoding_grid",
    "wrong_tag_pairs",
    "score_by_distance",
    "arc_effect",
    "by_comment",
    "sentences",
    "pairs",
    "words",
    "jaccard",
    "paired_differences",
    "differences_by_label",
    "differences_by_length",
    "differences_in_separation",
    "disagreements",
    "checkpoints",
    "side_by_side",
    "difference_of_differences",
)


def analysis_named(name: str) -> "Analysis":
    if name not in ANALYSES:
        raise CpmiError(f"Unknown analysis {name!r}. The analyses are: {', '.join(ANALYSES)}.")
    return replace(import_module(f"engine.tasks.evaluate.analyses.{name}").ANALYSIS, name=name)
