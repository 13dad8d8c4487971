"""What the worker takes on for a visitor, what it asks about first, and what it refuses."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import NamedTuple

from engine.errors import CpmiError
from engine.models import hub
from engine.models.pool import ModelPool
from engine.scoring.cost import download_seconds
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from engine.scoring.worker import Job, Priority, Ticket, Worker
from engine.server.estimates import corpus_seconds, cost_in_words
from engine.server.policy import Policy

ASK_FIRST_S = 30
NO_CORPUS_RUNS = "This classroom scores no treebanks: it shows the sentences that are scored already."


class RunKey(NamedTuple):
    work: Hashable


class Admission:
    """One for each server."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.service, self.worker = ScoreService(pool=ModelPool(policy.device)), Worker(policy.max_jobs)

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
        if not answers.get(key, seconds + (download_seconds(spec) if download else 0) <= ASK_FIRST_S):
            cost = cost_in_words(seconds, [request])
            return Ticket(known, question=f"Scoring this with {spec.title} will take {cost}.")
        answers[key] = True  # the estimate may grow, but a started job is not asked about again
        priority, verb = (Priority.MOMENT, "Parsing") if spec.is_parser else (Priority.SENTENCE, "Scoring")
        work = partial(self.service.watched_steps, request)
        try:
            job = self.worker.submit(key, work, visitor, priority, seconds, f"{verb} with {spec.title}")
        except CpmiError as error:
            return Ticket(known, refusal=str(error))
        return Ticket(known, job)

    def start_run(self, name: Hashable, requests: Sequence[Request], title: str, visitor: str) -> Job:
        """A corpus run belongs to the server, so it outlasts a page and its tab."""
        if not self.policy.may_run_corpora:
            raise CpmiError(NO_CORPUS_RUNS)
        if ended := self.find_run(name):
            self.worker.forget(ended)
        work, seconds = partial(self.service.corpus_steps, requests), corpus_seconds(self.service, requests)
        return self.worker.submit(RunKey(name), work, visitor, Priority.CORPUS, seconds, title)

    def find_run(self, name: Hashable) -> Job | None:
        return self.worker.find(RunKey(name))

    def active_runs(self) -> list[Job]:
        """Ask before looking scores up: a run that ends in between would otherwise leave the page stale."""
        return [job for job in self.worker.queue() if isinstance(job.key, RunKey)]


def job_key(request: Request) -> Hashable:
    return request.key, request.wanted.tobytes()
