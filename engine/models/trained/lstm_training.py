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
from engine.models.trained.gap_heights import gap_heights
from engine.models.trained.lstm_network import SPECIAL_WORDS, Cell, LstmNetwork, plain_form
from engine.models.trained.network_file import as_stored, save_network
from engine.models.trained.resume_file import ResumeFile
from engine.models.trained.training import (
    Descent,
    TrainingData,
    fast_arithmetic,
    has_every_head,
    length_batches,
    seed_epoch,
)
from engine.models.trained.weights_file import WeightsInfo, require_writable
from engine.progress import Progress, silent
from engine.treebank.sentence import Sentence

LAYERS = 2
CHUNK = 8
LEAST_COUNT = 2  # rarer words teach the model its unknown word
MOST_WORDS = 30_000
BATCH_WORDS = 640
RATE = 6e-3
DECAY = 0.1
RANKING_WEIGHT = 0.75
NO_GAP = 0  # the height at a sentence's first word, at its boundaries, and wherever there is no tree


@dataclass(frozen=True)
class _Batch:
    inputs: Tensor  # (sentences, words)
    real: Tensor  # not padding
    targets: Tensor  # one for each real input
    higher: Tensor  # (sentences, p, q): the gold gap before input p is higher than that before q


class _Corpus:
    def __init__(self, sentences: Sequence[Sentence], network: LstmNetwork) -> None:
        self.numbers = [network.numbered(span_of(sentence).words) for sentence in sentences]
        self.lengths = [len(sentence) + 1 for sentence in sentences]
        self.targets = torch.cat([numbers[1:] for numbers in self.numbers])
        with_trees = network.distance is not None
        self.heights = [
            [NO_GAP, NO_GAP, *gap_heights(sentence.heads)] if with_trees else [NO_GAP]
            for sentence in sentences
        ]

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
    width: int = 256,
    checkpoints: Path | None = None,
    device: str = "auto",
    progress: Progress = silent,
) -> WeightsInfo:
    """Train, or go on with the same run if it was cut short. `checkpoints` gets a file for each epoch."""
    if checkpoints is not None:
        require_writable(checkpoints / out.name)
    if cell == "onlstm-syd":
        splits = splits.having("a whole tree", has_every_head)
    settings: dict[str, object] = {"cell": cell, "width": width, "layers": LAYERS, "chunk": CHUNK}
    settings |= {"treebank": splits.name, "epochs": epochs, "seed": seed}
    info = WeightsInfo("lstm", settings, {"words": _vocabulary(splits.train)})
    place = choose_device(device)
    seed_epoch(seed, 0)
    network = LstmNetwork(info).to(place)
    train, dev = _Corpus(splits.train, network), _Corpus(splits.dev, network)
    counts = train.targets.bincount(minlength=len(network.words)).clamp(min=1)
    unigram = (counts / counts.sum()).log()
    network.word_bias.data.copy_(unigram)
    baseline = {"unigram_perplexity": (-unigram[dev.targets].mean()).exp().item()}
    descent = Descent(network, RATE, DECAY)
    run = [settings, network.words, train.targets.tolist(), train.heights]
    resume = ResumeFile(out, run, network, descent.optimizer)
    if epochs_done := resume.restore():
        log.info(f"Resuming after epoch {epochs_done}, from {resume.path}.")

    def measured(epoch: int) -> WeightsInfo:
        quality = _measure(as_stored(network), dev) | baseline
        return replace(info, settings=settings | {"epoch": epoch}, quality=quality)

    for epoch in range(epochs_done + 1, epochs + 1):
        batches = length_batches(train.lengths, BATCH_WORDS, seed_epoch(seed, epoch))
        for step, indices in enumerate(batches):
            done = epoch - 1 + (step + 0.5) / len(batches)
            progress(f"Training {cell}", done, epochs)
            with fast_arithmetic(place):
                loss = _loss(network, train.batch(indices))
            descent.step(loss, done / epochs)
        reached = measured(epoch)
        log.info(f"Epoch {epoch} of {epochs}: dev perplexity {reached.quality['dev_perplexity']:.1f}")
        if checkpoints is not None:
            save_network(checkpoints / f"{out.stem}-{epoch:03}.safetensors", reached, network)
        resume.save(epoch)
    saved = save_network(out, measured(epochs), network)
    resume.path.unlink(missing_ok=True)
    return saved


def _vocabulary(sentences: Sequence[Sentence]) -> list[str]:
    counts = Counter(plain_form(word) for sentence in sentences for word in span_of(sentence).words)
    return [*SPECIAL_WORDS, *(word for word, count in counts.most_common(MOST_WORDS) if count >= LEAST_COUNT)]


def _margins(heights: Tensor, batch: _Batch) -> Tensor:
    """d_p − d_q for each pair of gaps whose gold heights have D_p > D_q."""
    return (heights[:, :, None] - heights[:, None])[batch.higher]


def _loss(network: LstmNetwork, batch: _Batch) -> Tensor:
    states, heights = network(batch.inputs)
    loss = network.surprisal(states[batch.real], batch.targets).mean()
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
