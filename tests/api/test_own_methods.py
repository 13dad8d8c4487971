import gc
import weakref

import numpy as np
import pytest
import torch
import transformers as hf

import cpmi_explorer as cpmi
from engine.tasks.running import shared_analyst

TEXT = "the old dog saw a red fox"
LOADERS = {"bert": hf.AutoModelForMaskedLM, "gpt2": hf.AutoModelForCausalLM}


def nearness(words):
    places = np.arange(len(words))
    with np.errstate(divide="ignore"):
        return 1 / np.abs(places - places[:, None])


def loaded(folder, kind, **options):
    return LOADERS[kind].from_pretrained(folder), hf.AutoTokenizer.from_pretrained(folder, **options)


@pytest.mark.parametrize("decoder", ["eisner", "prim"])
def test_nearness_gets_exactly_the_adjacent_baselines_counts(decoder):
    table = cpmi.evaluate("demo", {"mine": nearness}, decoder=decoder).table().set_index("model")
    counted = table.columns[~table.columns.str.startswith("separation")]
    np.testing.assert_array_equal(table.loc["mine", counted], table.loc["adjacent", counted])


def test_names_and_functions_mix_and_a_function_is_asked_afresh():
    scale = [1]

    def copy(words):
        return torch.tensor(scale[0] * cpmi.score(words).cpmi, requires_grad=True)

    models = ["distilbert", copy, {"renamed": "distilbert"}]
    first = cpmi.evaluate("demo", models, limit=5).table().set_index("model")["correct"]
    assert first["distilbert"] == first["copy"] == first["renamed"]
    scale[0] = -1
    assert cpmi.evaluate("demo", copy, limit=5).table()["correct"][0] < first["copy"]


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda words: np.zeros((3, 4)), "wrong shape: 3×4. It must be 10×10"),
        (lambda words: None, "NoneType"),
        (lambda words: [[1, 2], [3]], "no array"),
        (lambda words: np.full((10, 10), np.inf), r"inf at \[0, 1\]"),
        (lambda words: words[99], "raised IndexError"),
        (lambda words, heads: heads, "'heads'. Beside the words, a function can ask for sent_id, "),
    ],
)
def test_a_faulty_function_is_reported_with_the_sentence(function, cause):
    with pytest.raises(cpmi.CpmiError, match=cause) as raised:
        cpmi.evaluate("demo", {"mine": function})
    assert all(part in str(raised.value) for part in ("mine", "demo-001", "The little girl"))


def test_a_function_gets_what_its_parameters_name():
    seen = []

    @torch.no_grad()
    def whole(sentence, sent_id, space_after, punctuation, tags, *, lemmas, features, text="mine"):
        seen.extend([sent_id, text, *zip(sentence, space_after, punctuation, tags, lemmas, strict=True)])
        assert len(features) == len(sentence)
        return nearness(sentence)

    assert "reads the treebank's tags" in cpmi.evaluate("demo", whole, limit=1).methods()
    assert seen[:3] == ["demo-001", "mine", ("The", True, False, "DET", "the")]
    assert seen[-2:] == [("beach", False, False, "NOUN", "beach"), (".", True, True, "PUNCT", ".")]
    with pytest.raises(cpmi.CpmiError, match="whole asks for tags, but the sentence 'the old dog"):
        cpmi.score(TEXT, whole)
    assert cpmi.score(TEXT, lambda words, text: nearness(text.split())).edges[0] == (0, 1)


def test_a_function_that_reads_the_annotation_is_not_tuned():
    for function in (lambda words, tags: None, lambda words, features: None):
        with pytest.raises(cpmi.CpmiError, match=r"reads the gold (tags|features), which a recipe must not"):
            cpmi.tune("demo", function)
    tuning = cpmi.tune(
        "demo", lambda words, punctuation: nearness(words), limit=10, ingredients=["tie", "side"]
    )
    assert tuning.weights["ingredient"].tolist() == ["side", "tie"]


def test_decode_gives_the_scored_sentences_edges():
    for options in ({}, {"decoder": "prim", "symmetrize": "max", "absolute": True}):
        result = cpmi.score("The little girl found a shell on the beach.", **options)
        assert cpmi.decode(result.cpmi, **options) == result.edges
    assert cpmi.decode([[0]]) == [] and cpmi.decode(nearness("abc").tolist()) == [(0, 1), (1, 2)]


@pytest.mark.parametrize("kind", LOADERS)
def test_a_model_in_memory_is_the_named_one_and_follows_its_weights(kind, tiny_model):
    network, tokenizer = loaded(tiny_model(kind), kind, add_prefix_space=True)
    network.train()

    def state():
        parts = [(type(part), part.training) for part in network.modules()]
        weights = [(weight.requires_grad, weight.sum().item()) for weight in network.parameters()]
        rules = tokenizer.backend_tokenizer.to_str()
        return parts, weights, network.config.to_dict(), rules, torch.get_rng_state().tolist()

    by_name, mine, before = (
        cpmi.score(TEXT, tiny_model(kind), surprisal=True),  # the passes that a model in memory makes
        cpmi.model(network, tokenizer, "mine"),
        state(),
    )
    first = cpmi.score(TEXT, mine)
    np.testing.assert_array_equal(first.cpmi, by_name.cpmi)
    assert state() == before
    ids = tokenizer(TEXT, return_tensors="pt", truncation=True, max_length=20).input_ids
    assert cpmi.score(TEXT, mine)._scores.request.key == first._scores.request.key

    network(ids, labels=ids).loss.backward()
    torch.optim.SGD(network.parameters(), lr=0.1).step()
    assert np.abs(cpmi.score(TEXT, mine).cpmi - first.cpmi).max() > 1e-3
    assert "mine (" in cpmi.evaluate("demo", [mine, "distilbert"], limit=1).methods()
    assert sum("in memory" in key for key in shared_analyst("auto").service.pool._groups) == 1


def test_a_model_in_memory_is_not_kept_alive(tiny_model):
    network, tokenizer = loaded(tiny_model(), "bert")
    cpmi.score(TEXT, cpmi.model(network, tokenizer))
    watched = weakref.ref(network)
    del network
    gc.collect()
    assert watched() is None


def test_what_is_no_language_model_is_refused(tiny_model):
    network, tokenizer = loaded(tiny_model(), "bert")
    for call, cause in (
        (lambda: cpmi.model(network.bert, tokenizer), "no language-model head"),
        (lambda: cpmi.model("bert", tokenizer), "model must be"),
        (lambda: cpmi.model(network, None), "tokenizer must be"),
        (lambda: cpmi.model(network, tokenizer, 3), "name must be"),
        (lambda: cpmi.score(TEXT, network), "Wrap it"),
    ):
        with pytest.raises(cpmi.CpmiError, match=cause):
            call()
