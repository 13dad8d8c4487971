"""The jobs that score: one sentence, or many."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial

from engine.corpus.study import Survey
from engine.jobs.job import Job, Priority
from engine.progress import Progress
from engine.scoring.request import Request
from engine.scoring.scores import Scores
from engine.scoring.service import ScoreService


def sentence_job(service: ScoreService, known: Scores) -> Job:
    """It completes what is `known`, and its result is the scores so far."""
    request, spec = known.request, known.spec
    priority, verb = (Priority.MOMENT, "Parsing") if spec.is_parser else (Priority.SENTENCE, "Scoring")
    seconds = service.stopwatch.seconds([request]) * (1 - known.fraction_done)
    work = partial(service.watched_steps, request)
    return Job(job_key(request), work, priority, f"{verb} with {spec.title}", seconds, [spec])


def corpus_job(
    service: ScoreService,
    key: Hashable,
    requests: Sequence[Request],
    title: str,
    priority: Priority = Priority.CORPUS,
    finish: Callable[[], object] = lambda: None,
) -> Job:
    """`finish` is called once all is scored, and gives the job's result."""

    def work(progress: Progress) -> Iterator[object]:
        yield from service.corpus_steps(requests, progress)
        yield finish()

    models = {request.spec for request in requests}
    return Job(key, work, priority, title, service.stopwatch.seconds(requests), models)


def run_name(surveys: Iterable[Survey]) -> Hashable:
    """The tables that a run ends with. The file's name, the models' order and a scheme make no difference."""
    return frozenset(
        part.key
        for survey in surveys
        for each in survey.coverage
        for request in (*each.pending.values(), *(each.ledger.scores[index].request for index in each.scored))
        for part in request.parts or (request,)
        if part.spec.runs_model
    )


def job_key(request: Request) -> Hashable:
    return (
        request.key,
        request.wanted.tobytes(),
        request.reads_boundaries,
        *(part.key for part in request.parts),
    )
