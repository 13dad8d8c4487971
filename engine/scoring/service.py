"""Scores for requests: from the cache where it has them, and from a model for the rest."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from engine.errors import CpmiError, TooLongError
from engine.models.pool import ModelPool
from engine.models.protocol import Passage
from engine.models.resolve import resolve_model
from engine.progress import Progress, silent
from engine.scoring.cache import ScoreCache
from engine.scoring.cost import Stopwatch, operations
from engine.scoring.request import MAX_WORDS, Request
from engine.scoring.scores import Scores
from engine.scoring.tables import merged
from engine.treebank.sentence import WITHHELD


class ScoreService:
    """Any thread may look scores up. Only one at a time may compute, as tokenizers cannot be shared."""

    def __init__(self, cache: ScoreCache | None = None, pool: ModelPool | None = None) -> None:
        self.cache = cache or ScoreCache()
        self.pool = pool or ModelPool()
        self.stopwatch = Stopwatch()
        self._refused: dict[str, str] = {}

    def lookup(self, requests: Sequence[Request]) -> list[Scores]:
        """What is known already, complete or not. No model is loaded."""
        cached = [request for request in requests if request.spec.runs_model]
        tables = dict(zip(cached, self.cache.get(cached), strict=True))
        for request in requests:
            if stored := request.spec.family.stored:
                tables[request] = stored(request.spec, request.sentence)
        return [Scores(request, tables.get(request)) for request in requests]

    def skip_reason(self, request: Request) -> str | None:
        """Why a corpus run leaves this sentence out, as far as that is known without loading the model."""
        if len(request.sentence) > MAX_WORDS:
            return f"over {MAX_WORDS} words"
        if request.spec.runs_model and request.sentence.withheld:
            return "every word is _"
        return self._refused.get(request.key) if self._refused else None

    def note_too_long(self, request: Request) -> None:
        self._refused[request.key] = f"longer than the window of {request.spec.title}"

    def score(self, request: Request, progress: Progress = silent) -> Scores:
        return deque(self.watched_steps(request, progress), maxlen=1)[0]

    def watched_steps(self, request: Request, progress: Progress) -> Iterator[Scores]:
        """`steps`, reporting each."""
        with closing(self.steps(request, progress)) as steps:
            for scores in steps:
                if not scores.complete:
                    progress(f"Scoring with {request.spec.title}", scores.fraction_done, 1)
                yield scores

    def steps(self, request: Request, progress: Progress = silent) -> Generator[Scores, None, None]:
        """Ever fuller scores, near pairs first. Closing it early keeps what was computed."""
        request.check_length()
        if request.spec.runs_model and request.sentence.withheld:
            raise CpmiError(f"{request.spec.title} has nothing to read: {WITHHELD}.")
        [known] = self.lookup([request])
        if known.complete:
            yield known
            return
        if request.spec.is_imported:
            raise CpmiError(f"{request.spec.title} holds no matrix for this sentence.")
        passage = self._tagged_passage(request, progress)
        scorer = self.pool.scorer(request.spec, request.settings.precision, progress)
        missing = request.wanted if known.table is None else request.wanted & np.isnan(known.table.values)
        scores, seconds, started = known, 0.0, time.perf_counter()
        try:
            for part in scorer.fill(passage, missing):
                scores = Scores(request, merged(known.table, part))
                seconds += time.perf_counter() - started
                if scores.complete:
                    break
                yield scores
                started = time.perf_counter()
        finally:
            if scores.table is not None and scores is not known:
                self.cache.put(request, scores.table)
        self.stopwatch.record(request.spec, operations(request) * (1 - known.fraction_done), seconds)
        yield scores

    def corpus_steps(self, requests: Sequence[Request], progress: Progress = silent) -> Iterator[None]:
        """Compute what the cache lacks, saving each sentence as it ends. It yields after every batch."""
        todo = self.unfinished(requests)
        costs = [operations(request) for request in todo]
        done, total = 0.0, sum(costs)
        for request, cost in zip(todo, costs, strict=True):
            try:
                with closing(self.steps(request, progress)) as steps:
                    for scores in steps:
                        progress(
                            f"Scoring with {request.spec.title}", done + cost * scores.fraction_done, total
                        )
                        yield
            except TooLongError:
                self.note_too_long(request)
            done += cost

    def score_corpus(self, requests: Sequence[Request], progress: Progress = silent) -> None:
        for _ in self.corpus_steps(requests, progress):
            pass

    def unfinished(self, requests: Sequence[Request]) -> list[Request]:
        """The requests that a model has yet to compute."""
        todo = [r for r in requests if r.spec.runs_model and not self.skip_reason(r)]
        return [scores.request for scores in self.lookup(todo) if not scores.complete]

    def guesses(
        self, request: Request, target: int, hidden: int | None, count: int = 5
    ) -> list[tuple[str, float]]:
        """The model's likeliest fillers of the target's first piece. Only for models that predict words."""
        scorer = self.pool.scorer(request.spec, request.settings.precision)
        ask: Callable[..., list[tuple[str, float]]] | None = getattr(scorer, "guesses", None)
        return ask(request.passage, target, hidden, count) if ask else []

    def _tagged_passage(self, request: Request, progress: Progress) -> Passage:
        if not request.needs_tagger:
            return request.passage
        parsed = self.score(Request(resolve_model("reference"), request.sentence), progress).parsed()
        return replace(request.passage, tags=getattr(parsed, request.spec.tagset))
