import numpy as np
import pytest

from engine.analyses.accuracy import accuracy
from engine.analyses.pairs import word_pairs
from engine.analyses.separation import separation
from engine.corpus.bootstrap import resamples
from engine.corpus.selection import Selection
from engine.treebank.load import load_treebank
from tests.analyses.worked import compare, write_models


def test_the_worked_case(tmp_path):
    """Under "one", at distance 1 the gold 2, 3 and 1 meet 1 and 0; at distance 2 the gold 0 and 4 meet 0."""
    comparison = compare(write_models(tmp_path)[:1])
    assert separation(comparison)["separation"].tolist() == pytest.approx([5.5 / 6, 1.5 / 2])
    table = accuracy(comparison).set_index("model")["separation"]
    assert table.iloc[0] == pytest.approx((3 * 5.5 / 6 + 2 * 1.5 / 2) / 5)
    assert table["adjacent"] == 0.5


def test_the_interval_is_that_of_counting_each_resample_afresh():
    comparison = compare(["distilbert"], load_treebank("demo"), selection=Selection(limit=12))
    pairs = word_pairs(comparison, "distilbert")
    pairs = pairs.assign(score=pairs["low_as_target"] + pairs["high_as_target"])
    drawn = resamples(12, 0).astype(float)[:, pairs["sent_id"].map(comparison.ids.index)]
    total, weight = np.zeros((2, len(drawn)))
    for at in pairs.groupby("distance").indices.values():
        gold, other = (at[pairs["gold"].to_numpy()[at] == kind] for kind in (True, False))
        scores = pairs["score"].to_numpy()
        wins = (
            (drawn[:, gold] @ (np.sign(scores[gold, None] - scores[other]) + 1) / 2) * drawn[:, other]
        ).sum(1)
        total += wins / np.maximum(drawn[:, other].sum(1), 1)
        weight += drawn[:, gold].sum(1) * drawn[:, other].any(1)
    data, *again = total / weight
    row = accuracy(comparison).iloc[0][["separation", "separation_low", "separation_high"]]
    assert list(row) == pytest.approx([data, *sorted(again)[25::949]])
