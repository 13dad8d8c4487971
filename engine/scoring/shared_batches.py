"""Several sentences in the same batches, where each alone would leave them nearly empty."""

import time
from collections.abc import Iterator

from engine.models.protocol import BatchingScorer, Draft, Passage
from engine.scoring.cache import ScoreCache
from engine.scoring.cost import Stopwatch, costs
from engine.scoring.request import Request
from engine.scoring.scores import Scores
from engine.scoring.tables import merged

# Only sentences of one length share a batch, so gather enough to fill a few for each length.
MOST_BATCHES = 64
MOST_SENTENCES = 1024


class SharedBatches:
    def __init__(self, scorer: BatchingScorer, cache: ScoreCache, stopwatch: Stopwatch) -> None:
        self._scorer, self._cache, self._stopwatch = scorer, cache, stopwatch
        self._scores: list[Scores] = []
        self._drafts: list[Draft] = []
        self._batches = 0.0

    @property
    def is_full(self) -> bool:
        return self._batches >= MOST_BATCHES or len(self._drafts) >= MOST_SENTENCES

    def add(self, known: Scores, passage: Passage) -> None:
        draft = self._scorer.draft(passage, known.missing)
        self._drafts.append(draft)
        self._scores.append(known)
        self._batches += draft.batches

    def run(self) -> Iterator[dict[Request, float]]:
        """After each batch, how far its sentences have come. Closing it early keeps what was computed."""
        unsaved: set[int] = set()
        work, started = costs([scores.request for scores in self._scores]), time.perf_counter()
        try:
            for grown in self._scorer.advance(self._drafts):
                done = sum(work[at] * self._update(at) for at in grown)
                finished = {at for at in grown if self._scores[at].complete}
                unsaved = (unsaved | set(grown)) - finished
                self._save(finished)
                first = self._scores[0]
                self._stopwatch.record(first.spec, first.precision, done, time.perf_counter() - started)
                yield {self._scores[at].request: self._scores[at].fraction_done for at in grown}
                started = time.perf_counter()
        finally:
            self._save(unsaved)

    def _update(self, at: int) -> float:
        """Returns the share of the table that is new."""
        old = self._scores[at]
        new = self._scores[at] = Scores(old.request, merged(old.table, self._drafts[at].table()))
        return new.fraction_done - old.fraction_done

    def _save(self, places: set[int]) -> None:
        chosen = (self._scores[at] for at in places)
        self._cache.put_all([(scores.request, scores.table) for scores in chosen if scores.table])
