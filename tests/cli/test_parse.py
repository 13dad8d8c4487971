import json
import socket

import numpy as np
import pytest

from engine.models.catalogue import CATALOGUE
from engine.treebank.reader import read_text
from tests.tiny_models import KINDS

DEMO = "The little girl found a shell on the beach."


def parsed(cpmi, *arguments):
    run = cpmi("parse", *arguments, "--format", "json")
    assert run.code == 0, run
    return json.loads(run.out)


def test_json_has_null_where_skipped(cpmi, tiny_model):
    result = parsed(cpmi, "She didn't sit, he said.", "--model", tiny_model())
    assert result["words"] == ["She", "did", "n't", "sit", ",", "he", "said", "."]
    assert result["cpmi"][4] == [None] * 4 + [0] + [None] * 3
    assert len(result["edges"]) == 5 and result["pseudo_log_likelihood"] < 0
    full = parsed(cpmi, " ".join(result["words"]), "--words", "--punctuation", "--model", tiny_model())
    assert np.isfinite(full["cpmi"]).all() and full["edges"] == result["edges"]


@pytest.mark.parametrize(("text", "edges"), [("Hello", 0), ("?!", 0), ("I 🫖 tea", 2), ("a [MASK] sat", 2)])
def test_odd_text_gives_a_sensible_result(text, edges, cpmi, tiny_model):
    assert len(parsed(cpmi, text, "--model", tiny_model())["edges"]) == edges
    for form in ("text", "conllu", "svg", "tikz", "csv"):
        run = cpmi("parse", text, "--model", tiny_model(), "--format", form, "--reference", "none")
        assert run.code == 0 and run.out and ("does not know" in run.err) == ("🫖" in text)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([" "], "empty"),
        (["word " * 201], "limit for scoring is 200"),
        ([DEMO, "--model", "./absent"], "Unknown model"),
        ([DEMO, "--decoder", "cky"], "eisner"),
        ([DEMO, "--colour"], "--colour"),
        ([DEMO, "--model", "word2vec", "--abs"], "up to a constant"),
        ([DEMO, "--reference", "gpt2"], "not a parser"),
        (["Otters juggle", "--device", "abacus"], "Unknown device"),
        (["Otters juggle", "--language", "zz"], "zz"),
        (["Otters juggle", "--model", "lengthmatched", "--reference", "none"], "no tree"),
    ],
)
def test_bad_input_is_one_line(arguments, cause, cpmi):
    assert cause in cpmi("parse", *arguments).refusal()


def test_the_window_is_refused(cpmi, tiny_model):
    assert "reads 96 at most" in cpmi("parse", "word " * 50, "--model", tiny_model()).refusal()


def test_context_changes_the_scores_and_an_idle_option_is_named(cpmi, tiny_model):
    results = [
        parsed(cpmi, "a cat sat", "--model", tiny_model(), *more)["cpmi"]
        for more in ([], ["--before", "we ran"])
    ]
    assert results[0] != results[1]
    assert (
        "one triangle"
        in cpmi("parse", "a cat sat", "--model", tiny_model("gpt2"), "--symmetrize", "upper").err
    )


@pytest.mark.parametrize("kind", KINDS)
def test_every_transformer_family_works_in_parse_and_eval_through_the_cache(
    kind, cpmi, tiny_model, monkeypatch
):
    commands = [("parse", "a cat sat"), ("eval", "demo", "--limit", "1", "--json")]
    first = [cpmi(*command, "--model", tiny_model(kind)) for command in commands]
    monkeypatch.setattr(
        "engine.models.pool.ModelPool.scorer", lambda *_: pytest.fail("the cache was not used")
    )
    assert [run.code for run in first] == [0, 0]
    assert [cpmi(*command, "--model", tiny_model(kind)).out for command in commands] == [
        run.out for run in first
    ]


@pytest.mark.parametrize(
    "model",
    [
        pytest.param(name, marks=[pytest.mark.full] * bool(row.language_count))
        for name, row in CATALOGUE.items()
        if not row.source
    ]
    + [f"distilbert:{score}" for score in ("pos", "pos-ib", "dist", "prob", "attention-5")],
)
def test_every_shipped_model_and_score_parses_typed_text(model, cpmi):
    assert len(parsed(cpmi, "Our cat likes milk.", "--model", model)["edges"]) == 3


def test_typed_text_gets_a_predicted_tree_and_the_demo_its_own(cpmi):
    [typed] = read_text(cpmi("parse", "Our cat likes milk.", "--format", "reference").out, "out").sentences
    assert (typed.origin, typed.heads, typed.labels[1]) == ("predicted", (1, 2, -1, 2, 2), "nsubj")
    text = cpmi("parse", DEMO).out
    assert "model-labelled" in text and "gold" not in text.lower()


def test_a_probe_refuses_another_encoder(cpmi):
    probe = CATALOGUE["reference"].weights.with_name("distilbert-pos.safetensors")
    assert "cannot read BERT base" in cpmi("parse", DEMO, "--model", f"bert-base:pos={probe}").refusal()


def test_models_lists_the_catalogue(cpmi):
    assert [line.split()[0] for line in cpmi("models").out.splitlines()[1 : len(CATALOGUE) + 1]] == list(
        CATALOGUE
    )


def test_a_busy_port_is_one_line(cpmi):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "Cannot listen" in cpmi("--port", str(busy.getsockname()[1])).refusal()
