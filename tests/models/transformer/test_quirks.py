"""What single architectures need."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import transformers as hf

from engine.models.pool import ModelPool
from engine.models.resolve import resolve_model
from engine.scoring import request
from tests.models.transformer.test_transformers import POOL, passage, table
from tests.support import sentence
from tests.tiny_models import save_tiny_model


def tokens(folder, text):
    pretrained = POOL.scorer(resolve_model(folder)).pretrained
    return " ".join(pretrained.splitter.tokenizer.convert_ids_to_tokens(pretrained.frame(text).ids))


def test_xlm_and_bart_are_framed_as_in_the_authors_program(tiny_model):
    text = passage("cat sat", left="a", right="tea")
    assert tokens(tiny_model("xlm"), text) == "</s> a</w> </s> cat</w> sat</w> tea</w> </s>"
    assert tokens(tiny_model("bart"), text) == "<s> a Ġcat Ġsat Ġtea </s>"
    assert tokens(tiny_model("roberta"), text) == "<s> a </s> c a t Ġsat Ġtea </s>"


@pytest.mark.parametrize("kind", ["xlm", "bart", "xlnet", "roberta", "gpt2"])
@pytest.mark.parametrize(("left", "right"), [("", ""), ("a", ""), ("", "tea")])
def test_the_framing_changes_only_the_keys_of_the_inputs_that_it_changes(kind, left, right, tiny_model):
    spec, text = resolve_model(tiny_model(kind)), passage("cat sat", left, right)
    ours, unframed = (
        request.Request(each, sentence("cat sat"), left=text.left, right=text.right).key
        for each in (spec, replace(spec, architecture=""))
    )
    assert (ours != unframed) == (kind == "xlm" or (kind == "bart" and bool(left)))


def test_a_mask_token_outside_the_embeddings_is_refused(tiny_model, tmp_path, cpmi):
    folder = shutil.copytree(tiny_model("bart"), tmp_path / "summariser")
    tokenizer = hf.AutoTokenizer.from_pretrained(folder)
    tokenizer.add_special_tokens({"mask_token": "<late mask>"})
    tokenizer.save_pretrained(folder)
    assert "no mask token among its embeddings" in cpmi("parse", "a cat sat", "--model", folder).refusal()


@pytest.mark.parametrize("precision", ["bfloat16", "float16"])
def test_xlnet_runs_in_half_precision(precision, tiny_model):
    scorer, text = (
        ModelPool("cpu").scorer(resolve_model(tiny_model("xlnet")), precision),
        passage("a cat sat"),
    )
    *_, last = scorer.fill(text, np.ones((3, 3), bool))
    assert 0 < np.abs(last.values - table(tiny_model("xlnet"), text)).max() < 0.3


@pytest.mark.parametrize("kind", ["xlnet", "albert", "bert"])
def test_short_input_gets_a_warning_that_context_ends(kind, tmp_path, cpmi):
    model = ("--model", save_tiny_model(kind, tmp_path / "model"))
    for command, context in (
        (("parse", "a cat sat"), ("--before", "a cat " * 14)),
        (("eval", "demo", "--ids", "demo-002"), ("--context", "30")),
        (("find", "demo", "pattern { A -> B }", "--limit", "1"), ("--context", "30")),
    ):
        assert ("Give it context" in cpmi(*command, *model).err) == (kind != "bert")
        if kind == "xlnet":
            run = cpmi(*command, *model, *context)
            assert run.code == 0 and "Give it context" not in run.err
    stimuli = tmp_path / "stimuli.csv"
    stimuli.write_text("sentence\na [cat] sat\n")
    assert ("Give it context" in cpmi("stimuli", stimuli, *model).err) == (kind != "bert")
