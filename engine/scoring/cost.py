"""How long scoring will take: operations counted from the model's size, over the rate seen so far."""

from collections.abc import Iterable

from engine.models.spec import ModelSpec
from engine.scoring.request import Request

ASSUMED_RATE = 1.5e11  # operations a second on a laptop, until some work has been timed
ASSUMED_MB_A_SECOND = 15
TYPICAL_VOCABULARY = 50_000
LETTERS_A_PIECE = 18  # beyond a word's first piece, in English
FOREIGN_BYTES_A_PIECE = 3


def operations(request: Request) -> float:
    passage = request.passage
    spans = (passage.sentence, passage.left, passage.right)
    pieces = [sum(_pieces(word) for word in span.words) for span in spans]
    if request.entries is not None:
        return _operations_of_entries(request, pieces[0] / len(request.sentence), sum(pieces) + 2)
    words = len(request.sentence) if request.settings.punctuation else len(request.sentence.scored)
    return _operations(request.spec, words, pieces[0] / len(request.sentence), sum(pieces) + 2)


def _operations_of_entries(request: Request, pieces_a_word: float, length: float) -> float:
    """As for a sentence with that many entries."""
    words = len(request.entries or ()) ** 0.5
    return _operations(request.spec, words, pieces_a_word, length)


def _pieces(word: str) -> float:
    return 1 + (len(word) - 1) / LETTERS_A_PIECE + (len(word.encode()) - len(word)) / FOREIGN_BYTES_A_PIECE


def _operations(spec: ModelSpec, words: float, pieces_a_word: float, length: float) -> float:
    transformer, work = spec.family.transformer, spec.score.work
    if not (transformer and work):
        return spec.family.operations
    hidden, passes = spec.hidden_size or 768, max(transformer.passes(spec.layer_count or 12), 1)
    inputs, reads = (words * (words + 1) / 2 * each for each in work(pieces_a_word))
    if spec.left_to_right:  # an input for each hidden word, and one direction of each pair
        inputs, reads = words + 1.0, reads / 2
    return inputs * length * passes * 24 * hidden**2 + reads * 2 * hidden * TYPICAL_VOCABULARY


class Stopwatch:
    """Learns this machine's rate from the work that it does."""

    def __init__(self) -> None:
        self._operations, self._seconds = ASSUMED_RATE, 1.0

    def record(self, spec: ModelSpec, operations: float, seconds: float) -> None:
        if spec.family.transformer and spec.score.work:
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
