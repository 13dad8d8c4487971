"""The road that the page, `cpmi parse` and Python share."""

import json
from dataclasses import replace

import pytest

import cpmi_explorer
from engine.corpus.raw_text import parse_requests
from engine.models.resolve import resolve_model
from engine.scoring.request import Settings
from engine.scoring.service import ScoreService
from engine.scoring.worker import Ticket, Worker
from engine.sentence.edit import to_link, with_head
from engine.sentence.files import FORMATS
from engine.sentence.input import choose, demo
from engine.sentence.result import Setup, examine
from engine.server.admission import Admission
from engine.server.policy import Policy
from engine.treebank.reader import read_text
from engine.treebank.sentence import Origin, Treebank

GERMAN = "Der Hund bellt."


def unscored(choice, model="adjacent", **setup):
    return examine(
        choice, Setup(resolve_model(model), **setup), lambda r: Ticket(*ScoreService().lookup([r]))
    )


def test_the_worker_and_the_command_give_the_same_bytes(cpmi, tiny_model, monkeypatch, tmp_path):
    text, admission = demo().sentences[0].text, Admission(Policy())
    admission.worker = Worker(patience=120)  # no page keeps the job alive
    setup = Setup(resolve_model(tiny_model()), before="We ran.")
    page = examine(choose(text, "en", [demo()]), setup, lambda request: admission.score(request, "Ann", {}))
    assert page.model.job.wait(120)
    monkeypatch.setenv("CPMI_CACHE", str(tmp_path / "other"))
    run = cpmi("parse", text, "--model", tiny_model(), "--before", "We ran.", "--format", "json")
    assert run.out == FORMATS["json"].write(page.sentence, page.scores, setup.decoding)


def test_german_gets_the_multilingual_parser_everywhere(cpmi):
    choice = choose(GERMAN, "de", [demo()])
    for parser in ("auto", "reference"):
        result = unscored(choice, parser=parser)
        assert (result.parse.scores.spec.name, result.warnings) == ("reference-multi", [])
    assert parse_requests(f"{GERMAN} Die Katze schläft.")[1].spec.name == "reference-multi"
    options = ("--language", "de", "--reference", "reference", "--model", "adjacent", "--format", "reference")
    run = cpmi("parse", "Der Hund schläft im Garten.", *options)
    [parsed] = read_text(run.out, "out").sentences
    assert (parsed.heads, parsed.origin) == ((1, 2, -1, 4, 2, 2), Origin.PREDICTED)
    assert "of arcs right in unseen German" in run.err
    scored = cpmi_explorer.score(parsed.text, "adjacent", language="de", reference="reference")
    assert "predicted" in cpmi_explorer.draw(scored).svg


def test_a_model_of_another_language_gets_a_warning():
    [warning] = unscored(choose(GERMAN, "de", []), "lstm").warnings
    assert "English only" in warning and "German" in warning


@pytest.mark.parametrize(
    ("reference", "origin"), [("auto", "model-labelled"), ("reference", "predicted"), ("none", None)]
)
def test_a_named_reference_replaces_the_demos_tree(reference, origin, cpmi):
    options = ("--model", "adjacent", "--format", "json", "--reference", reference)
    tree = json.loads(cpmi("parse", demo().sentences[0].text, *options).out)["reference"]
    assert (tree and tree["origin"]) == origin


def test_a_treebank_gives_its_sentence_language_and_context():
    first, second = demo().sentences[:2]
    treebank = Treebank("twins", (first, second, replace(first, sent_id="twin")), language="de")
    choice = choose(f" {first.text} ", "en", [treebank, demo()], "twin")
    assert (choice.treebank, choice.index, choice.language) == (treebank, 2, "de")
    assert choose(first.text, "en", [treebank]).index == 0
    settings = Settings(context=len(first) + 1)
    assert unscored(choice, settings=settings).scores.request.left.words[0] == second.words[0]
    assert unscored(choice, settings=settings, before="Yes").scores.request.left.words == ("Yes",)
    edited = choose(first.text, "en", [treebank], "twin", to_link(with_head(first, 0, 3)))
    assert (edited.index, edited.sentence.heads[0], edited.sentence.origin) == (2, 3, Origin.EDITED)


def test_a_baseline_copies_the_tree_under_the_scheme_and_waits_for_the_parser():
    result = unscored(choose(demo().sentences[0].text, "en", [demo()]), "lengthmatched", rules=("case",))
    assert result.drawable[0].sentence.heads == result.sentence.heads != result.annotated.heads
    typed = unscored(choose("Otters juggle pebbles.", "en", []), "lengthmatched")
    assert typed.parse and typed.drawable == []
