"""Scores by layer, which all come from the same passes."""

import json

import numpy as np
import pytest
import torch

import cpmi_explorer
from engine.errors import CpmiError
from engine.models.resolve import resolve_model, with_layers
from engine.scoring.cache import ScoreCache
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from tests.models.transformer.test_transformers import POOL, framed, passage, plain_inputs, plain_model, table
from tests.support import sentence


@pytest.mark.parametrize("kind", ["bert", "modernbert", "xlm", "bart", "xlnet"])
def test_dist_in_a_layer_equals_its_definition_and_in_the_last_is_plain_dist(kind, tiny_model):
    folder, text = tiny_model(kind), passage("Zq cat sat")
    model, (ids, words, mask_id) = plain_model(folder), framed(folder, text)

    @torch.no_grad()
    def first_layer(hide):
        output = model.base_model(**plain_inputs(kind, model, ids, hide, mask_id), output_hidden_states=True)
        return (output.decoder_hidden_states if kind == "bart" else output.hidden_states)[1][0, words[0]]

    moved = (first_layer(words[0] + words[2]) - first_layer(words[0])).mean(0).norm().item()
    assert table(f"{folder}:dist-1", text)[0, 2] == pytest.approx(moved, abs=1e-4)
    last = with_layers([f"{folder}:dist-all"])[-1]
    np.testing.assert_allclose(table(last, text), table(f"{folder}:dist", text), atol=1e-4)


@pytest.mark.parametrize("score", ["dist", "attention"])
def test_all_layers_take_the_passes_and_the_time_of_one(score, tiny_model, tmp_path):
    sentences = [sentence("a cat sat"), sentence("a Zq , ran")]
    names = with_layers([f"{tiny_model()}:{score}-all"])
    requests = [Request(resolve_model(name), each) for name in names for each in sentences]
    embeddings = POOL.scorer(requests[0].spec).pretrained.model.get_input_embeddings()

    def tokens_read(folder, chosen):
        tokens = []
        with embeddings.register_forward_hook(lambda _, ids, __: tokens.append(ids[0].numel())):
            ScoreService(ScoreCache(tmp_path / folder), POOL).score_corpus(chosen)
        return sum(tokens)

    assert len(names) == 3 and tokens_read("all", requests) == tokens_read("one", requests[:2]) > 0
    service = ScoreService(ScoreCache(tmp_path / "one"))
    assert service.stopwatch.seconds(requests) == service.stopwatch.seconds(requests[:2])
    for scores in service.lookup(requests):
        request = scores.request
        alone = table(request.spec.name, request.passage)
        np.testing.assert_allclose(scores.table.values[request.wanted], alone[request.wanted], atol=1e-4)


def test_all_layers_are_a_list_of_models():
    assert with_layers(["gpt2", "distilbert:dist-all"])[::6] == ["gpt2", "distilbert:dist-6"]
    with pytest.raises(CpmiError, match="list of models; here name one, attention-1 to attention-12"):
        resolve_model("gpt2:attention-all")
    for name, cause in (
        ("gpt2:dist-all", "no Dist score"),
        ("gpt2:prob-all", "Unknown score in 'gpt2:prob-all'"),
    ):
        with pytest.raises(CpmiError, match=cause):
            with_layers([name])


def test_the_commands_and_python_take_all_layers(tiny_model, cpmi):
    name = f"{tiny_model()}:attention-all"
    layers = [name.replace("-all", f"-{layer}") for layer in (1, 2, 3)]
    printed = json.loads(cpmi("eval", "demo", "--limit", "2", "--model", name, "--json").out)
    assert [row["model"] for row in printed["results"]] == layers
    table = cpmi_explorer.evaluate("demo", name, limit=2, cached=True).table()
    assert table["model"].tolist()[:3] == layers
    assert "list of models" in cpmi("parse", "a cat", "--model", name).refusal()
