from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols
from statsmodels.regression.linear_model import OLS

import cpmi_explorer as cpmi
from engine.tasks.evaluate.analyses.registry import analysis_named
from engine.treebank.sentence import Treebank
from tests.support import sentence
from tests.tasks.evaluate.worked import SENTENCES, compare, write_models

COVARIATES = "low_log_frequency + high_log_frequency + low_characters + high_characters"
FORMULAS = ("1", "C(distance)", "C(kind)", f"C(kind) + {COVARIATES}")


def with_gaps(words):
    """One triangle only, and nothing for the fourth word as a target."""
    matrix = cpmi.score(words, "random").cpmi + np.array([len(word) for word in words])
    return np.where(np.tri(len(words)) * (np.arange(len(words)) != 3)[:, None], matrix, np.nan)


def scored_pairs(evaluation):
    pairs = evaluation.table("pairs").astype({"gold": float})
    pairs["score"] = pairs[["low_as_target", "high_as_target"]].mean(axis=1)
    pairs["kind"] = pairs.groupby(["distance", "low_tag", "high_tag"]).ngroup()
    return pairs.dropna(subset="score")


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
@pytest.mark.parametrize("model", ["distilbert", "distilgpt2", with_gaps])
def test_the_effect_and_its_error_are_statsmodels_on_the_table_of_pairs(model):
    """Its own jackknife refuses a group that lies in one sentence, so the controls are fitted afresh."""
    evaluation = cpmi.evaluate("demo", model, limit=12)
    pairs, table = scored_pairs(evaluation), evaluation.table("arc_effect")
    clusters = pd.factorize(pairs["sent_id"])[0]
    for formula, row in zip(FORMULAS, table.itertuples(), strict=True):
        whole = ols(f"score ~ gold + {formula}", pairs)
        effect, *again = (
            OLS(whole.endog[clusters != out], whole.exog[clusters != out]).fit().params
            for out in range(-1, 12)
        )
        gold = whole.exog_names.index("gold")
        theirs = [effect[gold], np.std(again, axis=0)[gold] * 11**0.5, len(pairs)]
        assert [row.effect, row.standard_error, row.gold_pairs + row.other_pairs] == pytest.approx(theirs)
    fit = ols("score ~ gold", pairs).fit(cov_type="cluster-jk", cov_kwds={"groups": clusters}, use_t=True)
    raw = table.loc[0, ["standard_error", "effect_low", "effect_high", "p_value"]]
    assert list(raw) == pytest.approx([fit.bse["gold"], *fit.conf_int().loc["gold"], fit.pvalues["gold"]])


def test_distilbert_on_english_pud_as_written(shared):
    evaluation = cpmi.evaluate(shared / "treebanks/r2.7/UD_English-PUD", normalize=False)
    pairs, table = scored_pairs(evaluation), evaluation.table("arc_effect")
    assert table["controls"].tolist() == ["none", "distance", "tags", "frequency and length"]
    assert table["effect"].round(3).tolist()[:3] == [0.904, 0.442, 0.497]
    # With so many sentences, the usual clustered error is nearly the jackknife's.
    columns = ["score", "gold", *COVARIATES.split(" + ")]
    within = pairs[columns] - pairs.groupby("kind")[columns].transform("mean")
    clusters = {"groups": pd.factorize(pairs["sent_id"])[0]}
    fit = ols(f"score ~ gold + {COVARIATES}", within).fit(cov_type="cluster", cov_kwds=clusters)
    assert table["effect"][3] == pytest.approx(fit.params["gold"])
    assert table["standard_error"][3] == pytest.approx(fit.bse["gold"], rel=0.03)


def test_each_control_takes_out_the_score_that_knows_nothing_else():
    def by_tags(words, tags):
        is_noun, is_determiner = np.equal(tags, "NOUN"), np.equal(tags, "DET")
        return np.outer(is_noun, is_determiner)

    def by_length(words):
        return np.tile([len(word) for word in words], (len(words), 1))

    table = cpmi.evaluate("demo", ["adjacent", by_tags, by_length]).table("arc_effect")
    assert (table["effect"].abs() > 1e-9).to_numpy().reshape(3, 4).tolist() == [
        [True, False, False, False],
        [True, True, False, False],
        [True, True, True, False],
    ]
    assert (table["p_holm"][table["effect"].abs() < 1e-9] == 1).all()


def test_what_cannot_be_estimated_is_said(tmp_path):
    def part(models, *sentences):
        return analysis_named("arc_effect").part(compare(models, Treebank("few", sentences)))

    one = write_models(tmp_path)[:1]
    worked = part(one, *SENTENCES)
    # The gold pairs score 2, 0, 3, 4 and 1, and the others 1, 0, 0 and 0.
    assert worked.table["effect"][0] == pytest.approx(2 - 0.25)
    assert worked.table["effect"].isna().tolist() == [False, False, True, True]
    assert "too few linked and unlinked pairs" in worked.explanation
    bare = part(one, *(replace(each, upos=("_",) * len(each)) for each in SENTENCES))
    assert "tags" not in set(bare.table["controls"]) and "no tags" in bare.explanation
    np.savez(tmp_path / "gaps.npz", s1=np.full((5, 5), np.nan))
    for nothing in (
        part(["random"], sentence("a b", "2 0")),
        part([str(tmp_path / "gaps.npz")], SENTENCES[0]),
    ):
        assert nothing.table.empty and "needs a linked and an unlinked pair" in nothing.explanation


def test_words_join_pairs_and_add_up_to_the_other_tables():
    evaluation = cpmi.evaluate("demo", ["distilbert", "frequency"], every=10)
    words, pairs = evaluation.table("words"), evaluation.table("pairs")
    for end in ("low", "high"):
        joined = pairs.merge(
            words.rename(columns={"place": end}), on=["model", "sent_id", end], validate="m:1"
        )
        assert len(joined) == len(pairs)
        for column in ("word", "tag", "lemma", "features", "log_frequency", "characters"):
            assert joined[f"{end}_{column}"].tolist() == joined[column].tolist()
    assert words.groupby("model")["found"].sum().tolist() == evaluation.table()["correct"][:2].tolist()
    assert words["found"].isna().equals(words["head"] == -1)
    first = words.iloc[0][
        ["word", "place", "head", "label", "log_frequency", "characters", "log_probability"]
    ]
    assert list(first) == ["The", 0, 2, "det", 7.73, 3, -evaluation.sentence("demo-001").surprisal[0]]
    assert words["log_probability"].isna().equals(words["model"] == "frequency")
