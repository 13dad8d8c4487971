import json
from dataclasses import replace

import pytest

from engine.corpus.fairness import bias_of
from engine.corpus.selection import Selection
from engine.corpus.study import Analyst, Study
from engine.models.resolve import resolve_model
from engine.replication.language_chart import language_exhibit
from engine.scoring.request import Settings
from engine.treebank.load import load_treebank


@pytest.fixture(scope="module")
def english(shared):
    return Study(load_treebank(shared / "treebanks/r2.7/UD_English-PUD"), (resolve_model("mbert"),))


def test_scores_that_favour_long_sentences_are_no_fair_sample_but_hold_one(english):
    analyst = Analyst()
    bias = bias_of(analyst.survey(english))
    assert "319 sentences are no fair sample" in bias.note and "favours long" in bias.note
    fair = analyst.survey(replace(english, selection=bias.fair))
    assert (len(fair.shared), fair.pending, bias_of(fair)) == (bias.fair_count, [], None)
    assert bias.fair == Selection(every=5)


def test_the_command_says_so_too_and_names_the_flag(cpmi, shared):
    command = ("eval", shared / "treebanks/r2.7/UD_English-PUD", "--model", "mbert", "--cached", "--json")
    unfair, fair = cpmi(*command), cpmi(*command, "--every", "5")
    assert "no fair sample" in unfair.err and "--every 5 gives the fair sample of 200" in unfair.err
    assert [json.loads(run.out)["is_fair_sample"] for run in (unfair, fair)] == [False, True]
    assert "fair" not in fair.err and json.loads(fair.out)["results"][0]["margin"] > 0


def test_samples_by_even_steps_or_by_the_seed_are_fair_and_the_first_sentences_are_not(english):
    survey = Analyst().survey(replace(english, models=(resolve_model("bert-base"),)))
    assert len(survey.shared) == 200 and bias_of(survey) is None

    def scored(indices):
        return bias_of(replace(survey, coverage=[replace(survey.coverage[0], scored=list(indices))]))

    drawn = Selection(sample=50).indices(english.treebank)
    assert scored(drawn) is None
    assert scored({*drawn, *range(30)}).fair == Selection(sample=50)
    first = scored(range(300))
    assert (first.fair, first.is_fair_scored) == (Selection(sample=100), False)


def test_the_25_translations_are_called_short_and_not_comparable(english, shared):
    german = load_treebank(shared / "treebanks/r2.7/UD_German-PUD")
    analyst, study = Analyst(), replace(english, treebank=german, settings=Settings(30))
    survey = analyst.survey(study)
    exhibit = language_exhibit(
        {"German": analyst.compare(survey)}, study.models[0], study.decoding, {"German": bias_of(survey)}
    )
    assert "German (25 short)" in exhibit.figure.layout.yaxis.ticktext
    assert "neither their UUAS nor their margin can be compared" in exhibit.aid
    [row] = exhibit.table.dropna()[["treebank", "split", "counted"]].to_numpy().tolist()
    assert row == ["UD_German-PUD", "test", "25 short"]
