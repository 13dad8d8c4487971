"""The road that the page, `cpmi parse` and Python share."""

import json
import lzma
from dataclasses import replace
from itertools import takewhile

import pytest

import cpmi_explorer
from engine.corpus.raw_text import parse_requests
from engine.errors import CpmiError
from engine.jobs.job import Lane
from engine.jobs.worker import Worker
from engine.models.resolve import resolve_model
from engine.report.diagram import Kind
from engine.scoring.scores import Scores
from engine.scoring.service import ScoreService
from engine.tasks.sentence.compare import models_to_compare
from engine.tasks.sentence.edit import to_link, with_head, with_words
from engine.tasks.sentence.files import FORMATS
from engine.tasks.sentence.input import choose, demo
from engine.tasks.sentence.options import Options
from engine.tasks.sentence.result import examine
from engine.tasks.sentence.task import export_of, report
from engine.tasks.sentence.ticket import Ticket
from engine.tasks.sentence.trees import diagram_of
from engine.treebank.reader import read_text
from engine.treebank.sentence import Origin, Treebank
from engine.treebank.writer import to_conllu
from tests.support import sentence
from ui.server.admission import Admission
from ui.server.policy import Policy

GERMAN = "Der Hund bellt."
SLEEPS = sentence("Der alte Hund schläft gern .", "3 3 4 0 4 4")


def unscored(choice, model="adjacent", **more):
    options = Options(text=choice.sentence.text, model=model, reference="reference", **more)
    return examine(choice, options, lambda request: Ticket(*ScoreService().lookup([request])))


def test_the_worker_and_the_command_give_the_same_bytes(cpmi, tiny_model, monkeypatch, tmp_path):
    text, admission = demo().sentences[0].text, Admission(Policy())
    admission.workers[Lane.MODELS] = Worker(patience=120)  # no page keeps the job alive
    options = Options(text="", model=resolve_model(tiny_model()), before="We ran.", reference="reference")
    page = examine(choose(text, "en", [demo()]), options, lambda request: admission.score(request, "Ann", {}))
    assert page.model.job.wait(120)
    monkeypatch.setenv("CPMI_CACHE", str(tmp_path / "other"))
    run = cpmi("parse", text, "--model", tiny_model(), "--before", "We ran.", "--format", "json")
    assert run.out == FORMATS["json"].of(export_of([report(page)]))


@pytest.mark.full
def test_german_gets_the_multilingual_parser_everywhere(cpmi):
    choice = choose(GERMAN, "de", [demo()])
    result = unscored(choice)
    assert (result.parse.scores.spec.name, result.warnings) == ("reference-multi", [])
    assert parse_requests(f"{GERMAN} Die Katze schläft.")[1].spec.name == "reference-multi"
    options = ("--language", "de", "--reference", "reference", "--model", "adjacent", "--format", "reference")
    run = cpmi("parse", "Der Hund schläft im Garten.", *options)
    [parsed] = read_text(run.out, "out").sentences
    assert (parsed.heads, parsed.origin) == ((1, 2, -1, 4, 2, 2), Origin.PREDICTED)
    assert "of arcs right in unseen German" in run.err
    scored = cpmi_explorer.score(parsed.text, "adjacent", language="de", reference="reference")
    assert "predicted" in cpmi_explorer.draw(scored).svg


def test_the_default_model_follows_the_language(cpmi, monkeypatch):
    monkeypatch.setattr(ScoreService, "score", lambda _, request, progress: Scores(request))
    for text, model in ((SLEEPS.text, "mbert"), ("The old dog likes to sleep.", "distilbert")):
        run = cpmi("parse", text, "--format", "json")
        assert (json.loads(run.out)["model"], run.err) == (model, "")
        assert repr(cpmi_explorer.score(text)).endswith(f"under {model}>")
        assert repr(cpmi_explorer.score(text.split())).endswith(f"under {model}>")


@pytest.mark.parametrize(
    "choice",
    [
        lambda: choose(SLEEPS.text, "", []),
        lambda: choose(SLEEPS.text, "de", []),
        lambda: choose(SLEEPS.text, "", [], tree=to_link(SLEEPS)),
        lambda: choose(SLEEPS.text, "", [Treebank("upload", (SLEEPS,))]),
    ],
    ids=["typed", "named", "pasted", "uploaded"],
)
def test_every_road_finds_the_language_and_checks_a_named_model(choice):
    assert choice().language == "de"
    [warning] = unscored(choice(), "lstm").warnings
    assert "English only" in warning and "German" in warning
    assert all(unscored(choice(), model).warnings == [] for model in models_to_compare("de"))


def test_a_parser_is_not_scored_on_a_sentence_that_it_was_trained_on(shared):
    [file] = (shared / "treebanks" / "r2.16" / "UD_English-EWT").glob("*train*")
    with lzma.open(file, "rt", encoding="utf-8") as lines:
        [seen] = read_text("".join(takewhile(str.strip, lines)), "EWT").sentences
    mixed = Treebank("mixed", (demo().sentences[0], seen))
    for choice in (choose(seen.text, "", [mixed]), choose(seen.text, "", [], tree=to_link(seen))):
        with pytest.raises(CpmiError, match="was trained on this sentence"):
            unscored(choice, "reference")
    assert unscored(choose(mixed.sentences[0].text, "", [mixed]), "reference").warnings == []


def test_a_files_words_are_normalised_for_the_model_and_written_back_as_they_were(cpmi, tmp_path):
    (file := tmp_path / "own.conllu").write_text(to_conllu([sentence("Dogs don’t bark", "3 3 0")]), "utf-8")
    command = ("parse", "Dogs don't bark", "--model", "adjacent", "--reference", file, "--format")
    assert json.loads(cpmi(*command, "json").out)["words"][1] == "don't"
    assert json.loads(cpmi(*command, "json", "--no-normalize").out)["words"][1] == "don’t"
    assert cpmi(*command, "reference").out == file.read_text("utf-8")
    assert cpmi_explorer.score("Dogs don’t bark", "adjacent", reference=file).words[1] == "don't"


@pytest.mark.parametrize(
    ("tree", "headless"),
    [
        (sentence("Snow fell fast", "0 0 2"), 0),
        (with_words(sentence("The doghouse fell", "2 3 0"), ["The", "dog", "house", "fell"]), 1),
    ],
)
def test_an_unfinished_tree_gets_no_score_and_its_loose_word_is_marked(tree, headless):
    result = unscored(choose(tree.text, "en", [], tree=to_link(tree)))
    diagram = diagram_of(result.sentence, result.drawable)
    assert not result.sentence.has_tree and diagram.above.headless == (headless,)
    assert {arc.kind for arc in diagram.below[0].arcs} == {Kind.PLAIN}


@pytest.mark.parametrize(
    ("reference", "origin"), [("", "model-labelled"), ("reference", "predicted"), ("none", None)]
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
    size = len(first) + 1
    assert unscored(choice, context=size).scores.request.left.words[0] == second.words[0]
    assert unscored(choice, context=size, before="Yes").scores.request.left.words == ("Yes",)
    edited = choose(first.text, "en", [treebank], "twin", to_link(with_head(first, 0, 3)))
    assert (edited.index, edited.sentence.heads[0], edited.sentence.origin) == (2, 3, Origin.EDITED)


def test_a_baseline_copies_the_tree_under_the_scheme_and_waits_for_the_parser():
    result = unscored(choose(demo().sentences[0].text, "en", [demo()]), "lengthmatched", scheme="case")
    assert result.drawable[0].sentence.heads == result.sentence.heads != result.annotated.heads
    typed = unscored(choose("Otters juggle pebbles.", "en", []), "lengthmatched")
    assert typed.parse and typed.drawable == []
