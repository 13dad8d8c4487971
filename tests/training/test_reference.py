from copy import copy

import numpy as np
import pytest
import torch

from engine.errors import CpmiError
from engine.models.protocol import Parse
from engine.models.trained.network_file import load_network
from engine.models.trained.reference import ReferenceScorer, parse_batch
from engine.models.trained.reference_network import ReferenceNetwork
from engine.models.trained.weights_file import read_info
from engine.training.reference import train_reference
from engine.treebank.sentence import ROOT
from tests.training.toy import table, toy_splits


@pytest.fixture(scope="module")
def parser_file(encoder, tmp_path_factory):
    path = tmp_path_factory.mktemp("parser") / "parser.safetensors"
    train_reference(toy_splits(600), *encoder, path, epochs=14, seed=0, width=48)
    return path


def test_it_learns_trees_labels_and_tags(parser_file, encoder):
    info = read_info(parser_file)
    assert min(info.quality[f"test_{name}"] for name in ("uas", "las", "upos", "xpos")) > 0.95
    assert (info.encoder, info.encoder_revision) == (encoder[0].source, encoder[0].revision)
    gold = toy_splits(1).train[0]
    parsed = table(ReferenceScorer(parser_file, encoder[1]), " ".join(gold.words))
    assert parsed.parse == Parse(gold.heads, gold.labels, gold.upos, gold.xpos)


@pytest.mark.parametrize("words", ["cat", "sees sees sees", "the the . ☃ foxes hears likes old"])
def test_any_words_get_one_root_and_a_table_that_holds_the_tree(parser_file, encoder, words):
    parsed = table(ReferenceScorer(parser_file, encoder[1]), words)
    heads = np.array(parsed.parse.heads)
    assert (heads == ROOT).sum() == 1
    assert [label == "root" for label in parsed.parse.labels] == list(heads == ROOT)
    probabilities = parsed.values - (heads[:, None] == np.arange(len(heads)))
    assert (probabilities >= 0).all() and (probabilities.sum(1) <= 1 + 1e-5).all()
    assert not parsed.values.diagonal().any()


def test_padding_changes_nothing(parser_file, cpu):
    info, network = load_network(parser_file, "reference", ReferenceNetwork, cpu)
    features = torch.randn(3, 2, 9, 32, generator=torch.Generator().manual_seed(0))
    padded = parse_batch(network, info, features, [9, 4])[1]
    (alone,) = parse_batch(network, info, features[:, 1:, :4], [4])
    assert padded.parse == alone.parse
    np.testing.assert_allclose(padded.values, alone.values, atol=1e-5)


def test_an_encoder_of_another_shape_is_refused(parser_file, encoder):
    deeper = copy(encoder[1])
    deeper.layer_count += 1
    with pytest.raises(CpmiError, match="another encoder"):
        ReferenceScorer(parser_file, deeper)
