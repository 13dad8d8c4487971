from dataclasses import replace

import numpy as np
import pytest
import torch

from engine.errors import CpmiError
from engine.models.resolve import resolve_model
from engine.models.trained import lstm
from engine.models.trained.lstm import LstmScorer
from engine.models.trained.lstm_network import LstmNetwork, plain_form
from engine.models.trained.network_file import load_network
from engine.models.trained.ordered_lstm import OrderedLstm
from engine.models.trained.weights_file import read_info
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from engine.training.loops import length_batches
from engine.training.lstm import sampled_surprisal, train_lstm
from engine.training.plain_text import with_predicted_heads
from engine.treebank.typed import from_text
from tests.support import sentence
from tests.training.toy import passage, table, toy_splits

WORDS = "The old cat sees the <EOS> owl ."


def test_the_ordered_cell_follows_its_equations():
    torch.manual_seed(0)
    layer, inputs = OrderedLstm(width=12, chunk=3).requires_grad_(False), 3 * torch.randn(2, 5, 12)
    outputs, forgetting = layer(inputs)
    h = c = torch.zeros(12)
    for step, x in enumerate(inputs[1]):
        u, v, f, i, o, candidate = (layer.from_input(x) + layer.from_state(h)).split([4, 4, 12, 12, 12, 12])
        big_f = u.softmax(0).cumsum(0).repeat_interleave(3)
        big_i = 1 - v.softmax(0).cumsum(0).repeat_interleave(3)
        w = big_f * big_i
        c = (w * f.sigmoid() + big_f - w) * c + (w * i.sigmoid() + big_i - w) * candidate.tanh()
        h = o.sigmoid() * c.tanh()
        torch.testing.assert_close((outputs[1, step], forgetting[1, step]), (h, u))


def test_scores_equal_one_plain_pass_for_each_pair(lstm_file, cpu):
    _, network = load_network(lstm_file, "lstm", LstmNetwork, cpu)
    numbers = network.numbered(WORDS.split())

    def plain(target, hidden):
        states = network.embeddings[numbers[: target + 1]][None]
        if hidden < target:
            states[0, hidden + 1] = 0
        for layer in network.layers:
            states = layer(states)[0]
        return (network.embeddings @ states[0, -1] + network.word_bias).log_softmax(0)[numbers[target + 1]]

    scored = table(LstmScorer(lstm_file, cpu), WORDS)
    np.testing.assert_allclose(scored.values, [[plain(i, j) for j in range(8)] for i in range(8)], atol=1e-4)
    assert scored.values.dtype == np.float32
    assert scored.unknown == (5,)


def test_a_hidden_word_does_not_leak(lstm_file, cpu):
    scorer = LstmScorer(lstm_file, cpu)
    one, other = (table(scorer, words).values for words in (WORDS, WORDS.replace("cat", "red")))
    np.testing.assert_allclose(one[3:, 2], other[3:, 2], atol=1e-6)
    assert one[3, 3] > other[3, 3] + 0.1


def test_tables_fill_up_and_skip_what_is_not_wanted(lstm_file, cpu, monkeypatch):
    scorer = LstmScorer(lstm_file, cpu)
    whole, wanted = table(scorer, WORDS).values, np.ones((8, 8), bool)
    wanted[7], wanted[:, 1] = False, False
    monkeypatch.setattr(lstm, "BATCH_WORDS", 20)
    first, *_, last = (each.values for each in scorer.fill(passage(WORDS), wanted))
    assert np.isnan(first[wanted]).any() and np.isnan(last[2:, 1]).all()
    np.testing.assert_allclose(last[wanted], whole[wanted], atol=1e-5)
    assert np.isfinite(table(scorer, "cat").values).all()


@pytest.mark.parametrize("hidden", [None, 2, 3, 6])
def test_guesses_agree_with_the_table(lstm_file, cpu, hidden):
    scorer = LstmScorer(lstm_file, cpu)
    guesses = dict(scorer.guesses(passage(WORDS), 3, hidden, 1000))
    assert list(guesses.values()) == sorted(guesses.values(), reverse=True)
    assert np.log(guesses["sees"]) == pytest.approx(table(scorer, WORDS).values[3, hidden or 3], abs=1e-4)


def test_it_learns(lstm_file):
    info = read_info(lstm_file)
    assert info.quality["dev_perplexity"] < 0.7 * info.quality["unigram_perplexity"]
    if info.settings["cell"] == "onlstm-syd":
        assert info.quality["dev_gap_ranking"] > 0.65


def test_a_resumed_run_gives_the_same_bytes(tmp_path):
    def train(name, seed=1, **more):
        settings = {"cell": "onlstm-syd", "epochs": 3, "seed": seed, "width": 16, "device": "cpu"}
        train_lstm(toy_splits(100), tmp_path / name, **settings, **more)
        return (tmp_path / name).read_bytes()

    def interrupt(task, done, total):
        if done > 1.5:
            raise KeyboardInterrupt

    whole = train("whole.safetensors", checkpoints=tmp_path / "epochs")
    with pytest.raises(KeyboardInterrupt):
        train("cut.safetensors", progress=interrupt)
    assert train("cut.safetensors", seed=2) != whole
    (state,) = tmp_path.glob("*.resume")
    saved = state.read_bytes()
    state.write_bytes(saved[:100])
    with pytest.raises(CpmiError, match="Cannot resume"):
        train("cut.safetensors")
    state.write_bytes(saved)
    steps = []
    assert train("cut.safetensors", progress=lambda task, done, total: steps.append(done)) == whole
    assert min(steps) > 1 and not state.exists()
    checkpoints = sorted((tmp_path / "epochs").iterdir())
    assert [read_info(path).settings["epoch"] for path in checkpoints] == [1, 2, 3]
    assert checkpoints[-1].read_bytes() == whole


def test_the_sampled_softmax_estimates_the_whole_one(lstm_file, cpu):
    _, network = load_network(lstm_file, "lstm", LstmNetwork, cpu)
    numbers = network.numbered(["the", "cat"])
    states, targets = network(numbers[None, :-1])[0][0], numbers[1:]
    whole, sure = network.surprisal(states, targets), torch.ones(len(network.words))
    torch.testing.assert_close(sampled_surprisal(network, states, targets, sure), whole)
    torch.manual_seed(0)
    inverses = [sampled_surprisal(network, states, targets, sure / 2).exp() for _ in range(2000)]
    torch.testing.assert_close(torch.stack(inverses).mean(0), whole.exp(), rtol=0.05, atol=0)


def test_text_gets_the_trees_that_the_reference_parser_gives_one_by_one():
    texts = ("The dog that we saw barked at strangers.", "Ships don't sail.", "She gave him an old bicycle.")
    sentences = [from_text(text) for text in texts]
    alone = [ScoreService().score(Request(resolve_model("reference"), each)) for each in sentences]
    together = with_predicted_heads(sentences, "en", "cpu", "float32")
    assert [each.heads for each in together] == [each.table.parse.heads for each in alone]


def test_only_syd_needs_trees(tmp_path):
    bare = replace(toy_splits(1), train=[sentence("the cat")] * 3)
    assert train_lstm(bare, tmp_path / "plain", cell="lstm", epochs=1, seed=0, width=8).parameters > 0
    with pytest.raises(CpmiError, match="No train sentence of toy has a whole tree"):
        train_lstm(bare, tmp_path / "syd", cell="onlstm-syd", epochs=1, seed=0)


def test_words_are_lower_cased_and_digits_become_n():
    assert [plain_form(word) for word in ("The", "1990s", "3.14", "N")] == ["the", "Ns", "N.N", "n"]


def test_batches_hold_every_sentence_once_within_the_budget():
    lengths = [*np.random.default_rng(0).integers(1, 30, 200), 90]
    batches = length_batches(lengths, 60, np.random.default_rng(0))
    assert sorted(index for batch in batches for index in batch) == list(range(201))
    assert all(len(batch) * max(lengths[i] for i in batch) <= 60 for batch in batches if batch != [200])
