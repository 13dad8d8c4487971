"""What single architectures need."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import transformers as hf

from engine.models.passage import ENOUGH_WORDS
from engine.models.pool import ModelPool
from engine.models.resolve import resolve_model
from engine.scoring import request
from engine.scoring.service import ScoreService
from engine.treebank.load import load_treebank
from tests.models.transformer.test_transformers import POOL, passage, table
from tests.support import sentence


def tokens(folder, text):
    pretrained = POOL.scorer(resolve_model(folder)).pretrained
    return " ".join(pretrained.splitter.tokenizer.convert_ids_to_tokens(pretrained.frame(text).ids))


def test_xlm_and_bart_are_framed_as_in_the_authors_program(tiny_model):
    text = passage("cat sat", left="a", right="tea")
    assert tokens(tiny_model("xlm"), text) == "</s> a</w> </s> cat</w> sat</w> tea</w> </s>"
    assert tokens(tiny_model("bart"), text) == "<s> a Ġcat Ġsat Ġtea </s>"
    assert tokens(tiny_model("roberta"), text) == "<s> a </s> c a t Ġsat Ġtea </s>"


@pytest.mark.parametrize("kind", ["xlm", "bart", "roberta", "gpt2"])
@pytest.mark.parametrize(("left", "right"), [("", ""), ("a", ""), ("", "tea")])
def test_the_framing_changes_only_the_keys_of_the_inputs_that_it_changes(kind, left, right, tiny_model):
    spec, text = resolve_model(tiny_model(kind)), passage("cat sat", left, right)
    usual = "llama" if spec.left_to_right else "bert"
    ours, unframed = (
        request.Request(each, sentence("cat sat"), left=text.left, right=text.right).key
        for each in (spec, replace(spec, architecture=usual))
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


@pytest.mark.parametrize(("kind", "side"), [("xlnet", "left"), ("albert", "right")])
def test_xlnet_and_albert_get_enough_to_read_unasked(kind, side, tiny_model):
    spec, demo = resolve_model(tiny_model(kind)), load_treebank("demo")
    short, long, own = sentence("a cat sat"), sentence("a cat " * 20), passage("we saw").sentence

    def read(text, **context):
        return getattr(request.Request(spec, text, **context).passage, side)

    padding = read(short)
    assert len(padding) >= ENOUGH_WORDS and read(long) == padding
    assert {getattr(r.passage, side) for r in request.treebank_requests(spec, demo, range(9))} == {padding}
    both = read(short, **{side: own})
    assert both.words == (padding.words + own.words if side == "left" else own.words + padding.words)
    assert len(both.space_before) == len(both) and read(long, **{side: own}) == own
    for each in request.treebank_requests(spec, demo, range(len(demo)), request.Settings(ENOUGH_WORDS)):
        assert (each.passage.left, each.passage.right) == (each.left, each.right)


def test_padding_is_read_and_needs_no_warning(tiny_model, cpmi):
    run = cpmi("parse", "a cat sat", "--model", tiny_model("xlnet"), "--reference", "none")
    assert run.code == 0 and "context" not in run.err
    asked = request.Request(resolve_model(tiny_model("xlnet")), sentence("a cat sat"))
    scored = ScoreService().score(asked).table.values
    np.testing.assert_allclose(scored, table(tiny_model("xlnet"), asked.passage), atol=1e-5)
    assert np.abs(scored - table(tiny_model("xlnet"), passage("a cat sat"))).max() > 0.01
