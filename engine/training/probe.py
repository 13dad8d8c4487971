"""Training a part-of-speech probe on unmasked text, each piece carrying its word's tag."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import torch
from torch import Tensor

from engine.errors import log
from engine.models.spec import ModelSpec
from engine.models.trained.network_file import as_stored, save_network
from engine.models.trained.probe import Probe
from engine.models.trained.weights_file import WeightsInfo
from engine.models.transformer.pretrained import Pretrained
from engine.progress import Progress, silent
from engine.training.encoders import encode_all
from engine.training.loops import TrainingData, fast_arithmetic, seed_epoch
from engine.treebank.sentence import BLANK, Sentence

RATE = 1e-3
DECAY = 1e-4
BATCH_PIECES = 512
PATIENCE = 3  # epochs without a lower dev loss
UNSEEN_TAG = -1  # in dev but not in train: always wrong, and left out of the loss


@dataclass(frozen=True)
class _Pieces:
    vectors: Tensor  # (pieces, features), float16
    word_of_piece: Tensor  # counted through the whole split
    word_tags: Tensor


def train_probe(
    splits: TrainingData,
    spec: ModelSpec,
    encoder: Pretrained,
    out: Path,
    *,
    tagset: Literal["upos", "xpos"],
    bottleneck: bool,
    epochs: int,
    seed: int,
    progress: Progress = silent,
) -> WeightsInfo:
    """Train for at most `epochs`, and keep the epoch with the lowest dev loss."""
    splits = splits.having(f"{tagset.upper()} tags", lambda sentence: BLANK not in getattr(sentence, tagset))
    tags = sorted({tag for sentence in splits.train for tag in getattr(sentence, tagset)})
    settings: dict[str, object] = {
        "tagset": tagset,
        "bottleneck": bottleneck,
        "encoder_width": encoder.hidden_size,
    }
    settings |= {"treebank": splits.name, "seed": seed}
    info = WeightsInfo("probe", settings, {"tags": tags}, {}, spec.source, spec.revision)
    train, dev = (_pieces(part, encoder, info, progress) for part in (splits.train, splits.dev))
    answers = train.word_tags[train.word_of_piece]

    seed_epoch(seed, 0)
    probe = Probe(info).to(encoder.device)
    optimizer = torch.optim.Adam(probe.parameters(), lr=RATE, weight_decay=DECAY, fused=True)
    best, best_epoch, quality = probe, 0, {"dev_loss": torch.inf}
    for epoch in range(1, epochs + 1):
        progress("Training the probe", epoch - 1, epochs)
        for rows in torch.from_numpy(seed_epoch(seed, epoch).permutation(len(answers))).split(BATCH_PIECES):
            with fast_arithmetic(encoder.device):
                vectors = train.vectors.index_select(0, rows).to(encoder.device, torch.float32)
                loss = probe.loss(vectors, answers[rows].to(encoder.device))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        candidate = as_stored(probe)
        figures = _measure(candidate, dev, "dev")
        log.info(f"Epoch {epoch}: dev accuracy {figures['dev_accuracy']:.2%}, loss {figures['dev_loss']:.4f}")
        if figures["dev_loss"] < quality["dev_loss"]:
            best, best_epoch, quality = candidate, epoch, figures
        elif epoch - best_epoch >= PATIENCE:
            break
    quality |= _measure(best, train, "train")
    return save_network(out, replace(info, settings=settings | {"epochs": best_epoch}, quality=quality), best)


def _pieces(
    sentences: Sequence[Sentence], encoder: Pretrained, info: WeightsInfo, progress: Progress
) -> _Pieces:
    numbers = {tag: number for number, tag in enumerate(info.vocabularies["tags"])}
    vectors, words = [], []
    tags: list[int] = []
    for index, encoded in encode_all(encoder, sentences, progress):
        vectors.append(encoded.layers[-1].to("cpu", torch.float16, copy=True))
        words.append(encoded.word_of_piece.cpu() + len(tags))
        tags += (numbers.get(tag, UNSEEN_TAG) for tag in getattr(sentences[index], info.settings["tagset"]))
    return _Pieces(torch.cat(vectors), torch.cat(words), torch.tensor(tags))


def _measure(probe: Probe, data: _Pieces, split: str) -> dict[str, float]:
    """The loss by piece, and the accuracy by word, from the mean of its pieces."""
    by_piece = torch.cat([probe.log_probs(rows).cpu() for rows in data.vectors.split(BATCH_PIECES)])
    by_word = torch.zeros(len(data.word_tags), len(probe.tags)).index_add(0, data.word_of_piece, by_piece)
    answers = data.word_tags[data.word_of_piece]
    loss = torch.nn.functional.nll_loss(by_piece, answers, ignore_index=UNSEEN_TAG, reduction="sum")
    accuracy = (by_word.argmax(-1) == data.word_tags).float().mean()
    return {f"{split}_accuracy": accuracy.item(), f"{split}_loss": loss.item() / len(answers)}
