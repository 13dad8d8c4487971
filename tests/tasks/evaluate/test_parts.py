from dataclasses import replace

import pytest

from engine.corpus import study
from engine.corpus.selection import Selection
from engine.corpus.study import Analyst, Study
from engine.models.resolve import resolve_model
from engine.tasks.evaluate.analyses.registry import ANALYSES, analysis_named
from engine.tasks.evaluate.options import Options
from engine.tasks.evaluate.task import run
from engine.treebank.load import load_treebank
from engine.treebank.sentence import Treebank
from tests.support import sentence
from tests.tasks.evaluate.worked import SENTENCES, TREEBANK, compare, write_models


def parts(comparison):
    analyses = map(analysis_named, ANALYSES)
    return {each.name: each.part(comparison) for each in analyses if each.chart}


def test_only_a_chart_with_whiskers_speaks_of_them():
    comparison = compare(["distilbert", "distilgpt2"], load_treebank("demo"), selection=Selection(limit=12))
    notes = {name: part.interval_note for name, part in parts(comparison).items()}
    assert "Whiskers" in notes["accuracy"] and "Whiskers" in notes["recall_by_length"]
    assert notes["jaccard"] == "Brackets in the table are 95% intervals."


def test_a_model_keeps_its_colour_whoever_stands_beside_it():
    def colour(models):
        figure = (
            analysis_named("recall_by_length")
            .part(compare(models, load_treebank("demo"), selection=Selection(limit=3)))
            .figure()
        )
        return {trace.name: trace.marker.color for trace in figure.data}["BERT base"]

    assert colour(["bert-base"]) == colour(["distilbert", "bert-base"])


@pytest.mark.parametrize("models", [["adjacent"], ["random", "lengthmatched"]])
def test_one_bare_arc_gives_each_analysis_a_chart_or_a_reason(models):
    made = parts(compare(models, Treebank("tiny", (sentence("a b", "2 0"),))))
    assert all(each.chart or (each.explanation and each.table.empty) for each in made.values())
    assert "no relation labels" in made["recall_by_label"].explanation and made["accuracy"].chart


def test_words_stay_text_in_the_report(tmp_path):
    markup = "</script><i>x"
    marked = [replace(each, labels=(markup,) * len(each), upos=(markup,) * len(each)) for each in SENTENCES]
    options = Options(treebank=Treebank(markup, tuple(marked)), models=write_models(tmp_path))
    html = run(options, Analyst()).html(markup).partition("<body>")[2]
    assert "<i>" not in html and r"\u003ci\u003e" not in html and "&lt;i&gt;x" in html


def test_models_take_ever_longer_turns():
    unscored = Treebank("new", tuple(sentence(f"word {number}", "0 1") for number in range(20)))
    survey = Analyst().survey(Study(unscored, (resolve_model("mbert"), resolve_model("distilbert"))))
    turns = "".join(request.spec.name[0] for request in survey.pending)
    assert turns == "mmmmmddddd" * 2 + "m" * 10 + "d" * 10


def test_the_analyst_remembers_within_a_bound(monkeypatch):
    monkeypatch.setattr(study, "SENTENCES_KEPT", 5)
    analyst = Analyst()

    def ledger(name):
        return analyst.survey(Study(TREEBANK, (resolve_model(name),))).coverage[0].ledger

    first = ledger("adjacent")
    assert ledger("adjacent") is first
    ledger("random"), ledger("lengthmatched")
    assert ledger("adjacent") is not first
