from dataclasses import replace

import pytest
import torch

from engine.errors import CpmiError
from engine.models.trained.features import mean_by_word
from engine.models.trained.probe import BOTTLENECK_WIDTH, Probe, load_probe
from engine.models.trained.weights_file import WeightsInfo
from engine.training import probe as probe_training
from engine.training.probe import train_probe
from tests.support import sentence
from tests.training.toy import passage, toy_splits


@pytest.mark.parametrize(
    ("tagset", "bottleneck", "tags"), [("upos", False, "DET NOUN VERB"), ("xpos", True, "de no ve")]
)
def test_it_learns_the_tags(encoder, tmp_path, cpu, monkeypatch, tagset, bottleneck, tags):
    monkeypatch.setattr(probe_training, "BATCH_PIECES", 32)
    path = tmp_path / "probe.safetensors"
    info = train_probe(
        toy_splits(200), *encoder, path, tagset=tagset, bottleneck=bottleneck, epochs=12, seed=0
    )
    assert info.quality["dev_accuracy"] > 0.95
    assert (info.settings["tagset"], info.settings["bottleneck"]) == (tagset, bottleneck)
    probe = load_probe(path, cpu)
    (encoded,) = encoder[1].encode([passage("the foxes sees").sentence])
    vectors = mean_by_word(encoded.layers[-1], encoded.word_of_piece, 3)
    torch.testing.assert_close(vectors[1], encoded.layers[-1, 1:3].mean(0))
    log_probs = probe.log_probs(vectors)
    assert [probe.tags[best] for best in log_probs.argmax(1)] == tags.split()
    assert torch.equal(log_probs, probe.log_probs(vectors))
    torch.testing.assert_close(log_probs.exp().sum(1), torch.ones(3))


def test_the_bottleneck_loss_follows_its_equation():
    probe = Probe(WeightsInfo("probe", {"encoder_width": 4, "bottleneck": True}, {"tags": ["A", "B"]}))
    vectors, tags = 4 * torch.randn(5, 4), torch.tensor([0, 1, 1, 0, 1])
    m, v = probe.squeeze(vectors).chunk(2, 1)
    torch.manual_seed(0)
    z = m + (v / 2).exp() * torch.randn(5, BOTTLENECK_WIDTH)
    each = -probe.read(z).log_softmax(1)[range(5), tags] + 1e-5 * 0.5 * (v.exp() + m**2 - 1 - v).sum(1)
    torch.manual_seed(0)
    torch.testing.assert_close(probe.loss(vectors, tags), each.mean())
    torch.testing.assert_close(probe.log_probs(vectors), probe.read(m).log_softmax(1))


def test_it_stops_when_the_dev_loss_rises_and_keeps_the_best_epoch(encoder, tmp_path):
    splits = replace(toy_splits(50), dev=[sentence("the cat owl", upos="VERB PUNCT UNSEEN")])
    steps = []
    info = train_probe(
        splits,
        *encoder,
        tmp_path / "probe",
        tagset="upos",
        bottleneck=True,
        epochs=50,
        seed=0,
        progress=lambda task, done, total: steps.append(task),
    )
    assert steps.count("Training the probe") == info.settings["epochs"] + probe_training.PATIENCE < 50


def test_a_treebank_without_the_tags_is_refused(encoder, tmp_path):
    splits = replace(toy_splits(1), train=[sentence("the cat", upos="DET NOUN")])
    with pytest.raises(CpmiError, match="has XPOS tags"):
        train_probe(splits, *encoder, tmp_path / "probe", tagset="xpos", bottleneck=False, epochs=1, seed=0)
