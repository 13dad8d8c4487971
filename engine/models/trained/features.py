"""A frozen encoder's vectors, as the parser and the probes read them."""

from collections.abc import Sequence

import torch
from torch import Tensor

from engine.models.transformer.pretrained import Encoded


def mean_by_word(values: Tensor, word_of_piece: Tensor, words: int) -> Tensor:
    """(..., pieces, features) → (..., words, features)."""
    belongs = torch.arange(words, device=values.device)[:, None] == word_of_piece.to(values.device)
    return (belongs / belongs.sum(1, keepdim=True)) @ values.float()


def word_vectors(encoded: Encoded, layers: Sequence[int], words: int) -> Tensor:
    """(layers, words, features): the mean of each word's pieces, brought to one scale in every layer."""
    means = mean_by_word(encoded.layers[list(layers)], encoded.word_of_piece, words)
    return torch.nn.functional.layer_norm(means, means.shape[-1:])
