"""The other ways of hiding a word from a left-to-right model, against their plain definitions."""

import numpy as np
import pytest
import torch

from engine.models.resolve import resolve_model
from engine.models.scores.marginal import FILLERS, MarginalScorer
from engine.scoring.cost import operations
from engine.scoring.request import Request, model_identity, treebank_requests
from engine.scoring.service import ScoreService
from engine.treebank.load import load_treebank
from tests.models.transformer.test_transformers import POOL, framed, passage, plain_model, table
from tests.support import sentence
from tests.tiny_models import save_tiny_model


@torch.no_grad()
def piece_probabilities(folder, texts):
    """Of each piece but the first, given those before it."""
    texts = torch.tensor(texts)
    guesses = plain_model(folder)(input_ids=texts).logits.double().softmax(-1)
    return guesses[:, :-1].gather(2, texts[:, 1:, None])[..., 0].numpy()


def parts(folder, text, target, hidden):
    """The pieces before the hidden word, those between, and the target's."""
    ids, words, _ = framed(folder, text)
    ids, (first, last) = ids.tolist(), (words[hidden], words[target])
    return ids[: first[0]], ids[first[-1] + 1 : last[0]], ids[last[0] : last[-1] + 1]


@pytest.mark.parametrize(("kind", "left"), [("gpt2", ""), ("gpt_neox", "we saw"), ("gptj", "")])
def test_deleting_equals_reading_the_text_without_the_word(kind, left, tmp_path, tiny_model):
    folder = str(save_tiny_model(kind, tmp_path, rotary_dim=4)) if kind == "gptj" else tiny_model(kind)
    text = passage("Zq cat , Wx sat", left)
    values = table(f"{folder}:delete", text)
    for target, hidden in zip(*np.tril_indices(5, -1), strict=True):
        before, between, own = parts(folder, text, target, hidden)
        [pieces] = piece_probabilities(folder, [before + between + own])
        assert values[target, hidden] == pytest.approx(np.log(pieces[-len(own) :]).sum(), abs=1e-4)
    np.testing.assert_allclose(values.diagonal(), table(folder, text).diagonal(), atol=1e-5)


@pytest.mark.parametrize("fillers", [10_000, FILLERS], ids=["every piece", "the likeliest"])
def test_the_marginal_equals_an_enumeration_of_the_vocabulary(fillers, tiny_model):
    folder, text = tiny_model("gpt_neox"), passage("a Zq cat Wx", "we saw")
    pretrained = POOL.scorer(resolve_model(folder)).pretrained
    tokenizer = pretrained.splitter.tokenizer
    vocabulary = [piece for piece in range(len(tokenizer)) if piece not in tokenizer.all_special_ids]
    *_, last = MarginalScorer(pretrained, resolve_model(folder), fillers).fill(text, np.ones((4, 4), bool))
    ids, words, _ = framed(folder, text)
    for target, hidden in zip(*np.tril_indices(4, -1), strict=True):
        before, between, own = parts(folder, text, target, hidden)
        pieces = piece_probabilities(folder, [[*before, piece, *between, *own] for piece in vocabulary])
        true = ids[words[hidden]].tolist()
        likeliest = np.argsort(-pieces[:, len(before) - 1])[:fillers]
        rows = [pieces[at] for at in likeliest if [vocabulary[at]] != true]
        rows += list(piece_probabilities(folder, [before + true + between + own]))
        posterior = [row[len(before) - 1 : -len(own)].prod() for row in rows]
        likelihood = [row[-len(own) :].prod() for row in rows]
        expected = np.log(np.average(likelihood, weights=posterior))
        assert last.values[target, hidden] == pytest.approx(expected, abs=1e-4)
    np.testing.assert_allclose(last.values.diagonal(), table(folder, text).diagonal(), atol=1e-5)


def test_the_marginal_of_neighbours_never_passes_the_surprisal_of_the_hidden_word():
    spec, demo = resolve_model("pythia-70m:marginal"), load_treebank("demo")
    shipped = ScoreService().lookup(treebank_requests(spec, demo, range(len(demo))))
    room = np.concatenate([-s.table.values.diagonal()[:-1] - s.matrix.diagonal(-1) for s in shipped])
    assert -1e-3 < np.nanmin(room) < 0.1


def test_only_the_marginal_has_new_keys():
    versions = {
        name: model_identity(resolve_model(f"gpt2:{name}"), "float32")
        for name in ("cpmi", "delete", "marginal")
    }
    assert [name for name, identity in versions.items() if "score_version" in identity] == ["marginal"]


def test_a_deleted_word_does_not_leak(tiny_model):
    name = f"{tiny_model('gpt2')}:delete"
    ours, theirs = (table(name, passage(words)) for words in ("a cat sat on tea", "a cat Zq on tea"))
    np.testing.assert_allclose(ours[3:, 2], theirs[3:, 2], atol=1e-5)


@pytest.mark.parametrize("score", ["delete", "marginal"])
def test_a_part_of_the_table_is_the_same(score, tiny_model):
    name = f"{tiny_model('gpt2')}:{score}"
    ours = table(name, passage("a cat sat on tea"))
    for entry in ((3, 1), (2, 2)):
        wanted = np.zeros((5, 5), bool)
        wanted[entry] = True
        assert table(name, passage("a cat sat on tea"), wanted)[entry] == pytest.approx(ours[entry], abs=1e-5)


@pytest.mark.parametrize("score", ["delete", "marginal"])
@pytest.mark.parametrize("hidden", [None, 1, 2])
def test_top_guesses_agree_with_the_table(score, hidden, tiny_model):
    name, text = f"{tiny_model('gpt2')}:{score}", passage("a Zq big cat sat")
    scorer = POOL.scorer(resolve_model(tiny_model("gpt2")))
    guesses = POOL.scorer(resolve_model(name)).guesses(
        text, 3, hidden, len(scorer.pretrained.splitter.tokenizer)
    )
    assert np.log(dict(guesses)["cat"]) == pytest.approx(table(name, text)[3, hidden or 3], abs=1e-4)


def test_the_marginal_is_expected_to_take_longer():
    plain, marginal = (
        operations(Request(resolve_model(name), sentence("a cat sat on the mat")))
        for name in ("gpt2", "gpt2:marginal")
    )
    assert FILLERS / 2 < marginal / plain <= FILLERS
