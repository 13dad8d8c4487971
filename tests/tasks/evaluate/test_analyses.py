"""Each statistic against the case that `worked.py` lays out."""

from dataclasses import replace

import numpy as np
import pytest

from engine.corpus.corpus import Scheme
from engine.models.protocol import ScoreTable
from engine.models.resolve import resolve_model
from engine.scoring.cache import ScoreCache
from engine.scoring.request import Request
from engine.tasks.evaluate.analyses.common.arcs import gold_of_length
from engine.tasks.evaluate.analyses.common.focus import focus_on, unshared
from engine.tasks.evaluate.analyses.common.uuas import sentence_scores
from engine.tasks.evaluate.analyses.length_histogram import edges_of_length
from engine.tasks.evaluate.analyses.recall_by_label import gold_with_label
from engine.tasks.evaluate.analyses.registry import ANALYSES, analysis_named
from engine.tasks.evaluate.analyses.score_by_distance import at_distance
from engine.tasks.evaluate.analyses.wrong_tag_pairs import wrong_between
from engine.tasks.replication import languages
from engine.treebank.sentence import Treebank
from engine.trees.decoding import Decoding
from tests.support import sentence
from tests.tasks.evaluate.worked import SENTENCES, compare, write_models

approx = pytest.approx


@pytest.fixture
def worked(tmp_path):
    return compare(write_models(tmp_path))


def table_of(name, comparison):
    return analysis_named(name).table(comparison)


def rows(table, model, *columns):
    return table[table["model"] == model][list(columns)].to_numpy().tolist()


def test_table_one(worked):
    table = table_of("accuracy", worked).set_index("model")
    one, adjacent = table.loc[worked.chosen[0]], table.loc["adjacent"]
    assert list(table.index[2:]) == ["adjacent", "random", "lengthmatched", "frequency"]
    assert list(one[["sentences", "gold_edges", "correct"]]) == [3, 5, 4]
    assert list(one[["uuas", "margin", "mean_uuas"]]) == approx([4 / 5, 1 / 5, (2 / 3 + 1) / 2])
    assert list(one[["near_precision", "near_recall", "far_precision", "far_recall"]]) == [3 / 4, 1, 1, 1 / 2]
    assert list(one[["uuas_low", "uuas_high"]]) == [0, 1]  # two sentences with arcs can show nothing
    assert (adjacent["uuas"], adjacent["far_recall"]) == (3 / 5, 0)
    assert np.isnan(adjacent["far_precision"])


def test_sentence_rows(worked):
    table = sentence_scores(worked, worked.chosen[0])
    assert table[["sent_id", "words", "gold_edges", "correct"]].to_numpy().tolist() == [
        ["s1", 4, 3, 2],
        ["s2", 3, 2, 2],
        ["s3", 1, 0, 0],
    ]
    assert list(table["margin"]) == approx([0, 1 / 2, np.nan], nan_ok=True)


def test_recall_by_length(worked):
    table = table_of("recall_by_length", worked)
    columns = ("length", "sentences", "gold_edges", "recall", "margin")
    assert rows(table, worked.chosen[0], *columns) == [[1, 2, 3, 1, 0], [2, 2, 2, 1 / 2, 1 / 2]]
    assert rows(table, worked.chosen[1], "recall", "margin") == [[2 / 3, -1 / 3], [1, 1]]


def test_recall_by_label(worked):
    columns = ("label", "gold_edges", "mean_length", "recall")
    assert rows(table_of("recall_by_label", worked), worked.chosen[0], *columns) == [
        ["det", 2, 1.5, 1],
        ["amod", 1, 1, 1],
        ["aux", 1, 1, 1],
        ["nsubj", 1, 2, 0],
    ]
    far = table_of("recall_by_label_far", worked)
    assert rows(far, worked.chosen[0], *columns) == [["det", 1, 2, 1], ["nsubj", 1, 2, 0]]


def test_length_histogram(worked):
    table = table_of("length_histogram", worked).query("edges > 0")
    assert rows(table, "gold trees", "length", "edges", "share") == [[1, 3, 3 / 5], [2, 2, 2 / 5]]
    assert rows(table, worked.chosen[0], "edges") == [[4], [1]]


def test_wrong_tag_pairs(worked):
    table = table_of("wrong_tag_pairs", worked).query("wrong > 0")
    columns = ("left", "right", "edges", "wrong", "error_rate")
    assert rows(table, worked.chosen[0], *columns) == [["NOUN", "AUX", 1, 1, 1]]
    assert rows(table, worked.chosen[1], *columns) == [["DET", "ADJ", 1, 1, 1]]


def test_score_by_distance(worked):
    table = table_of("score_by_distance", worked)
    columns = ("gold_pairs", "other_pairs", "gold_mean", "other_mean", "difference")
    neighbours, next_but_one, farthest = rows(table, worked.chosen[0], *columns)
    assert neighbours == approx([3, 2, (2 + 3 + 1) / 3, (1 + 0) / 2, 1.5])
    assert next_but_one == approx([2, 1, (0 + 4) / 2, 0, 2])
    assert farthest == approx([0, 1, np.nan, 0, np.nan], nan_ok=True)


def test_grid_tells_the_triangles_apart(worked):
    table = table_of("decoding_grid", worked).query("decoder == 'prim' and sign == 'signed'")
    # The lower triangle is all ties, which the shortest edges win.
    expected = [["sum", 4], ["max", 4], ["upper", 4], ["lower", 3]]
    assert rows(table, worked.chosen[0], "symmetrize", "correct") == expected


def test_jaccard_and_paired_differences(worked):
    one, two = worked.chosen
    jaccard = table_of("jaccard", worked).set_index(["model", "other"])["jaccard"]
    assert [jaccard[one, two], jaccard["gold trees", one], jaccard[one, "adjacent"]] == [3 / 7, 4 / 6, 4 / 6]
    columns = ("difference", "difference_low", "difference_high", "wins", "ties", "losses")
    assert rows(table_of("paired_differences", worked), one, *columns) == [[0, -1, 1, 1, 1, 1]]
    assert rows(table_of("disagreements", worked), one, "sent_id", "jaccard") == [
        ["s2", 1 / 3],
        ["s1", 1 / 2],
    ]


def test_perplexity_fit_and_corpus_perplexity():
    """Flat tables decode to the chain, which scores 1, 1/2 and 1/2 here, at log-perplexities 1, 2 and 3."""
    sentences = [sentence("a b c", "2 3 0"), sentence("d e f", "3 3 0"), sentence("g h i", "0 1 1")]
    cache = ScoreCache()
    for loss, each in enumerate(sentences, 1):
        cache.put(Request(resolve_model("distilbert"), each), ScoreTable(np.full((3, 3), -loss, np.float32)))
    comparison = compare(["distilbert", "adjacent"], Treebank("flat", tuple(sentences)))
    [fit] = rows(table_of("perplexity_fit", comparison), "distilbert", "slope", "intercept", "r_squared")
    assert fit == approx([-1 / 4, 7 / 6, 3 / 4])
    assert list(table_of("checkpoints", comparison)["perplexity"]) == approx([np.e**2, np.nan], nan_ok=True)


def test_a_scheme_moves_the_gold_arcs_and_the_baselines():
    treebank = Treebank("mat", (sentence("sat on mats", "0 3 1", "root case obl"),))
    before, after = (compare(["adjacent"], treebank, scheme=Scheme(rules)) for rules in ((), ("case",)))
    assert [table_of("accuracy", each)["uuas"][0] for each in (before, after)] == [1 / 2, 1]
    assert [sorted(each.edges("lengthmatched")["length"]) for each in (before, after)] == [[1, 2], [1, 1]]


def test_every_analysis_survives_a_file_without_tags_or_labels(tmp_path):
    bare = tuple(replace(each, upos=("_",) * len(each), labels=("_",) * len(each)) for each in SENTENCES)
    comparison = compare(write_models(tmp_path), Treebank("bare", bare))
    empty = {name for name in ANALYSES if table_of(name, comparison).empty}
    assert empty - {"side_by_side", "difference_of_differences"} == {
        "by_comment",
        "differences_by_label",
        "differences_in_separation",
        "recall_by_label",
        "recall_by_label_far",
        "recall_by_mean_length",
        "separation",
        "wrong_tag_pairs",
        "perplexity_fit",
    }


def test_drilling_finds_the_arcs_behind_a_bar(worked):
    one, two = worked.chosen

    def behind(focus, **search):
        return {name: focus.arcs_in(row) for row, name in focus.sentences(**search)["sent_id"].items()}

    assert behind(gold_of_length(worked, one, 2)) == {"s1": {(1, 4)}, "s2": {(0, 2)}}
    assert behind(gold_with_label(worked, one, "det", far_only=True)) == {"s2": {(0, 2)}}
    assert behind(edges_of_length(worked, one, 2)) == {"s2": {(0, 2)}}
    assert behind(wrong_between(worked, one, "NOUN", "AUX")) == {"s1": {(1, 3)}}
    assert behind(at_distance(worked, two, 1, "other")) == {"s2": {(0, 1)}}
    assert behind(unshared(worked, one, two)) == {"s1": {(1, 3), (1, 4)}, "s2": {(0, 1), (1, 2)}}
    assert list(behind(focus_on(worked, one))) == ["s1", "s2", "s3"]
    assert list(behind(focus_on(worked, one), word="F")) == ["s2"]
    assert list(behind(focus_on(worked, one), label="aux")) == ["s1"]
    assert list(behind(focus_on(worked, one), uuas=(0.9, 1))) == ["s2"]


def test_languages_stand_beside_the_published_counts(worked):
    table = languages.by_language({"English": worked}, Decoding(), False).set_index("language")
    english = table.loc["English"]
    assert (len(table), table["uuas"].count()) == (20, 1)
    assert list(english[["uuas", "adjacent", "published_uuas"]]) == [4 / 5, 3 / 5, 7686 / 17725]
    assert english["published_margin"] == (7686 - 7440) / 17725
    assert languages.published(Decoding("eisner", "max"))["published_uuas"].isna().all()
