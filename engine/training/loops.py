"""What the training loops share: their data, batches, arithmetic and optimiser."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from engine.errors import CpmiError, log
from engine.progress import Progress, silent
from engine.treebank.load import available_splits, load_treebank
from engine.treebank.sentence import WITHHELD, Sentence

WARM_UP = 0.05  # of the whole run


@dataclass(frozen=True)
class TrainingData:
    name: str
    train: Sequence[Sentence]
    dev: Sequence[Sentence]
    test: Sequence[Sentence] = ()

    def having(self, what: str, has: Callable[[Sentence], bool]) -> "TrainingData":
        """Only the sentences that carry what a model learns from."""
        kept = {}
        for split in ("train", "dev", "test"):
            sentences = getattr(self, split)
            kept[split] = [sentence for sentence in sentences if has(sentence)]
            if not kept[split] and split != "test":
                raise CpmiError(f"No {split} sentence of {self.name} has {what}.")
            if lacking := len(sentences) - len(kept[split]):
                log.warning(f"Left out {lacking} {split} sentences of {self.name} that lack {what}.")
        return TrainingData(self.name, **kept)


def load_splits(source: str, with_test: bool = False, progress: Progress = silent) -> TrainingData:
    """A treebank's own splits. Where it has no dev file, every tenth training sentence is held out."""
    present = available_splits(source)
    treebank = load_treebank(source, "train", progress=progress)
    train = treebank.sentences
    if all(sentence.withheld for sentence in train):
        raise CpmiError(f"Nothing can be learnt from {treebank.name}: {WITHHELD}.")
    if "dev" in present:
        dev = load_treebank(source, "dev", progress=progress).sentences
    elif len(train) < 2:
        raise CpmiError(f"{treebank.name} has too few sentences to train on some and measure on others.")
    else:
        log.warning(f"{treebank.name} has no dev file, so every tenth training sentence is held out.")
        train, dev = tuple(one for place, one in enumerate(train) if place % 10), train[::10]
    has_test = with_test and {"train", "test"} <= set(present)
    return TrainingData(
        treebank.name,
        train,
        dev,
        load_treebank(source, "test", progress=progress).sentences if has_test else (),
    )


def has_every_head(sentence: Sentence) -> bool:
    return None not in sentence.heads


def seed_epoch(seed: int, epoch: int) -> np.random.Generator:
    """Make an epoch's randomness depend on nothing before it, so that a resumed run is the same run."""
    generator = np.random.default_rng([seed, epoch])
    torch.manual_seed(int(generator.integers(2**63)))
    return generator


def length_batches(
    lengths: Sequence[int], words: int, shuffle: np.random.Generator | None = None
) -> list[list[int]]:
    """Indices of sentences of like length, at most `words` to a padded batch unless one alone is longer."""
    # The blur mixes neighbouring lengths, so that no batch is all one-word sentences in every epoch.
    blur = shuffle.uniform(0, 3, len(lengths)) if shuffle else 0
    batches: list[list[int]] = []
    longest = 0
    for index in np.argsort(np.add(lengths, blur), kind="stable").tolist():
        longest = max(longest, lengths[index])
        if not batches or longest * (len(batches[-1]) + 1) > words:
            batches.append([])
            longest = lengths[index]
        batches[-1].append(index)
    if shuffle:
        shuffle.shuffle(batches)
    return batches


def fast_arithmetic(device: torch.device) -> torch.autocast:
    """bfloat16 products where the hardware has them; weights and their updates stay float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type if native else "cpu", torch.bfloat16, enabled=native)


class Descent:
    """AdamW with clipped gradients, at a rate that warms up and then falls in a line to 0."""

    def __init__(self, network: nn.Module, rate: float, decay: float) -> None:
        self._rate = rate
        self._weights = list(network.parameters())
        groups = [
            {"params": [weight for weight in self._weights if weight.ndim > 1], "weight_decay": decay},
            {"params": [weight for weight in self._weights if weight.ndim <= 1], "weight_decay": 0.0},
        ]
        self.optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)

    def step(self, loss: Tensor, fraction_done: float) -> None:
        self.step_at(loss, min(fraction_done / WARM_UP, (1 - fraction_done) / (1 - WARM_UP)))

    def step_at(self, loss: Tensor, share_of_rate: float) -> None:
        for group in self.optimizer.param_groups:
            group["lr"] = self._rate * share_of_rate
        self.optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self._weights, 1.0)
        self.optimizer.step()
