"""The files in assets/weights: their sizes, their recorded quality, and that they still have it."""

import json

import numpy as np
import pytest

from engine.models.passage import span_of
from engine.models.protocol import Passage
from engine.models.resolve import resolve_model
from engine.models.trained.features import mean_by_word
from engine.models.trained.lstm import LstmScorer
from engine.models.trained.parser_facts import accuracy_note, held_out_uuas, trained_on
from engine.models.trained.probe import load_probe
from engine.models.trained.reference import ReferenceScorer
from engine.models.trained.weights_file import read_info
from engine.models.trained.word2vec import Word2VecScorer
from engine.paths import SHIPPED_WEIGHTS
from engine.training.encoders import load_encoder
from engine.training.multilingual_data import parallel_sources
from engine.treebank.load import load_treebank
from tests.training.toy import table

CELLS = ("lstm", "onlstm", "onlstm-syd")
PROBES = ("distilbert-pos", "distilbert-pos-ib", "bert-base-pos", "bert-base-pos-ib")


def shipped(name):
    return SHIPPED_WEIGHTS / f"{name}.safetensors"


@pytest.fixture(scope="module")
def distilbert():
    return load_encoder("distilbert", "cpu")[1]


@pytest.fixture(scope="module")
def dev_sample(shared):
    return load_treebank(shared / "treebanks" / "r2.16" / "UD_English-EWT", "dev").sentences[::25]


def test_sizes():
    sizes = [shipped(name).stat().st_size for name in ("reference", "word2vec", *CELLS, *PROBES)]
    assert max(sizes) < 12e6 and sum(sizes) < 45e6


def test_the_multilingual_parser_has_a_figure_for_each_language_and_knows_its_treebanks(shared, cpmi):
    spec, info = resolve_model("reference-multi"), read_info(shipped("reference-multi"))
    assert shipped("reference-multi").stat().st_size < 12e6
    figures = held_out_uuas(info)
    assert len(figures) == 27 and np.mean([*figures.values()]) >= 0.83 and min(figures.values()) >= 0.75
    assert len({info.settings["treebanks"][name] for name in figures}) == spec.language_count
    assert "not trained on this language" in accuracy_note(spec, "he")
    assert not trained_on(spec, load_treebank("demo"))

    folder = shared / "treebanks" / "r2.7" / "UD_German-PUD"
    (source,) = parallel_sources([load_treebank(folder)])
    ids = ",".join(sentence.sent_id for sentence in source.held_out[::10])
    run = cpmi("eval", folder, "--model", "reference-multi", "--ids", ids, "--json")
    assert json.loads(run.out)["results"][0]["uuas"] >= 0.83
    learnt = source.train[0].sent_id
    run = cpmi("find", folder, "pattern { A -> B }", "--model", "reference-multi", "--ids", learnt)
    assert "was trained on them" in run.refusal()


def test_the_parser(distilbert, dev_sample):
    quality = read_info(shipped("reference")).quality
    assert quality["test_uas"] >= 0.88 and quality["test_las"] >= 0.84
    scorer, heads, labels = ReferenceScorer(shipped("reference"), distilbert), [], []
    for gold in dev_sample:
        (parsed,) = scorer.fill(Passage(span_of(gold)), np.ones((len(gold),) * 2, bool))
        heads.extend(np.equal(parsed.parse.heads, gold.heads))
        labels.extend(np.equal(parsed.parse.labels, gold.labels))
    assert np.mean(heads) >= 0.88 and np.logical_and(heads, labels).mean() >= 0.84


@pytest.mark.parametrize("name", PROBES)
def test_a_probe_records_92_percent(name):
    info = read_info(shipped(name))
    assert info.quality["dev_accuracy"] >= 0.92
    assert (info.settings["tagset"], info.settings["bottleneck"]) == ("upos", name.endswith("-ib"))


def test_the_distilbert_probes_tag(distilbert, dev_sample, cpu):
    encoded = distilbert.encode([span_of(gold) for gold in dev_sample])
    for name in PROBES[:2]:
        probe, right = load_probe(shipped(name), cpu), []
        for gold, each in zip(dev_sample, encoded, strict=True):
            best = probe.log_probs(mean_by_word(each.layers[-1], each.word_of_piece, len(gold))).argmax(1)
            right.extend(np.equal([probe.tags[tag] for tag in best], gold.upos))
        assert np.mean(right) >= 0.92


@pytest.mark.parametrize("cell", CELLS)
def test_the_lstms_were_trained_alike_and_beat_the_unigram_model(cell, dev_sample, cpu):
    info, plain = read_info(shipped(cell)), read_info(shipped("lstm"))
    assert (info.settings, info.vocabularies) == (plain.settings | {"cell": cell}, plain.vocabularies)
    scorer = LstmScorer(shipped(cell), cpu)
    diagonals = [
        next(scorer.fill(Passage(span_of(gold)), np.eye(len(gold), dtype=bool))).values.diagonal()
        for gold in dev_sample
    ]
    perplexities = info.quality["dev_perplexity"], np.exp(-np.concatenate(diagonals).mean())
    assert max(perplexities) < info.quality["unigram_perplexity"] / 2


def test_syd_ranks_gaps_better_than_chance():
    assert read_info(shipped("onlstm-syd")).quality["dev_gap_ranking"] > 0.6


def test_word2vec_ties_the_words_of_a_name():
    values = table(Word2VecScorer(shipped("word2vec")), "Hong Kong United States").values
    assert min(values[0, 1], values[2, 3]) > max(values[0, 3], values[2, 1]) + 3
