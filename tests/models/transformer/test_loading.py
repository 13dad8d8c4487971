"""Start tokens, checkpoints that do not match their config, and memory."""

import json
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers as hf
from safetensors.torch import load_file, save_file

from engine import machine
from engine.errors import CpmiError
from engine.models import loading
from engine.models.pool import ModelPool
from engine.models.resolve import resolve_model
from engine.models.transformer.linear import OneDnnLinear
from engine.scoring.request import Request
from tests import tiny_models
from tests.models.transformer.test_transformers import passage, plain_model, table
from tests.support import sentence
from tests.tiny_models import save_tiny_model


def load(folder, pool=None):
    return (pool or ModelPool("cpu")).scorer(resolve_model(str(folder))).pretrained


def with_special(folder, tokenizer=hf.GPT2Tokenizer, **tokens):
    made = tiny_models.byte_level(folder, tokenizer)
    made.add_special_tokens({"extra_special_tokens": ["<|im_end|>"]})
    for name, token in tokens.items():
        setattr(made, name, token)
    return made


def qwen(eos):
    return lambda folder: with_special(folder, hf.Qwen2Tokenizer, eos_token=eos)


def biogpt(folder):
    tiny_models.moses(folder)
    return hf.BioGptTokenizer(str(folder / "vocab.json"), str(folder / "merges.txt"))


def xglm(folder):
    return tiny_models.unigram(hf.XGLMTokenizer, ["<s>", "<pad>", "</s>", "<unk>"])


HEADS = {"num_key_value_heads": 4}


@pytest.mark.parametrize(
    ("kind", "tokenizer", "settings", "start", "has_new_key"),
    [
        ("xglm", xglm, {"ffn_dim": 48}, "</s>", True),
        ("biogpt", biogpt, {}, "</s>", True),
        ("qwen2", qwen("<|im_end|>"), HEADS | {"bos_token_id": 5, "eos_token_id": 6}, "<|endoftext|>", True),
        (
            "qwen2",
            qwen("<|endoftext|>"),
            HEADS | {"bos_token_id": 5, "eos_token_id": 5},
            "<|endoftext|>",
            False,
        ),
        ("gpt2", tiny_models.wordpiece, {}, "[CLS]", False),  # as Chinese GPT-2 has it
    ],
)
def test_a_text_opens_as_in_training(kind, tokenizer, settings, start, has_new_key, tmp_path):
    folder = str(save_tiny_model(kind, tmp_path, tokenizer=tokenizer(tmp_path), **settings))
    pretrained, text, spec = load(folder), passage("a cat sat"), resolve_model(folder)
    framed = pretrained.frame(text)
    assert pretrained.splitter.tokenizer.convert_ids_to_tokens(framed.ids[: framed.bounds[0]]) == [start]
    ids = torch.tensor(framed.ids)
    expected = plain_model(folder)(ids[None]).logits[0, :-1].log_softmax(-1).gather(1, ids[1:, None]).sum()
    assert table(folder, text).trace() == pytest.approx(expected.item(), abs=1e-3)
    ours, usual = (Request(s, sentence("a cat")).key for s in (spec, replace(spec, architecture="llama")))
    assert (ours != usual) == has_new_key


def test_a_model_with_nothing_to_start_from_is_refused(tmp_path, cpmi):
    bare = hf.PreTrainedTokenizerFast(tokenizer_object=tiny_models.byte_level(tmp_path).backend_tokenizer)
    bare.backend_tokenizer.post_processor = None
    folder = save_tiny_model("llama", tmp_path, tokenizer=bare)
    assert "no start token" in cpmi("parse", "a cat sat", "--model", folder, "--reference", "none").refusal()


def with_weights(original, folder, *names):
    file = shutil.copytree(original, folder) / "model.safetensors"
    save_file(load_file(file) | {name: torch.ones(32) for name in names}, file, {"format": "pt"})
    return folder


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("bert", "bert.encoder.layer.3.output.dense.bias"),
        ("bert", "bert.encoder.layer.0.attention.self.query.lora_A.weight"),
        ("gpt2", "h.0.mlp.c_fc.weight_scale"),
        ("gpt2", "lm_head.bias"),
    ],
)
def test_weights_that_would_be_left_out_are_refused(kind, name, tiny_model, tmp_path):
    with pytest.raises(CpmiError, match=f"no place for, such as .*{name}"):
        load(with_weights(tiny_model(kind), tmp_path / "model", name))


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("bert", ("bert.pooler.dense.bias", "cls.seq_relationship.bias", "classifier.bias")),
        ("gpt2", ("transformer.h.0.attn.masked_bias", "v_head.summary.bias")),
    ],
)
def test_other_heads_and_stored_constants_change_nothing(kind, names, tiny_model, tmp_path):
    folder = str(with_weights(tiny_model(kind), tmp_path / "model", *names))
    np.testing.assert_array_equal(table(folder, passage()), table(tiny_model(kind), passage()))


def test_shards_and_torchs_own_format_give_the_same_scores(tiny_model, tmp_path):
    model, expected = plain_model(tiny_model()), table(tiny_model(), passage())
    without = shutil.ignore_patterns("model.safetensors")
    shards, old = (shutil.copytree(tiny_model(), tmp_path / name, ignore=without) for name in "ab")
    model.save_pretrained(shards, max_shard_size="50KB")
    torch.save(model.state_dict(), old / "pytorch_model.bin")
    for folder in (shards, old):
        np.testing.assert_array_equal(table(str(folder), passage()), expected)


def test_gpt_neo_asks_the_hub_for_no_kernel(tmp_path, monkeypatch):
    asked, module = [], "transformers.models.gpt_neo.modeling_gpt_neo"
    monkeypatch.setattr("kernels.get_kernel", lambda *names, **_: asked.append(names))
    config = hf.GPTNeoConfig(num_layers=1, attention_types=[[["global"], 1]], max_position_embeddings=8)
    config.save_pretrained(tmp_path)
    monkeypatch.delitem(sys.modules, module, raising=False)
    with pytest.raises(CpmiError, match="no weights file"):
        load(tmp_path)
    assert module in sys.modules and not asked


@pytest.mark.parametrize("kind", ["gpt_neox", "gpt2", "bert"])
def test_a_layers_weight_is_held_once_and_the_count_is_right(kind, tiny_model):
    scorer = ModelPool("cpu").scorer(resolve_model(tiny_model(kind)))
    list(scorer.fill(passage(), np.ones((6, 6), bool)))
    model = scorer.pretrained.model
    layers = [each for each in model.modules() if isinstance(each, OneDnnLinear)]
    held = [*model.parameters(), *(layer.packed for layer in layers if layer.packed.is_mkldnn)]
    assert sum(4 * weight.numel() for weight in held) == scorer.pretrained.memory_bytes
    plain = [each for layer in layers for each in vars(layer).values() if torch.is_tensor(each)]
    copies = {each.data_ptr() for each in plain if not each.is_mkldnn}
    copies -= {model.get_input_embeddings().weight.data_ptr()}
    assert len(copies) <= (2 if kind == "bert" else 0)  # its last keys and values


def test_a_model_that_cannot_fit_is_refused_from_its_config(tmp_path, cpmi):
    sizes = {"hidden_size": 2**17, "intermediate_size": 2**19, "num_hidden_layers": 2}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "llama", **sizes}))
    run = cpmi("parse", "a cat sat", "--model", tmp_path, "--reference", "none")
    assert "needs 2,232.6 GB of memory" in run.refusal()


def test_other_models_are_unloaded_before_one_is_refused(tiny_model, monkeypatch):
    pool, first = ModelPool("cpu"), resolve_model(tiny_model())
    pool.scorer(first)
    monkeypatch.setattr(loading, "free_memory", lambda: 0 if pool.is_loaded(first) else 10**9)
    size = load(tiny_model("gpt2"), pool).memory_bytes
    assert not pool.is_loaded(first)
    monkeypatch.setattr(loading, "free_memory", lambda: size - 1)
    with pytest.raises(CpmiError, match="bfloat16 takes half"):
        load(tiny_model("gpt2"))


def test_a_containers_limit_counts(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "CONTAINER_LIMIT", limit := tmp_path / "memory.max")
    limit.write_text("max\n")
    assert machine.free_memory() > 0
    limit.write_text("1000\n")
    assert machine.free_memory() == 0
