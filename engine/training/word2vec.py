"""Word2Vec weights files: trained with gensim, or converted from a user's gensim model."""

import random
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import CpmiError, first_line
from engine.extras import require_extra
from engine.models.passage import span_of
from engine.models.trained.weights_file import WeightsInfo, write_weights
from engine.progress import Progress, silent
from engine.treebank.load import load_treebank
from engine.treebank.typed import from_text
from engine.treebank.unpack import file_text

require_extra("word2vec")
from gensim.models import KeyedVectors, Word2Vec  # noqa: E402
from gensim.models.callbacks import CallbackAny2Vec  # noqa: E402
from gensim.utils import SaveLoad  # noqa: E402

WIDTH = 100
WINDOW = 5
NEGATIVES = 5
LEAST_COUNT = 5
CHECKED_WORDS = 1000  # the commonest, whose pairs are frequent enough to count their PMI
LEAST_PAIR_COUNT = 10
# A line may be a whole document; it is cut at spaces into stretches that the word splitter takes.
_STRETCH = re.compile(r".{1,500}(?=\s|$)|.{1,500}")


class _EpochReporter(CallbackAny2Vec):
    def __init__(self, progress: Progress) -> None:
        self._progress, self._done = progress, 0

    def on_epoch_begin(self, model: Word2Vec) -> None:
        self._progress("Training Word2Vec", self._done, model.epochs)
        self._done += 1


def train_word2vec(
    texts: Sequence[Path],
    treebanks: Sequence[str],
    out: Path,
    *,
    epochs: int,
    seed: int,
    most_words: int,
    language: str = "en",
    progress: Progress = silent,
) -> WeightsInfo:
    """Skip-gram with negative sampling, on lower-cased text files and the training text of treebanks."""
    runs = [
        [sys.intern(word.lower()) for word in words]
        for words in _word_runs(texts, treebanks, language, progress)
    ]
    random.Random(seed).shuffle(runs)
    # With no subsampling and plain unigram noise, the optimum is PMI − log k. gensim's defaults would
    # add a term that differs from word to word. One worker, because more would race.
    model = Word2Vec(
        vector_size=WIDTH,
        window=WINDOW,
        sg=1,
        negative=NEGATIVES,
        sample=0,
        ns_exponent=1.0,
        min_count=LEAST_COUNT,
        epochs=epochs,
        seed=seed,
        workers=1,
    )
    counts = Counter(word for run in runs for word in run)
    if sum(count >= LEAST_COUNT for count in counts.values()) < 2:
        raise CpmiError(f"The text is too short: fewer than two of its words occur {LEAST_COUNT} times.")
    model.build_vocab_from_freq(dict(counts.most_common(most_words)))
    model.train(runs, total_examples=len(runs), epochs=epochs, callbacks=[_EpochReporter(progress)])
    settings = {"window": WINDOW, "training_words": counts.total(), "epochs": epochs, "seed": seed}
    return _write(model, out, settings, _agreement_with_counts(model, runs))


def convert_gensim(source: Path, out: Path) -> WeightsInfo:
    """Convert a file from gensim's `Word2Vec.save`. It is a pickle and runs code: never pass an upload."""
    no_context = f"{source} holds word vectors only. PMI needs the context vectors too, from `Word2Vec.save`."
    try:
        with source.open("rb") as file:
            if re.fullmatch(
                rb"\d+ \d+\s*|\S+( -?\d[\d.e-]*){2,}\s*", file.readline(10**5)
            ):  # word2vec's, GloVe's
                raise CpmiError(no_context)
    except OSError as error:
        raise CpmiError(f"Cannot read {source}: {error.strerror}.") from error
    try:
        model = SaveLoad.load(str(source.resolve()))
    except Exception as error:  # unpickling can raise anything
        raise CpmiError(f"{source} is not a saved gensim model ({first_line(error)}).") from error
    if isinstance(model, KeyedVectors):
        raise CpmiError(no_context)
    if not isinstance(model, Word2Vec) or not len(getattr(model, "syn1neg", ())):
        raise CpmiError(
            f"{source} is not a Word2Vec model trained with negative sampling: no context vectors."
        )
    if not model.sg:
        raise CpmiError(f"{source} is a CBOW model. Only skip-gram's products estimate PMI.")
    return _write(model, out, {"window": model.window}, {})


def _word_runs(
    texts: Sequence[Path], treebanks: Sequence[str], language: str, progress: Progress
) -> Iterator[Sequence[str]]:
    for source in treebanks:
        for sentence in load_treebank(source, "train", progress=progress).sentences:
            yield span_of(sentence).words
    for path in texts:
        text = file_text(path)
        for stretch in _STRETCH.finditer(text):
            progress(f"Reading {path.name}", stretch.start(), len(text))
            if any(map(str.isalnum, stretch[0])):
                yield from_text(stretch[0], language).words


def _agreement_with_counts(model: Word2Vec, runs: list[list[str]]) -> dict[str, float]:
    """How well the products follow the PMI counted in the training text, as gensim's window weighs it."""
    rows, size = model.wv.key_to_index, min(CHECKED_WORDS, len(model.wv))
    # One more row takes all rarer words, and another the padding between runs.
    padded = (
        [*(min(rows[word], size) for word in run if word in rows), *[size + 1] * WINDOW] for run in runs
    )
    text = np.fromiter((row for run in padded for row in run), np.int32)
    pairs = np.zeros((size + 2) ** 2)
    for offset in range(1, WINDOW + 1):
        weight = 1 - (offset - 1) / WINDOW
        pairs += weight * np.bincount(text[:-offset] * (size + 2) + text[offset:], minlength=len(pairs))
    counts = pairs.reshape(size + 2, -1)[:-1, :-1]
    counts = counts + counts.T
    target, context = np.nonzero(counts[:size, :size] >= LEAST_PAIR_COUNT)
    totals = counts.sum(0)
    counted = np.log(counts[target, context] * counts.sum() / (totals[target] * totals[context]))
    products = (model.wv.vectors[:size] @ model.syn1neg[:size].T)[target, context]
    if len(np.unique(counted)) < 2:
        return {}
    return {"counted_pmi_correlation": float(np.corrcoef(counted, products)[0, 1])}


def _write(model: Word2Vec, out: Path, settings: dict[str, Any], quality: dict[str, float]) -> WeightsInfo:
    words = [str(word) for word in model.wv.index_to_key]
    info = WeightsInfo("word2vec", {"width": model.vector_size, **settings}, {"words": words}, quality)
    return write_weights(out, info, {"target": model.wv.vectors, "context": model.syn1neg})
