"""UUAS: the paper's Table 1, a row for each sentence, and the grid of decodings."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.corpus.bootstrap import Floats, quotient, ratio_interval
from engine.corpus.comparison import ADJACENT, Comparison
from engine.models.spec import ModelSpec
from engine.trees.decoding import ALL_DECODINGS, Decoding


def uuas_columns(comparison: Comparison, tables: Sequence[pd.DataFrame]) -> dict[str, object]:
    """For each edge table: the counts, UUAS, and the margin over the adjacent baseline, with intervals."""
    gold = comparison.by_sentence(comparison.gold)[:, None]
    correct = _correct(comparison, tables)
    margin = correct - _correct(comparison, [comparison.edges(ADJACENT)])
    return {
        "sentences": len(comparison),
        "gold_edges": gold.sum(),
        "correct": correct.sum(axis=0),
        **ratio_interval("uuas", correct, gold, comparison.seed),
        **ratio_interval("margin", margin, gold, comparison.seed),
    }


def accuracy(comparison: Comparison) -> pd.DataFrame:
    """A row for each model and baseline. Near arcs have length 1, far arcs are longer."""
    tables = [comparison.edges(name) for name in comparison.names]
    columns = {"model": comparison.names, **uuas_columns(comparison, tables)}
    gold = comparison.by_sentence(comparison.gold)[:, None]
    by_sentence = np.nan_to_num(quotient(_correct(comparison, tables), gold))
    columns |= ratio_interval("mean_uuas", by_sentence, gold > 0, comparison.seed)
    for reach, is_near in (("near", True), ("far", False)):
        gold_here, *here = (t[(t["length"] == 1) == is_near] for t in (comparison.gold, *tables))
        correct = _correct(comparison, here)
        predicted = np.column_stack([comparison.by_sentence(table) for table in here])
        wanted = comparison.by_sentence(gold_here)[:, None]
        columns |= ratio_interval(f"{reach}_precision", correct, predicted, comparison.seed)
        columns |= ratio_interval(f"{reach}_recall", correct, wanted, comparison.seed)
    return pd.DataFrame(columns)


def sentence_scores(comparison: Comparison, name: str) -> pd.DataFrame:
    """A row for each sentence, in the comparison's order. UUAS is missing where there is no arc."""
    gold = comparison.by_sentence(comparison.gold)
    correct, adjacent = _correct(comparison, [comparison.edges(name), comparison.edges(ADJACENT)]).T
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


def all_sentence_scores(comparison: Comparison) -> pd.DataFrame:
    return pd.concat([sentence_scores(comparison, name) for name in comparison.chosen], ignore_index=True)


def log_likelihoods(comparison: Comparison, name: str) -> Floats:
    """NaN for a model that gives words no probability."""
    return np.array([scores.pseudo_log_likelihood for scores in comparison.scores(name)], np.float64)


def decoding_grid(comparison: Comparison, names: Sequence[str] | None = None) -> pd.DataFrame:
    """A row for each decoder × symmetrisation × sign that is a real choice for the model."""
    cells = [
        (name, decoding)
        for name in names or comparison.scoring_models
        for decoding in _choices(comparison.spec(name))
    ]
    if not cells:
        return pd.DataFrame()
    settings = [(name, *str(decoding).split("/")) for name, decoding in cells]
    return pd.DataFrame(settings, columns=["model", "decoder", "symmetrize", "sign"]).assign(
        **uuas_columns(comparison, [comparison.edges(*cell) for cell in cells])  # type: ignore[arg-type]
    )


def _choices(spec: ModelSpec) -> list[Decoding]:
    refused = spec.refusals()
    return [
        decoding
        for decoding in ALL_DECODINGS
        if "decoder" not in refused
        and not (decoding.absolute and "abs" in refused)
        and (decoding.symmetrize == "lower" or "symmetrize" not in refused)
    ]


def _correct(comparison: Comparison, tables: Sequence[pd.DataFrame]) -> np.ndarray:
    return np.column_stack([comparison.by_sentence(table, table["correct"]) for table in tables])
