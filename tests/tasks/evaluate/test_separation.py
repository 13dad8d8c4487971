import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import t

import cpmi_explorer
from engine.corpus.selection import Selection
from engine.tasks.evaluate.analyses.accuracy import accuracy
from engine.tasks.evaluate.analyses.pairs import word_pairs
from engine.tasks.evaluate.analyses.separation import separation
from engine.treebank.load import load_treebank
from tests.tasks.evaluate.worked import SENTENCES, TREEBANK, compare, write_models

ENGLISH = "treebanks/r2.7/UD_English-PUD"


def tagged(tag):
    return replace(TREEBANK, sentences=tuple(replace(each, upos=(tag,) * len(each)) for each in SENTENCES))


def test_the_worked_case_with_one_tag(tmp_path):
    """Under "one", at distance 1 the gold 2, 3 and 1 meet 1 and 0; at distance 2 the gold 0 and 4 meet 0."""
    comparison = compare(write_models(tmp_path)[:1], tagged("X"))
    assert separation(comparison)["separation"].tolist() == pytest.approx([5.5 / 6, 1.5 / 2])
    table = accuracy(comparison).set_index("model")["separation"]
    assert table.iloc[0] == pytest.approx((3 * 5.5 / 6 + 2 * 1.5 / 2) / 5)
    assert table["adjacent"] == 0.5


@pytest.mark.parametrize("treebank", [TREEBANK, tagged("_")], ids=["no pairs alike", "no tags"])
def test_without_like_pairs_there_is_no_figure(tmp_path, treebank):
    comparison = compare(write_models(tmp_path)[:1], treebank)
    assert separation(comparison).empty and accuracy(comparison)["separation"].isna().all()


def counted_afresh(pairs):
    wins = arcs = 0
    for _, group in pairs.groupby(["distance", "low_tag", "high_tag"], observed=True):
        gold, other = (group["score"][group["gold"] == kind].to_numpy() for kind in (True, False))
        if len(gold) and len(other):
            wins += ((np.sign(gold[:, None] - other) + 1) / 2).mean(axis=1).sum()
            arcs += len(gold)
    return wins / arcs


def test_the_interval_is_that_of_counting_afresh_without_each_sentence():
    comparison = compare(["distilbert"], load_treebank("demo"), selection=Selection(every=4))
    pairs = word_pairs(comparison, "distilbert").eval("score = low_as_target + high_as_target")
    pairs = pairs[pairs.groupby(["distance", "low_tag", "high_tag"])["gold"].transform("nunique") == 2]
    whole = counted_afresh(pairs)
    again = [counted_afresh(pairs[pairs["sent_id"] != each]) for each in pairs["sent_id"].unique()]
    reach = t.ppf(0.975, len(again) - 1) * np.std(again) * (len(again) - 1) ** 0.5
    row = accuracy(comparison).iloc[0][["separation", "separation_low", "separation_high"]]
    assert list(row) == pytest.approx([whole, whole - reach, whole + reach])


def test_distilbert_on_english_pud_as_written(cpmi, shared):
    [row] = json.loads(cpmi("eval", shared / ENGLISH, "--no-normalize", "--json").out)["results"]
    assert (row["model"], round(row["separation"], 4)) == ("distilbert", 0.6636)


def test_neither_word_length_nor_chance_can_fake_it(shared):
    def letters(words):
        lengths = np.array([len(word) for word in words], float)
        return lengths[np.maximum.outer(*[np.arange(len(words))] * 2)]

    by_length, adjacent, random, *_ = cpmi_explorer.evaluate(shared / ENGLISH, letters).table()["separation"]
    assert [round(by_length, 2), adjacent, round(random, 2)] == [0.51, 0.5, 0.49]
