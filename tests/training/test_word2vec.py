# ruff: noqa: E402
import gzip
import random

import numpy as np
import pytest

Word2Vec = pytest.importorskip("gensim.models").Word2Vec

from engine.errors import CpmiError
from engine.models.catalogue import CATALOGUE
from engine.models.trained.word2vec import Word2VecScorer
from engine.training.word2vec import convert_gensim, train_word2vec
from tests.training.toy import table

SENTENCES = [["Owls", "hunt", "mice"], ["cats", "hunt", "too"]] * 10


def test_products_are_pmi_less_log_k_and_seeded(tmp_path):
    # Two topics that never meet: in one of share p, every pair has PMI −log p.
    chance = random.Random(0)
    topics = [[f"Owl{n}" for n in range(30)]] * 3 + [[f"ship{n}" for n in range(30)]]
    lines = (" ".join(chance.choices(topics[line % 4], k=20)) for line in range(2000))
    (tmp_path / "text.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    for name in ("one", "two"):
        train_word2vec([tmp_path / "text.gz"], [], tmp_path / name, epochs=3, seed=0, most_words=100)
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()
    values = table(Word2VecScorer(tmp_path / "one"), " ".join(topics[0] + topics[3])).values
    within = [np.median(values[:30, :30]), np.median(values[30:, 30:])]
    assert within == pytest.approx(-np.log([3 / 4, 1 / 4]) - np.log(5), abs=0.15)
    assert values[:30, 30:].max() < -4


def test_repeated_words_tie_exactly_wherever_they_stand():
    scorer = Word2VecScorer(CATALOGUE["word2vec"].weights)
    once = table(scorer, "the cat qqq").values
    repeated = table(scorer, "the cat qqq " * 7).values
    different = np.tile(~np.eye(3, dtype=bool), (7, 7))
    np.testing.assert_array_equal(repeated[different], np.tile(once, (7, 7))[different])


def test_a_converted_model_scores_as_gensim_does(tmp_path):
    model = Word2Vec(SENTENCES, sg=1, vector_size=8, sample=0, epochs=60, workers=1)
    model.save(str(tmp_path / "gensim.model"))
    convert_gensim(tmp_path / "gensim.model", tmp_path / "out")
    scored = table(Word2VecScorer(tmp_path / "out"), "Owls Hunt zebras hunt")
    owls, hunt = model.wv.get_index("Owls"), model.wv.get_index("hunt")
    target, context = (
        np.array([each[owls], each[hunt], each.mean(0), each[hunt]])
        for each in (model.wv.vectors, model.syn1neg)
    )
    np.testing.assert_allclose(scored.values, target @ context.T * (1 - np.eye(4)), atol=5e-3)
    assert scored.unknown == (2,)


@pytest.mark.parametrize(
    ("settings", "save", "cause"),
    [
        ({}, lambda model, path: model.wv.save(path), "vectors only"),
        ({}, lambda model, path: model.wv.save_word2vec_format(path), "vectors only"),
        ({}, lambda model, path: model.wv.save_word2vec_format(path, binary=True), "vectors only"),
        ({}, lambda model, path: model.wv.save_word2vec_format(path, write_header=False), "vectors only"),
        ({"hs": 1, "negative": 0}, Word2Vec.save, "negative sampling"),
        ({"sg": 0}, Word2Vec.save, "CBOW"),
        ({}, lambda model, path: None, "No such file"),
        ({}, lambda model, path: np.savetxt(path, [1.5]), "not a saved gensim model"),
    ],
)
def test_a_model_without_pmi_is_refused(tmp_path, settings, save, cause):
    save(Word2Vec(SENTENCES, **{"sg": 1, "epochs": 1} | settings), str(tmp_path / "model"))
    with pytest.raises(CpmiError, match=cause):
        convert_gensim(tmp_path / "model", tmp_path / "out")
    assert not (tmp_path / "out").exists()
