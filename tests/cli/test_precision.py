"""`--precision int8` from end to end: every result says the precision that it really has."""

import json

import pytest

import cpmi_explorer
from engine.models.transformer.int8.processor import has_fast_int8

pytestmark = pytest.mark.skipif(not has_fast_int8(), reason="needs an x86 processor with AVX2")
TEXT = "we saw the big red cat on a mat"


def test_a_sentence_in_int8_has_the_float32_tree_until_float32_takes_its_place(cpmi, tiny_model):
    def score(precision):
        return cpmi_explorer.score(TEXT, tiny_model(), words=True, precision=precision)

    rounded, exact, again = score("int8"), score("float32"), score("int8")
    assert [each.precision for each in (rounded, exact, again)] == ["int8", "float32", "float32"]
    assert rounded.edges == exact.edges and (rounded.cpmi != exact.cpmi).any()
    assert "in int8" in cpmi_explorer.draw(rounded).svg and "int8" not in cpmi_explorer.draw(again).svg


@pytest.mark.parametrize("form", ["text", "json", "csv", "conllu", "svg", "tikz"])
def test_every_export_says_that_it_is_int8(form, cpmi, tiny_model):
    command = ("parse", TEXT, "--words", "--model", tiny_model(), "--reference", "none", "--format", form)
    assert "int8" in cpmi(*command, "--precision", "int8").out and "int8" not in cpmi(*command).out


def test_a_corpus_names_the_precision_of_each_model(cpmi, tiny_model):
    bert, gpt2 = tiny_model(), tiny_model("gpt2")
    command = ("eval", "demo", "--limit", "2", "--model", bert, "--model", gpt2, "--precision", "int8")
    run = cpmi(*command, "--json")
    assert json.loads(run.out)["precision"] == {bert: "int8", gpt2: "float32"}
    assert run.err.count("runs in float32") == 1
    assert cpmi(*command).out.splitlines()[0].count("in int8") == 1


def test_training_refuses_int8(cpmi, tiny_model, tmp_path):
    run = cpmi(
        "train", "probe", "demo", "--model", tiny_model(), "--precision", "int8", "-o", tmp_path / "probe"
    )
    assert "int8" in run.refusal()
