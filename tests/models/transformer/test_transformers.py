"""Each family's fast path against a plain definition, on tiny random models."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers as hf

from engine.errors import CpmiError, TooLongError
from engine.models.passage import span_of
from engine.models.pool import ModelPool
from engine.models.protocol import Passage
from engine.models.resolve import resolve_model
from engine.models.scores import SCORES
from engine.models.transformer.bert import BertReader
from engine.models.transformer.mask_plan import plan_masked
from tests.support import sentence
from tests.tiny_models import KINDS, save_tiny_model

CAUSAL = ("gpt2", "gpt_neox")
POOL = ModelPool("cpu")


def passage(words="the cat Zq sat , ran", left="", right=""):
    return Passage(*(span_of(sentence(text)) for text in (words, left, right)))


def table(name, text, wanted=None):
    size = len(text.sentence)
    *_, last = POOL.scorer(resolve_model(name)).fill(
        text, np.ones((size, size), bool) if wanted is None else wanted
    )
    return last.values


@cache
def plain_model(folder):
    """Loaded apart, with none of our tuning."""
    config = hf.AutoConfig.from_pretrained(folder)
    return getattr(hf, config.architectures[0]).from_pretrained(folder, attn_implementation="eager").eval()


def framed(folder, text):
    pretrained = POOL.scorer(resolve_model(folder)).pretrained
    frame = pretrained.frame(text)
    words = [list(range(start, end)) for start, end in zip(frame.bounds, frame.bounds[1:], strict=False)]
    return torch.tensor(frame.ids), words, pretrained.splitter.tokenizer.mask_token_id


def plain_inputs(kind, model, ids, hide, mask_id):
    if kind in CAUSAL:
        embeddings = model.get_input_embeddings()(ids)
        embeddings[hide] = 0
        return {"inputs_embeds": embeddings[None]}
    masked = ids.clone()
    masked[hide] = mask_id
    inputs = {"input_ids": masked[None]}
    if kind == "bart":
        inputs["decoder_input_ids"] = torch.tensor([[model.config.decoder_start_token_id, *masked[:-1]]])
    if kind == "xlnet":
        inputs["perm_mask"] = torch.zeros(1, len(ids), len(ids))
        inputs["perm_mask"][:, :, hide] = 1
    return inputs


@torch.no_grad()
def plain_log_prob(kind, folder, text, target, hidden):
    model, (ids, words, mask_id) = plain_model(folder), framed(folder, text)
    total = 0.0
    for place in words[target]:
        own = [] if kind in CAUSAL else [p for p in words[target] if p >= place]
        inputs = plain_inputs(kind, model, ids, own + (words[hidden] if hidden != target else []), mask_id)
        if kind == "xlnet":
            logits = model(**inputs, target_mapping=torch.eye(len(ids))[None, [place]]).logits[0, 0]
        else:
            logits = model(**inputs).logits[0, place - (kind in CAUSAL)]
        total += logits.log_softmax(-1)[ids[place]].item()
    return total


@torch.no_grad()
def plain_vector(kind, folder, text, target, hidden):
    model, (ids, words, mask_id) = plain_model(folder), framed(folder, text)
    inputs = plain_inputs(kind, model, ids, words[target] + words[hidden], mask_id)
    return model.base_model(**inputs)[0][0, words[target]].mean(0)


def entries(kind, size):
    return [(i, j) for i in range(size) for j in range(size) if j <= i or kind not in CAUSAL]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("context", ["", "we saw a fox ."])
def test_the_fast_path_equals_the_plain_definition(kind, context, tiny_model):
    folder, text = tiny_model(kind), passage("cat Zq , sat", context, context)
    values = table(folder, text)
    for entry in entries(kind, 4):
        assert values[entry] == pytest.approx(plain_log_prob(kind, folder, text, *entry), abs=1e-4)
    assert np.ptp(values[3]) > 1e-3, "the model must notice what is hidden"


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        *((kind, {}) for kind in ("gpt2", "gpt_neox", "opt", "qwen2", "qwen3")),
        ("gpt2", {"scale_attn_by_inverse_layer_idx": True}),
        ("llama", {"num_key_value_heads": 2}),
        ("mistral", {"sliding_window": 50}),
        ("mistral", {"sliding_window": 3}),
    ],
)
def test_shared_beginnings_are_computed_once_and_change_no_number(kind, settings, tmp_path):
    grouped = {"num_key_value_heads": 4} if kind in ("mistral", "qwen2", "qwen3") else {}
    folder = str(save_tiny_model(kind, tmp_path, **grouped | settings))
    text, tokens = passage("a cat sat on the mat"), []
    embed = POOL.scorer(resolve_model(folder)).pretrained.model.get_input_embeddings()
    with embed.register_forward_hook(lambda _, ids, __: tokens.append(ids[0].numel())):
        values = table(folder, text)
    for entry in entries("gpt2", 6):
        assert values[entry] == pytest.approx(plain_log_prob("gpt2", folder, text, *entry), abs=1e-4)
    if settings.get("sliding_window") != 3:
        length = len(framed(folder, text)[0])
        assert sum(tokens) < 0.6 * 6 * length


@pytest.mark.parametrize(("kind", "score"), [*((kind, "") for kind in KINDS), ("bert", ":dist")])
def test_sentences_share_batches_and_get_the_numbers_they_get_alone(kind, score, tiny_model, monkeypatch):
    name = tiny_model(kind) + score
    texts = [passage(words) for words in ("a cat sat", "a dog Zq", "a cat ran", "a fox sat", "a Zq sat")]
    wanted, scorer = np.tri(3, dtype=bool), POOL.scorer(resolve_model(name))
    monkeypatch.setattr(scorer, "token_budget", 70)
    drafts = [scorer.draft(text, wanted) for text in texts]
    assert max(len(grown) for grown in scorer.advance(drafts)) > 1
    for text, draft in zip(texts, drafts, strict=True):
        np.testing.assert_allclose(draft.table().values, table(name, text, wanted), atol=1e-4)


@pytest.mark.parametrize("kind", ["bert", "distilbert", "roberta", "xlm-roberta"])
def test_the_three_layouts_take_the_tuned_pass(kind, tiny_model):
    assert isinstance(POOL.scorer(resolve_model(tiny_model(kind))).reader, BertReader)


@pytest.mark.parametrize("kind", ["electra", "modernbert", "xlm", "bart", "gpt2", "gpt_neox"])
def test_other_architectures_apply_the_head_only_at_targets(kind, tiny_model):
    head, rows = POOL.scorer(resolve_model(tiny_model(kind))).pretrained.model.get_output_embeddings(), []
    with head.register_forward_hook(lambda _, __, logits: rows.append(logits.shape[:-1].numel())):
        table(tiny_model(kind), passage("a cat sat"), np.eye(3, dtype=bool))
    assert sum(rows) == 3


@pytest.mark.parametrize("kind", KINDS)
def test_a_hidden_word_does_not_leak(kind, tiny_model, monkeypatch):
    first, second = passage("a cat sat on tea"), passage("a cat ran on tea")
    assert framed(tiny_model(kind), first)[1] == framed(tiny_model(kind), second)[1]
    ours, theirs = (table(tiny_model(kind), text) for text in (first, second))
    others = [3, 4] if kind in CAUSAL else [0, 1, 3, 4]
    np.testing.assert_allclose(ours[others, 2], theirs[others, 2], atol=1e-5)
    assert abs(ours[3, 1] - theirs[3, 1]) > 1e-4, "in view, the swap must matter"


class FirstThreeDimensions:
    tags = ("A", "B", "C")

    def log_probs(self, vectors):
        return vectors[..., :3].log_softmax(-1)


@pytest.mark.parametrize("kind", ["bert", "roberta", "modernbert", "xlm", "bart", "xlnet"])
def test_dist_and_pos_equal_their_definitions_and_pos_does_not_leak(kind, tiny_model, monkeypatch):
    folder, probe = tiny_model(kind), FirstThreeDimensions()
    text, swapped = (
        Passage(passage(words).sentence, tags=("B", "C", "A")) for words in ("Zq cat sat", "Zq dog sat")
    )
    monkeypatch.setattr("engine.models.trained.probe.load_probe", lambda path, device: probe)
    spec = replace(resolve_model(folder), weights=Path("probe"))
    scorer = SCORES["pos"].scorer(POOL.scorer(resolve_model(folder)).pretrained, spec)
    pos, pos_swapped = ([*scorer.fill(each, np.ones((3, 3), bool))][-1].values for each in (text, swapped))
    dist = table(folder + ":dist", text)
    for i, j in entries(kind, 3):
        alone, vector = (plain_vector(kind, folder, text, i, hidden) for hidden in (i, j))
        assert dist[i, j] == pytest.approx((vector - alone).norm().item(), abs=1e-4)
        assert pos[i, j] == pytest.approx(
            probe.log_probs(vector)[probe.tags.index(text.tags[i])].item(), abs=1e-4
        )
    np.testing.assert_allclose(pos[:, 1], pos_swapped[:, 1], atol=1e-5)


@pytest.mark.parametrize(("learnt", "written"), [("-LRB-", "("), ("(", "-LRB-")])
def test_pos_needs_only_the_tags_it_scores_however_brackets_are_spelt(
    learnt, written, tiny_model, monkeypatch
):
    spec, probe = resolve_model(tiny_model("bert")), FirstThreeDimensions()
    probe.tags = ["A", "B", learnt]
    monkeypatch.setattr("engine.models.trained.probe.load_probe", lambda path, device: probe)
    scorer = SCORES["pos"].scorer(POOL.scorer(spec).pretrained, replace(spec, weights=Path("probe")))

    def scores(tags, words):
        wanted = np.outer(*[np.arange(3) < words] * 2)
        *_, last = scorer.fill(Passage(passage("Zq cat sat").sentence, tags=tags), wanted)
        return last.values[:words, :words]

    np.testing.assert_array_equal(scores(("A", written, "B"), 3), scores(("A", learnt, "B"), 3))
    np.testing.assert_array_equal(scores(("A", "B", "ODD"), 2), scores(("A", "B", "A"), 2))
    with pytest.raises(CpmiError, match="not trained on the tag 'ODD'"):
        scores(("A", "B", "ODD"), 3)


@torch.no_grad()
def plain_distribution(kind, folder, text, target, hidden):
    model, (ids, words, mask_id) = plain_model(folder), framed(folder, text)
    hide = ([] if kind in CAUSAL else words[target]) + (words[hidden] if hidden != target else [])
    logits = model(**plain_inputs(kind, model, ids, hide, mask_id)).logits
    return torch.distributions.Categorical(logits=logits[0, words[target][0] - (kind in CAUSAL)].double())


@pytest.mark.parametrize("kind", ["bert", "modernbert", "bart", "gpt2"])
def test_kl_equals_its_definition(kind, tiny_model):
    folder, text = tiny_model(kind), passage("Zq cat Wx")
    values = table(folder + ":kl", text)
    for i, j in entries(kind, 3):
        alone, both = (plain_distribution(kind, folder, text, i, hidden) for hidden in (i, j))
        assert values[i, j] == pytest.approx(torch.distributions.kl_divergence(alone, both).item(), abs=1e-5)
    assert values[2, 1] > 1e-4


@pytest.mark.parametrize("kind", KINDS)
def test_attention_equals_its_definition(kind, tiny_model):
    folder, text = tiny_model(kind), passage("Zq cat Wx")
    ids, words, _ = framed(folder, text)
    with torch.no_grad():
        output = plain_model(folder).base_model(input_ids=ids[None], output_attentions=True)
    attention = (output.encoder_attentions if kind == "bart" else output.attentions)[1][0].mean(0)
    expected = attention[words[2]][:, words[0]].sum(1).mean().item()
    assert table(folder + ":attention-2", text)[2, 0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("kind", KINDS)
def test_encoding_gives_every_layer_for_every_piece(kind, tiny_model):
    pretrained = POOL.scorer(resolve_model(tiny_model(kind))).pretrained
    [encoded] = pretrained.encode([passage("Zq cat").sentence])
    assert encoded.layers.shape == (pretrained.layer_count + 1, len(encoded.word_of_piece), 32)
    assert encoded.word_of_piece.unique().tolist() == [0, 1]


def test_each_distinct_input_runs_once_and_near_pairs_come_first():
    plan = plan_masked(np.array([1, 2, 3, 5, 6]), np.ones((4, 4), bool))
    assert len(plan.masks) == 4 + 6 + 4  # words, pairs, and the second piece of word 2 with each word
    assert len(np.unique(plan.masks, axis=0)) == len(plan.masks)
    assert np.all(np.diff(np.abs(plan.target - plan.hidden)) >= 0)


def test_running_out_of_memory_halves_the_batch(tiny_model, monkeypatch):
    expected, scorer = table(tiny_model(), passage()), ModelPool("cpu").scorer(resolve_model(tiny_model()))
    logits, sizes, room = scorer.reader.logits, [], [4]

    def cramped(batch):
        sizes.append(len(batch.hide))
        if len(batch.hide) > room[0]:
            raise torch.OutOfMemoryError("CUDA out of memory")
        return logits(batch)

    monkeypatch.setattr(scorer.reader, "logits", cramped)
    *_, last = scorer.fill(passage(), np.ones((6, 6), bool))
    np.testing.assert_allclose(last.values, expected, atol=1e-5)
    assert sizes[1] <= sizes[0] / 2
    room[0] = 0
    with pytest.raises(CpmiError, match="ran out of memory"):
        list(scorer.fill(passage(), np.ones((6, 6), bool)))


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_the_window_is_used_to_its_last_piece_and_no_further(kind, tiny_model):
    fitting = POOL.scorer(resolve_model(tiny_model(kind))).pretrained.window - 2
    assert np.isfinite(table(tiny_model(kind), passage("x" * fitting))).all()
    with pytest.raises(TooLongError, match="pieces"):
        table(tiny_model(kind), passage("x" * (fitting + 1)))


def test_bfloat16_is_close_to_float32(tiny_model):
    *_, last = POOL.scorer(resolve_model(tiny_model()), "bfloat16").fill(passage(), np.ones((6, 6), bool))
    assert 0 < np.abs(last.values - table(tiny_model(), passage())).max() < 0.3


@pytest.mark.parametrize("kind", ["bert", "xlnet", "gpt2"])
def test_top_guesses_agree_with_the_table(kind, tiny_model):
    scorer, text = POOL.scorer(resolve_model(tiny_model(kind))), passage("a big cat")
    chances = [
        p
        for word, p in scorer.guesses(text, 2, 1, len(scorer.pretrained.splitter.tokenizer))
        if word == "cat"
    ]
    assert np.log(chances) == pytest.approx([table(tiny_model(kind), text)[2, 1]], abs=1e-4)
