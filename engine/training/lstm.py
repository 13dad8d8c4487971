"""Training the LSTM language models, one sentence a row."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from engine.errors import log
from engine.models.device import choose_device
from engine.models.passage import span_of
from engine.models.trained.lstm_network import SPECIAL_WORDS, Cell, LstmNetwork, plain_form
from engine.models.trained.network_file import as_stored, save_network
from engine.models.trained.weights_file import WeightsInfo, require_writable
from engine.progress import Progress, silent
from engine.training.gap_heights import gap_heights
from engine.training.loops import (
    Descent,
    TrainingData,
    fast_arithmetic,
    has_every_head,
    length_batches,
    seed_epoch,
)
from engine.training.resume_file import ResumeFile
from engine.treebank.sentence import Sentence

LAYERS = 2
CHUNK = 8
LEAST_COUNT = 2  # rarer words teach the model its unknown word
MOST_WORDS = 30_000
BATCH_WORDS = 640
TEXT_BATCH_WORDS = 1600  # millions of words make enough steps, and each updates every embedding
RATE = 6e-3
DECAY = 0.1
RANKING_WEIGHT = 0.75
WHOLE_SOFTMAX_WORDS = 10_000  # with more, nearly all of the time would go into the softmax
SAMPLED_WORDS = 2000
NO_GAP = 0  # the height at a sentence's first word, at its boundaries, and wherever there is no tree


@dataclass(frozen=True)
class _Batch:
    inputs: Tensor  # (sentences, words)
    real: Tensor  # not padding
    targets: Tensor  # one for each real input
    higher: Tensor  # (sentences, p, q): the gold gap before input p is higher than that before q


def _heights(sentence: Sentence) -> list[int]:
    if not has_every_head(sentence):
        return [NO_GAP] * (len(sentence) + 1)
    return [NO_GAP, NO_GAP, *gap_heights(sentence.heads)]


class _Corpus:
    def __init__(self, sentences: Sequence[Sentence], network: LstmNetwork) -> None:
        self.numbers = [network.numbered(span_of(sentence).words) for sentence in sentences]
        self.lengths = [len(sentence) + 1 for sentence in sentences]
        self.targets = torch.cat([numbers[1:] for numbers in self.numbers])
        with_trees = network.distance is not None
        self.heights = [_heights(sentence) if with_trees else [NO_GAP] for sentence in sentences]

    def batch(self, indices: list[int]) -> _Batch:
        numbers = pad_sequence([self.numbers[index] for index in indices], batch_first=True, padding_value=-1)
        heights = pad_sequence([torch.tensor(self.heights[index]) for index in indices], batch_first=True)
        higher = (heights[:, :, None] > heights[:, None]) & (heights[:, None] != NO_GAP)
        real = numbers[:, 1:] >= 0
        return _Batch(numbers[:, :-1].clamp(min=0), real, numbers[:, 1:][real], higher.to(numbers.device))


def train_lstm(
    splits: TrainingData,
    out: Path,
    *,
    cell: Cell,
    epochs: int,
    seed: int,
    text: Sequence[Sentence] = (),
    most_words: int = MOST_WORDS,
    width: int = 256,
    checkpoints: Path | None = None,
    early_checkpoints: int = 0,
    device: str = "auto",
    progress: Progress = silent,
) -> WeightsInfo:
    """Train on the treebank and `text`, or go on with the same run if it was cut short.

    `checkpoints` gets a file for each epoch, and `early_checkpoints` more from ½, ¼, … of the first.
    """
    if checkpoints is not None:
        require_writable(checkpoints / out.name)
    if cell == "onlstm-syd":
        splits = splits.having("a whole tree", has_every_head)
    settings: dict[str, object] = {"cell": cell, "width": width, "layers": LAYERS, "chunk": CHUNK}
    settings |= {"treebank": splits.name, "epochs": epochs, "seed": seed}
    if text:
        settings["text_words"] = sum(map(len, text))
    sentences = [*splits.train, *text]
    info = WeightsInfo("lstm", settings, {"words": _vocabulary(sentences, most_words)})
    place = choose_device(device)
    seed_epoch(seed, 0)
    network = LstmNetwork(info).to(place)
    train, dev = _Corpus(sentences, network), _Corpus(splits.dev, network)
    counts = train.targets.bincount(minlength=len(network.words)).clamp(min=1)
    unigram = (counts / counts.sum()).log()
    network.word_bias.data.copy_(unigram)
    baseline = {"unigram_perplexity": (-unigram[dev.targets].mean()).exp().item()}
    chances = _sampling_chances(counts) if len(counts) > WHOLE_SOFTMAX_WORDS else None
    descent = Descent(network, RATE, DECAY)
    run = [settings, network.words, train.targets.tolist(), train.heights]
    resume = ResumeFile(out, run, network, descent.optimizer)
    if epochs_done := resume.restore():
        log.info(f"Resuming after epoch {epochs_done}, from {resume.path}.")

    def measured(epoch: float) -> WeightsInfo:
        quality = _measure(as_stored(network), dev) | baseline
        return replace(info, settings=settings | {"epoch": epoch}, quality=quality)

    for epoch in range(epochs_done + 1, epochs + 1):
        batches = length_batches(
            train.lengths, TEXT_BATCH_WORDS if text else BATCH_WORDS, seed_epoch(seed, epoch)
        )
        early = {len(batches) >> halvings for halvings in range(1, early_checkpoints + 1) if epoch == 1}
        for step, indices in enumerate(batches):
            if checkpoints is not None and step in early:
                name = f"{out.stem}-000-{step:06}.safetensors"
                save_network(checkpoints / name, measured(step / len(batches)), network)
            done = epoch - 1 + (step + 0.5) / len(batches)
            progress(f"Training {cell}", done, epochs)
            with fast_arithmetic(place):
                loss = _loss(network, train.batch(indices), chances)
            descent.step(loss, done / epochs)
        reached = measured(epoch)
        log.info(f"Epoch {epoch} of {epochs}: dev perplexity {reached.quality['dev_perplexity']:.1f}")
        if checkpoints is not None:
            save_network(checkpoints / f"{out.stem}-{epoch:03}.safetensors", reached, network)
        resume.save(epoch)
    saved = save_network(out, measured(epochs), network)
    resume.path.unlink(missing_ok=True)
    return saved


def _vocabulary(sentences: Sequence[Sentence], most_words: int) -> list[str]:
    counts = Counter(plain_form(word) for sentence in sentences for word in span_of(sentence).words)
    return [*SPECIAL_WORDS, *(word for word, count in counts.most_common(most_words) if count >= LEAST_COUNT)]


def _margins(heights: Tensor, batch: _Batch) -> Tensor:
    """d_p − d_q for each pair of gaps whose gold heights have D_p > D_q."""
    return (heights[:, :, None] - heights[:, None])[batch.higher]


def _sampling_chances(counts: Tensor) -> Tensor:
    weights = counts**0.5
    return (SAMPLED_WORDS * weights / weights.sum()).clamp(max=1)


def sampled_surprisal(network: LstmNetwork, states: Tensor, targets: Tensor, chances: Tensor) -> Tensor:
    """The softmax over the targets and a sample of other words, each standing for 1/chance like it."""
    chances = chances.index_fill(0, targets, 1)
    words = (torch.rand_like(chances) < chances).nonzero()[:, 0]
    bias = (network.word_bias - chances.log())[words]
    scores = torch.nn.functional.linear(states, network.embeddings.index_select(0, words), bias)
    return -scores.log_softmax(-1).gather(1, torch.searchsorted(words, targets)[:, None])[:, 0].float()


def _loss(network: LstmNetwork, batch: _Batch, chances: Tensor | None) -> Tensor:
    states, heights = network(batch.inputs)
    if chances is None:
        loss = network.surprisal(states[batch.real], batch.targets).mean()
    else:
        loss = sampled_surprisal(network, states[batch.real], batch.targets, chances).mean()
    if heights is None or not batch.higher.any():
        return loss
    return loss + RANKING_WEIGHT * (1 - _margins(heights, batch)).relu().mean()


def _measure(network: LstmNetwork, data: _Corpus) -> dict[str, float]:
    """Perplexity over words and sentence ends; for SYD, the share of gap pairs in the gold order."""
    surprisals, margins = [], []
    for indices in length_batches(data.lengths, BATCH_WORDS):
        batch = data.batch(indices)
        states, heights = network(batch.inputs)
        surprisals.append(network.surprisal(states[batch.real], batch.targets))
        if heights is not None and batch.higher.any():
            margins.append(_margins(heights, batch))
    quality = {"dev_perplexity": torch.cat(surprisals).mean().exp().item()}
    if margins:
        quality["dev_gap_ranking"] = (torch.cat(margins).sign().mean().item() + 1) / 2
    return quality
