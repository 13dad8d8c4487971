"""Every analysis of a comparison, under the name of its file."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from engine.analyses import accuracy, breakdowns, distance, overlap, perplexity
from engine.corpus.comparison import Comparison

ANALYSES: dict[str, Callable[[Comparison], pd.DataFrame]] = {
    "accuracy": accuracy.accuracy,
    "sentences": accuracy.all_sentence_scores,
    "recall_by_length": breakdowns.recall_by_length,
    "recall_by_label": breakdowns.recall_by_label,
    "recall_by_label_far": partial(breakdowns.recall_by_label, far_only=True),
    "length_histogram": breakdowns.length_histogram,
    "wrong_tag_pairs": breakdowns.wrong_tag_pairs,
    "perplexity_fit": perplexity.perplexity_fit,
    "decoding_grid": accuracy.decoding_grid,
    "score_by_distance": distance.score_by_distance,
    "jaccard": overlap.jaccard,
    "paired_differences": overlap.paired_differences,
    "disagreements": overlap.all_disagreements,
    "checkpoints": perplexity.checkpoints,
}
