"""How long scoring will take: operations counted from the model's size, over the rate seen so far."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.models.piece_counts import piece_counter
from engine.models.spec import EXACT, INT8, ModelSpec
from engine.models.transformer.int8.processor import int8_gain
from engine.scoring.processor_rate import product_rate
from engine.scoring.request import Request, tables_of, without_shared_passes

ASSUMED_MB_A_SECOND = 15
TYPICAL_VOCABULARY = 50_000
SHARE_OF_PRODUCT_RATE = 0.8  # what scoring reaches of the rate of one bare product
GUESS_WEIGHT = 1e11  # a guessed rate counts as much as this many timed operations
REMEMBERED_S = 120  # older timings fade, so that a busy spell is forgotten
COUNTED_REQUESTS = 400  # of a longer list, evenly spaced


def operations(request: Request) -> float:
    return costs([request])[0]


def costs(requests: Sequence[Request]) -> list[float]:
    """The operations of each."""
    counters = {spec: piece_counter(spec) for spec in {each.spec for each in requests} if _is_sized(spec)}
    return [
        _counted(each, counters[each.spec]) if each.spec in counters else each.spec.family.operations
        for each in requests
    ]


def _is_sized(spec: ModelSpec) -> bool:
    return bool(spec.family.transformer and spec.score.work)


def _counted(request: Request, count: Callable[[str], float]) -> float:
    passage, wanted = request.passage, request.wanted
    pieces = np.array([count(word) for word in passage.sentence.words])
    length = pieces.sum() + sum(map(count, passage.left.words + passage.right.words)) + 2
    alone = wanted.diagonal()
    others = wanted.sum(1) - alone  # for each target, the other words that are hidden from it
    pieces_a_word = pieces @ others / others.sum() if others.any() else 1
    if request.spec.left_to_right:
        columns = np.tril(wanted, -1).any(0).sum()
        return _left_to_right(request.spec, columns, pieces @ wanted.sum(1), length, pieces.sum())
    return _both_ways(request.spec, pieces @ alone, others.sum() / 2, pieces_a_word, length)


def _both_ways(spec: ModelSpec, alone: float, pairs: float, pieces_a_word: float, length: float) -> float:
    inputs, reads = spec.score.work(pieces_a_word) if spec.score.work else (0, 0)
    return _products(spec, (alone + pairs * inputs) * length, alone + pairs * reads)


def _left_to_right(spec: ModelSpec, columns: float, reads: float, length: float, pieces: float) -> float:
    """One whole input, and for each hidden word the rest of the sentence, which is half of it on average."""
    fillers = spec.score.fillers
    return _products(spec, length + columns * pieces / 2 * fillers, reads * fillers)


def _products(spec: ModelSpec, tokens: float, reads: float) -> float:
    hidden, layers, ways = spec.hidden_size or 768, spec.layer_count or 12, spec.family.transformer
    passes = max(ways.passes(layers) if ways else layers, 1)
    vocabulary = spec.vocabulary_size or TYPICAL_VOCABULARY
    return float(tokens * passes * 24 * hidden**2 + reads * 2 * hidden * vocabulary)


@dataclass
class _Timed:
    operations: float = 0
    seconds: float = 0

    def add(self, operations: float, seconds: float) -> None:
        kept = REMEMBERED_S / (REMEMBERED_S + seconds)
        self.operations, self.seconds = self.operations * kept + operations, self.seconds * kept + seconds

    def rate(self, guess: float) -> float:
        return (GUESS_WEIGHT + self.operations) / (GUESS_WEIGHT / guess + self.seconds)


class Stopwatch:
    """Learns the rate of each model and precision from its work. Until then it goes by the machine's."""

    def __init__(self, has_int8: Callable[[ModelSpec], bool] = lambda spec: False) -> None:
        self._has_int8 = has_int8
        self._machine = _Timed()
        self._models: dict[Hashable, _Timed] = defaultdict(_Timed)

    def record(self, spec: ModelSpec, precision: str, operations: float, seconds: float) -> None:
        if _is_sized(spec):
            self._models[spec.source, precision].add(operations, seconds)
            if precision == EXACT:
                self._machine.add(operations, seconds)

    def seconds(self, requests: Sequence[Request], precision: str | None = None) -> float:
        """In their own precision, unless another is named."""
        requests = without_shared_passes(tables_of(requests))
        counted = requests[:: len(requests) // COUNTED_REQUESTS + 1]
        seconds = sum(
            cost / self._rate(each.spec, precision or each.settings.precision, each.entries is None)
            for each, cost in zip(counted, costs(counted), strict=True)
        )
        return seconds * len(requests) / max(len(counted), 1)

    def seconds_a_sentence(self, spec: ModelSpec, precision: str = EXACT, words: int = 20) -> float:
        """For a typical sentence of English."""
        if spec.recipe:
            return sum(self.seconds_a_sentence(each, precision, words) for each in spec.models)
        pieces, pairs = words * 1.15, (words - 2) * (words - 3) / 2  # two of the words are punctuation
        if not _is_sized(spec):
            cost = spec.family.operations
        elif spec.left_to_right:
            cost = _left_to_right(spec, words - 2, pieces + pairs * 1.15, pieces + 1, pieces)
        else:
            cost = _both_ways(spec, pieces, pairs, 1.15, pieces + 2)
        return cost / self._rate(spec, precision)

    def _rate(self, spec: ModelSpec, precision: str, is_whole: bool = True) -> float:
        exact = self._models[spec.source, EXACT].rate(
            self._machine.rate(SHARE_OF_PRODUCT_RATE * product_rate())
        )
        if precision == EXACT or (precision == INT8 and not (is_whole and self._has_int8(spec))):
            return exact
        return self._models[spec.source, precision].rate(exact * (int8_gain() if precision == INT8 else 1))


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
    if hours < 72:
        return f"about {hours:.1f} h" if hours < 10 else f"about {hours:.0f} h"
    return f"about {hours / 24:,.0f} days"
