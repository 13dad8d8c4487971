"""A figure comes from all the chosen sentences or from a fair sample, whatever happens to be scored."""

import json

import pytest

from engine.corpus.selection import Selection
from engine.corpus.study import Analyst, Study
from engine.models.resolve import resolve_model
from engine.scoring.request import treebank_requests
from engine.treebank.load import load_treebank
from engine.treebank.writer import to_conllu

PUD = "treebanks/r2.7/UD_{}-PUD"


def printed(run):
    assert run.code == 0, run.err
    return json.loads(run.out)


def test_of_scores_that_favour_long_sentences_only_the_fair_part_counts(cpmi, shared):
    command = ("eval", shared / PUD.format("English"), "--model", "mbert", "--no-normalize", "--json")
    cached, asked = printed(cpmi(*command, "--cached")), printed(cpmi(*command, "--every", "5"))
    assert cached["left_out"] == {"not scored yet": 681, "scored, but outside the fair sample": 119}
    assert cached["results"][0]["sentences"] == 200
    assert (cached["results"], cached["selection"]) == (asked["results"], asked["selection"])


def test_the_first_sentences_are_no_sample_but_an_unfinished_run_is(tiny_model, cpmi):
    analyst, demo = Analyst(), load_treebank("demo")
    study = Study(demo, (spec := resolve_model(tiny_model()),))
    analyst.service.score_corpus(treebank_requests(spec, demo, range(12)))
    assert not analyst.survey(study).shared
    refusal = cpmi("eval", "demo", "--model", tiny_model(), "--cached").refusal()
    assert "No fair sample of demo is scored" in refusal

    analyst.service.score_corpus(analyst.survey(study).pending[:8])
    survey = analyst.survey(study)
    assert len(survey.shared) >= 8 and survey.shared == Selection(sample=len(survey.shared)).indices(demo)
    command = ("eval", "demo", "--model", tiny_model(), "--json")
    assert (
        printed(cpmi(*command, "--cached"))["results"]
        == printed(cpmi(*command, "--sample", str(len(survey.shared))))["results"]
    )


def test_an_empty_cache_and_a_full_one_give_the_same_json(tiny_model, cpmi):
    command = ("eval", "demo", "--model", tiny_model(), "--model", tiny_model("gpt2"), "--json")
    empty = printed(cpmi(*command, "--sample", "6", "--versus", "case"))
    printed(cpmi(*command, "--sample", "30"))
    assert printed(cpmi(*command, "--sample", "6", "--versus", "case")) == empty


def test_parallel_treebanks_are_counted_on_the_same_sentences(cpmi, shared):
    english, thai, icelandic = (shared / PUD.format(name) for name in ("English", "Thai", "Icelandic"))
    command = ("eval", english, "--model", "mbert", "--context", "30", "--no-normalize", "--cached")
    rows = printed(cpmi(*command, "--versus", thai, "--json"))  # all of English is scored, and 50 of Thai
    assert {row["sentences"] for row in rows["side_by_side"]} == {50}

    # Icelandic has another order, and a length filter would pick other sentences in it.
    short = load_treebank(english).sentences
    ids = ",".join(each.sent_id for each in short if len(each.scored) <= 8)
    both = printed(
        cpmi("eval", english, "--model", "adjacent", "--max-words", "8", "--versus", icelandic, "--json")
    )
    [alone] = printed(cpmi("eval", icelandic, "--model", "adjacent", "--ids", ids, "--json"))["results"]
    assert both["side_by_side"][-1]["setting"] == "UD_Icelandic-PUD"
    assert [row["uuas"] for row in both["side_by_side"] if row["model"] == "adjacent"][1] == alone["uuas"]


def test_the_translations_that_happen_to_be_scored_are_never_set_against_a_whole_treebank(cpmi, shared):
    english, german = (shared / PUD.format(name) for name in ("English", "German"))
    # Normalising respells some of the German sample, and only the rest is scored.
    run = cpmi("eval", english, "--model", "mbert", "--context", "30", "--cached", "--versus", german)
    assert "No fair sample" in run.refusal()


@pytest.mark.parametrize("model", ["reference", "reference-multi"])
def test_a_parser_is_not_scored_on_what_it_learnt_from(cpmi, shared, tmp_path, model):
    learnt = load_treebank(shared / "treebanks/r2.16/UD_English-EWT", "train").sentences[:1]
    (file := tmp_path / "renamed.conllu").write_text(to_conllu(learnt), "utf-8")
    assert "was trained on them" in cpmi("eval", file, "--model", model).refusal()


def test_a_parser_is_scored_on_the_rest(cpmi, shared, tmp_path):
    learnt = load_treebank(shared / "treebanks/r2.16/UD_English-EWT", "train").sentences[:3]
    (file := tmp_path / "mixed.conllu").write_text(
        to_conllu(learnt + load_treebank("demo").sentences[:2]), "utf-8"
    )
    result = printed(cpmi("eval", file, "--model", "reference", "--json"))
    assert (result["results"][0]["sentences"], sum(result["left_out"].values())) == (2, 3)
