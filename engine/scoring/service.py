"""Scores for requests: from the cache where it has them, and from a model for the rest."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from engine.errors import CpmiError, TooLongError
from engine.models.pool import ModelPool
from engine.models.protocol import BatchingScorer, Passage, Scorer
from engine.models.resolve import resolve_model
from engine.models.spec import EXACT, INT8
from engine.progress import Progress, silent
from engine.scoring.cache import ScoreCache
from engine.scoring.cost import Stopwatch, costs, operations
from engine.scoring.request import MAX_WORDS, Request, tables_of, without_shared_passes
from engine.scoring.scores import Scores
from engine.scoring.shared_batches import SharedBatches
from engine.scoring.tables import merged
from engine.treebank.sentence import WITHHELD

WORTH_OFFERING = 0.85  # int8's share of the time


class ScoreService:
    """Any thread may look scores up. Only one at a time may compute, as tokenizers cannot be shared."""

    def __init__(self, cache: ScoreCache | None = None, pool: ModelPool | None = None) -> None:
        self.cache = cache or ScoreCache()
        self.pool = pool or ModelPool()
        self.stopwatch = Stopwatch(lambda spec: not self.pool.int8_obstacle(spec))
        self._refused: dict[str, str] = {}

    def lookup(self, requests: Sequence[Request]) -> list[Scores]:
        """What is known already, complete or not. No model is loaded."""
        asked = [*requests, *(part for request in requests for part in request.parts)]
        cached = [request for request in asked if request.spec.runs_model]
        tables = dict(zip(cached, self.cache.get(cached), strict=True))
        for request in asked:
            if stored := request.spec.family.stored:
                tables[request] = stored(request.spec, request.sentence)
        return [
            Scores(request, tables.get(request), tuple(Scores(part, tables[part]) for part in request.parts))
            for request in requests
        ]

    def skip_reason(self, request: Request) -> str | None:
        """Why a corpus run leaves this sentence out, as far as that is known without loading the model."""
        if len(request.sentence) > MAX_WORDS:
            return f"over {MAX_WORDS} words"
        if request.parts:
            return next(filter(None, map(self.skip_reason, request.parts)), None)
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
        if request.parts:
            yield from self._steps_of_parts(known, progress)
            return
        if request.spec.is_imported:
            raise CpmiError(f"{request.spec.title} holds no matrix for this sentence.")
        passage = self._tagged_passage(request, progress)
        scorer = self.pool.scorer(request.spec, request.settings.precision, progress)
        scores, seconds, started = known, 0.0, time.perf_counter()
        try:
            for scores in self._fuller(known, scorer, passage):
                seconds += time.perf_counter() - started
                if scores.complete:
                    break
                yield scores
                started = time.perf_counter()
        finally:
            if scores.table is not None and scores is not known:
                self.cache.put(request, scores.table)
        work = operations(request) * (1 - known.fraction_done)
        self.stopwatch.record(request.spec, scores.precision, work, seconds)
        yield scores

    def corpus_steps(self, requests: Sequence[Request], progress: Progress = silent) -> Iterator[None]:
        """Compute what the cache lacks, saving each sentence as it ends. It yields after every batch."""
        todo = self.unfinished(requests)
        firsts = without_shared_passes(todo)
        work = dict(zip(firsts, costs(firsts), strict=True))
        work |= {request: 0.0 for request in todo if request not in work}  # they will be in the cache by then
        waiting, counted = deque(work), dict.fromkeys(work, 0.0)
        done, total = 0.0, sum(work.values())
        while waiting:
            task = f"Scoring with {waiting[0].spec.title}"
            with closing(self._next_steps(waiting, progress)) as steps:
                for fractions in steps:
                    for request, fraction in fractions.items():
                        done += work[request] * (fraction - counted[request])
                        counted[request] = fraction
                    progress(task, done, total)
                    yield

    def int8_seconds(self, requests: Sequence[Request]) -> float | None:
        """The time that these would take in int8, if that is the faster choice here."""
        rounds = {r.spec for r in tables_of(requests) if r.settings.precision == EXACT and r.entries is None}
        if all(map(self.pool.int8_obstacle, rounds)):
            return None
        seconds = self.stopwatch.seconds(requests, INT8)
        return seconds if seconds < WORTH_OFFERING * self.stopwatch.seconds(requests) else None

    def score_corpus(self, requests: Sequence[Request], progress: Progress = silent) -> None:
        for _ in self.corpus_steps(requests, progress):
            pass

    def unfinished(self, requests: Sequence[Request]) -> list[Request]:
        """The requests that a model has yet to compute."""
        todo = [r for r in tables_of(requests) if r.spec.runs_model and not self.skip_reason(r)]
        return [scores.request for scores in self.lookup(todo) if not scores.complete]

    def guesses(
        self, request: Request, target: int, hidden: int | None, count: int = 5
    ) -> list[tuple[str, float]]:
        """The model's likeliest fillers of the target's first piece. Only for models that predict words."""
        scorer = self.pool.scorer(request.spec, request.exact.settings.precision)
        ask: Callable[..., list[tuple[str, float]]] | None = getattr(scorer, "guesses", None)
        return ask(request.passage, target, hidden, count) if ask else []

    def _steps_of_parts(self, known: Scores, progress: Progress) -> Iterator[Scores]:
        parts = list(known.parts)
        for at, request in enumerate(known.request.parts):
            with closing(self.steps(request, progress)) as steps:
                for part in steps:
                    parts[at] = part
                    yield Scores(known.request, parts=tuple(parts))

    def _fuller(self, scores: Scores, scorer: Scorer, passage: Passage) -> Iterator[Scores]:
        """First what is missing. Then, after 8-bit arithmetic, the close calls again in float32."""
        request = scores.request
        for part in scorer.fill(passage, scores.missing) if scores.missing.any() else ():
            yield (scores := Scores(request, merged(scores.table, part)))
        while scores.close_calls.any():
            for part in self.pool.scorer(request.spec).fill(passage, scores.close_calls):
                yield (scores := Scores(request, merged(scores.table, part)))

    def _next_steps(
        self, waiting: deque[Request], progress: Progress
    ) -> Generator[dict[Request, float], None, None]:
        """Score the first that waits, and those that can share its batches; yield how far each has come."""
        first = waiting[0]
        scorer = self.pool.scorer(first.spec, first.settings.precision, progress)
        together = (
            SharedBatches(scorer, self.cache, self.stopwatch) if isinstance(scorer, BatchingScorer) else None
        )
        while waiting and _same_scorer(waiting[0], first):
            [known] = self.lookup([request := waiting.popleft()])
            try:
                if together and known.missing.any() and known.precision != INT8:
                    together.add(known, self._tagged_passage(request, progress))
                    yield {}
                else:
                    with closing(self.steps(request, progress)) as steps:
                        yield from ({request: scores.fraction_done} for scores in steps)
            except TooLongError:
                self.note_too_long(request)
                yield {request: 1.0}
            if not together or together.is_full:
                break
        if together:
            yield from together.run()

    def _tagged_passage(self, request: Request, progress: Progress) -> Passage:
        if not request.needs_tagger:
            return request.passage
        parsed = self.score(Request(resolve_model("reference"), request.sentence), progress).parsed()
        return replace(request.passage, tags=getattr(parsed, request.spec.tagset))


def _same_scorer(one: Request, other: Request) -> bool:
    return (one.spec, one.settings.precision) == (other.spec, other.settings.precision)
