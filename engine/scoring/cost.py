"""How long scoring will take: operations counted from the model's size, over the rate seen so far."""

from collections.abc import Iterable

from engine.models.spec import TRANSFORMERS, Family, ModelSpec, Score
from engine.scoring.request import Request

ASSUMED_RATE = 1.5e11  # operations a second on a laptop, until some work has been timed
ASSUMED_MB_A_SECOND = 15
SMALL_MODEL_OPERATIONS = 5e9  # an LSTM, a parser, one pass for attention
TYPICAL_VOCABULARY = 50_000
LETTERS_A_PIECE = 18  # beyond a word's first piece, in English
FOREIGN_BYTES_A_PIECE = 3


def operations(request: Request) -> float:
    passage = request.passage
    spans = (passage.sentence, passage.left, passage.right)
    pieces = [sum(_pieces(word) for word in span.words) for span in spans]
    words = len(request.sentence) if request.settings.punctuation else len(request.sentence.scored)
    return _operations(request.spec, words, pieces[0] / len(request.sentence), sum(pieces) + 2)


def _pieces(word: str) -> float:
    return 1 + (len(word) - 1) / LETTERS_A_PIECE + (len(word.encode()) - len(word)) / FOREIGN_BYTES_A_PIECE


def _operations(spec: ModelSpec, words: int, pieces_a_word: float, length: float) -> float:
    if spec.family not in TRANSFORMERS or spec.score is Score.ATTENTION:
        return SMALL_MODEL_OPERATIONS if spec.source or spec.left_to_right else 1e7
    hidden, layers = spec.hidden_size or 768, spec.layer_count or 12
    pairs = words * (words + 1) / 2
    if spec.left_to_right:
        inputs, reads = words + 1.0, pairs * pieces_a_word
    elif spec.predicts_words:
        inputs, reads = pairs * (2 * pieces_a_word - 1), 2 * pairs * pieces_a_word
    else:
        inputs, reads = pairs, 0
    passes = {Family.MASKED: layers - 1.2, Family.ENCODER_DECODER: layers * 2.3}.get(spec.family, layers)
    return inputs * length * max(passes, 1) * 24 * hidden**2 + reads * 2 * hidden * TYPICAL_VOCABULARY


class Stopwatch:
    """Learns this machine's rate from the work that it does."""

    def __init__(self) -> None:
        self._operations, self._seconds = ASSUMED_RATE, 1.0

    def record(self, spec: ModelSpec, operations: float, seconds: float) -> None:
        if spec.family in TRANSFORMERS and spec.score is not Score.ATTENTION:
            self._operations += operations
            self._seconds += seconds

    def seconds(self, requests: Iterable[Request]) -> float:
        return sum(map(operations, requests)) * self._seconds / self._operations

    def seconds_a_sentence(self, spec: ModelSpec, words: int = 20) -> float:
        return _operations(spec, words, 1.2, words * 1.2 + 3) * self._seconds / self._operations


def download_seconds(spec: ModelSpec) -> float:
    """Endless where the size is unknown, so that the user is asked first."""
    return spec.megabytes / ASSUMED_MB_A_SECOND or float("inf")


def duration(seconds: float) -> str:
    """A rough time, in words."""
    if seconds < 1:
        return "under 1 s"
    if seconds < 90:
        return f"about {seconds:.0f} s"
    if seconds < 5400:
        return f"about {seconds / 60:.0f} min"
    hours = seconds / 3600
    return f"about {hours:.1f} h" if hours < 10 else f"about {hours:,.0f} h"
