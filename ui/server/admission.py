"""What the worker takes on for a visitor, what it asks about first, and what it refuses."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from copy import copy
from functools import partial
from typing import NamedTuple

from engine.corpus.study import Survey
from engine.errors import CpmiError
from engine.jobs.estimates import corpus_seconds, cost_in_words
from engine.jobs.worker import Job, Priority, Ticket, Worker
from engine.models import hub
from engine.models.pool import ModelPool
from engine.models.spec import ModelSpec
from engine.progress import Progress
from engine.scoring.cost import download_seconds
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from ui.server.policy import Policy

ASK_FIRST_S = 30
NO_CORPUS_RUNS = "This classroom scores no treebanks: it shows the sentences that are scored already."


class RunKey(NamedTuple):
    work: Hashable


class Admission:
    """One for each server."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.service, self.worker = ScoreService(pool=ModelPool(policy.device)), Worker(policy.max_jobs)

    def under(self, policy: Policy) -> "Admission":
        """The same worker and scores, for someone with other rights."""
        other = copy(self)
        other.policy = policy
        return other

    def score(self, request: Request, visitor: str, answers: dict[Hashable, bool]) -> Ticket:
        """`answers` holds, by job key, whether this visitor said to go ahead or to stop."""
        self.policy.check_words(len(request.sentence))
        [known] = self.service.lookup([request])
        if known.complete:
            return Ticket(known)
        spec, key = request.spec, job_key(request)
        seconds = self.service.stopwatch.seconds([request]) * (1 - known.fraction_done)
        download = hub.needs_download(spec)
        if download and not self.policy.may_download:
            return Ticket(known, refusal=f"{spec.title} is not on this server. The teacher can download it.")
        # A model and a parser may stand on one transformer, whose download is agreed to once.
        waiting = download_seconds(spec) if download and not answers.get(spec.source) else 0
        if not answers.get(key, seconds + waiting <= ASK_FIRST_S):
            cost = cost_in_words(seconds, [request])
            work_named = (
                "Predicting the reference tree" if spec.is_parser else f"Scoring this with {spec.title}"
            )
            return Ticket(known, question=f"{work_named} will take {cost}.")
        answers[key] = answers[spec.source] = (
            True  # the estimate may grow, but a started job is not asked about again
        )
        priority, verb = (Priority.MOMENT, "Parsing") if spec.is_parser else (Priority.SENTENCE, "Scoring")
        work = partial(self.service.watched_steps, request)
        try:
            job = self.worker.submit(key, work, visitor, priority, seconds, f"{verb} with {spec.title}")
        except CpmiError as error:
            return Ticket(known, refusal=str(error))
        return Ticket(known, job)

    def start_run(
        self,
        name: Hashable,
        requests: Sequence[Request],
        title: str,
        visitor: str,
        finish: Callable[[], object] = lambda: None,
    ) -> Job:
        """A corpus run belongs to the server, so it outlasts its tab. One of the same name is joined.

        `finish` is called once all is scored, and gives the job's result.
        """
        if not self.policy.may_run_corpora:
            raise CpmiError(NO_CORPUS_RUNS)
        if ended := self.find_run(name):
            self.worker.forget(ended)

        def work(progress: Progress) -> Iterator[object]:
            yield from self.service.corpus_steps(requests, progress)
            yield finish()

        seconds = corpus_seconds(self.service, requests)
        return self.worker.submit(RunKey(name), work, visitor, Priority.CORPUS, seconds, title)

    def find_run(self, name: Hashable) -> Job | None:
        return self.worker.find(RunKey(name)) if self.policy.has_one_user else None

    def active_runs(self) -> list[Job]:
        """Ask before looking scores up: a run that ends in between would otherwise leave the page stale.

        A run's title names an upload and anyone who sees it can cancel it, so only the owner sees any.
        """
        runs = self.worker.queue() if self.policy.has_one_user else []
        return [job for job in runs if isinstance(job.key, RunKey)]


def is_long_download(spec: ModelSpec) -> bool:
    """Whether it is one to ask about first."""
    return hub.needs_download(spec) and download_seconds(spec) > ASK_FIRST_S


def run_name(surveys: Iterable[Survey]) -> Hashable:
    """The tables that a run ends with. The file's name, the models' order and a scheme make no difference."""
    return frozenset(
        request.key
        for survey in surveys
        for each in survey.coverage
        if each.ledger.spec.runs_model
        for request in (*each.pending.values(), *(each.ledger.scores[index].request for index in each.scored))
    )


def job_key(request: Request) -> Hashable:
    return request.key, request.wanted.tobytes()
