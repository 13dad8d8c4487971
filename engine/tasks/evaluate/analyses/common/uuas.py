"""UUAS, of a whole corpus and of each sentence."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.corpus.comparison import ADJACENT, Comparison
from engine.stats.estimate import Floats, quotient
from engine.stats.jackknife import ratio
from engine.stats.shares import pooled_share


def uuas_columns(comparison: Comparison, tables: Sequence[pd.DataFrame]) -> dict[str, object]:
    """For each edge table: the counts, UUAS, and the margin over the adjacent baseline, with intervals."""
    gold = comparison.by_sentence(comparison.gold)[:, None]
    correct = count_correct(comparison, tables)
    margin = correct - count_correct(comparison, [comparison.edges(ADJACENT)])
    return {
        "sentences": len(comparison),
        "gold_edges": gold.sum(),
        "correct": correct.sum(axis=0),
        **pooled_share("uuas", correct, gold),
        **ratio(margin, gold).interval("margin", -1, 1),
    }


def uas_columns(comparison: Comparison, names: Sequence[str]) -> dict[str, Floats]:
    """The share of the same gold arcs that have the right head too. NaN for trees without directions."""
    gold = comparison.by_sentence(comparison.gold)[:, None]
    right = count_correct(comparison, [comparison.edges(name) for name in names], "right_head")
    is_directed = [comparison.spec(name).is_directed for name in names]
    return {
        key: np.where(is_directed, each, np.nan) for key, each in pooled_share("uas", right, gold).items()
    }


def sentence_scores(comparison: Comparison, name: str) -> pd.DataFrame:
    """A row for each sentence, in the comparison's order. UUAS is missing where there is no arc."""
    gold = comparison.by_sentence(comparison.gold)
    correct, adjacent = count_correct(comparison, [comparison.edges(name), comparison.edges(ADJACENT)]).T
    sentences = [comparison.corpus.treebank.sentences[index] for index in comparison.indices]
    likelihood = log_likelihoods(comparison, name)
    return pd.DataFrame(
        {
            "model": name,
            "sent_id": comparison.ids,
            "words": [len(sentence.scored) for sentence in sentences],
            "gold_edges": gold,
            "correct": correct,
            "uuas": quotient(correct, gold),
            "margin": quotient(correct - adjacent, gold),
            "pseudo_log_likelihood": likelihood,
            "log_perplexity": -likelihood / comparison.corpus.sizes[comparison.indices],
            "text": [sentence.text for sentence in sentences],
        }
    )


def log_likelihoods(comparison: Comparison, name: str) -> Floats:
    """NaN for a model that gives words no probability."""
    return np.array([scores.pseudo_log_likelihood for scores in comparison.scores(name)], np.float64)


def count_correct(comparison: Comparison, tables: Sequence[pd.DataFrame], how: str = "correct") -> np.ndarray:
    return np.column_stack([comparison.by_sentence(table, table[how]) for table in tables])
