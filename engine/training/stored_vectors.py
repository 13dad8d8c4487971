"""Word vectors of more sentences than memory should hold: encoded once, and kept in a file in 16 bits."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from engine.errors import CpmiError
from engine.models.passage import span_of
from engine.models.trained.features import word_vectors
from engine.models.transformer.pretrained import Pretrained
from engine.progress import Progress
from engine.training.encoders import SENTENCES_AT_ONCE
from engine.treebank.sentence import Sentence


class StoredVectors:
    """A file that is already at `path` is taken to be these sentences': name it after them."""

    def __init__(
        self,
        path: Path,
        sentences: Sequence[Sentence],
        encoder: Pretrained,
        layers: list[int],
        progress: Progress,
    ) -> None:
        self.lengths = [len(sentence) for sentence in sentences]
        self._device = encoder.device
        self._shape = (len(layers), encoder.hidden_size)
        # Sentences of as many pieces are encoded in one batch, and written in that order.
        words = [list(sentence.words) for sentence in sentences]
        pieces = encoder.splitter.tokenizer([" ".join(each) for each in words], verbose=False)["input_ids"]
        order = sorted(range(len(sentences)), key=lambda index: len(pieces[index]))
        self._starts = dict(
            zip(order, accumulate((self.lengths[at] for at in order), initial=0), strict=False)
        )
        if not path.exists():
            _write(path, [sentences[index] for index in order], encoder, layers, progress)
        self._bits = np.memmap(path, np.int16, "r", shape=(sum(self.lengths), *self._shape))

    def batch(self, indices: list[int], dtype: torch.dtype) -> tuple[Tensor, list[int]]:
        """Padded (layers, sentences, words, features), and the sentences' lengths."""
        lengths = [self.lengths[index] for index in indices]
        bits = np.zeros((self._shape[0], len(indices), max(lengths), self._shape[1]), np.int16)
        for row, (index, length) in enumerate(zip(indices, lengths, strict=True)):
            bits[:, row, :length] = self._bits[self._starts[index] :][:length].swapaxes(0, 1)
        return torch.from_numpy(bits).view(torch.bfloat16).to(self._device, dtype), lengths


def _write(
    path: Path, sentences: Sequence[Sentence], encoder: Pretrained, layers: list[int], progress: Progress
) -> None:
    unfinished = path.with_suffix(".part")
    try:
        with unfinished.open("wb") as file:
            for start in range(0, len(sentences), SENTENCES_AT_ONCE):
                progress(f"Encoding {len(sentences)} sentences", start, len(sentences))
                spans = [span_of(sentence) for sentence in sentences[start : start + SENTENCES_AT_ONCE]]
                for span, encoded in zip(spans, encoder.encode(spans), strict=True):
                    vectors = word_vectors(encoded, layers, len(span)).to("cpu", torch.bfloat16)
                    file.write(vectors.transpose(0, 1).contiguous().view(torch.int16).numpy().tobytes())
        unfinished.replace(path)
    except OSError as error:
        raise CpmiError(f"Cannot write {unfinished}: {error.strerror}.") from error
    finally:
        unfinished.unlink(missing_ok=True)
