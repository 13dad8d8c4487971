"""What the workers take on for a visitor, what they ask about first, and what they refuse."""

from collections.abc import Hashable
from copy import copy

from engine.errors import CpmiError
from engine.jobs.estimates import cost_in_words
from engine.jobs.job import Job, Lane
from engine.jobs.scoring import sentence_job
from engine.jobs.worker import Worker
from engine.models import hub
from engine.models.pool import ModelPool
from engine.models.spec import ModelSpec
from engine.scoring.cost import download_seconds
from engine.scoring.request import Request
from engine.scoring.service import ScoreService
from engine.tasks.sentence.ticket import Ticket
from ui.server.policy import Policy

ASK_FIRST_S = 30
NO_CORPUS_RUNS = "This classroom scores no treebanks: it shows the sentences that are scored already."


class Admission:
    """One for each server."""

    def __init__(self, policy: Policy) -> None:
        self.policy, self.service = policy, ScoreService(pool=ModelPool(policy.device))
        self.workers = {lane: Worker(policy.max_jobs) for lane in Lane}

    def under(self, policy: Policy) -> "Admission":
        """The same workers and scores, for someone with other rights."""
        other = copy(self)
        other.policy = policy
        return other

    def submit(self, job: Job, tab: str) -> Job:
        """All of a visitor's work passes here. An equal job is joined."""
        self._check(job)
        return self.workers[job.lane].submit(job, tab)

    def score(self, request: Request, tab: str, answers: dict[Hashable, bool]) -> Ticket:
        """`answers` holds, by job key, whether this visitor said to go ahead or to stop."""
        self.policy.check_words(len(request.sentence))
        [known] = self.service.lookup([request])
        if known.complete:
            return Ticket(known)
        job = sentence_job(self.service, known)
        job.goes_first = self.policy.room is not None  # the whole class waits for its teacher
        try:
            self._check(job)  # nobody is asked about what they may not do
            if question := _question(job, request, answers):
                return Ticket(known, question=question)
            # The estimate may grow, but a started job is not asked about again.
            answers |= dict.fromkeys((job.key, *(each.source for each in request.spec.models)), True)
            return Ticket(known, self.submit(job, tab))
        except CpmiError as error:
            return Ticket(known, refusal=str(error))

    def may_start_unasked(self, job: Job) -> bool:
        """Where there are no corpus runs, the policy's limits keep the work short."""
        return not self.policy.may_run_corpora or (
            job.expected_seconds <= ASK_FIRST_S and not any(map(hub.needs_download, job.models))
        )

    def find_run(self, key: Hashable, lane: Lane = Lane.MODELS) -> Job | None:
        return self.workers[lane].find(key) if self.policy.has_one_user else None

    def active_runs(self) -> list[Job]:
        """Ask before looking scores up: a run that ends in between would otherwise leave the page stale.

        A run's title names an upload and anyone who sees it can cancel it, so only the owner sees any.
        """
        jobs = self.workers[Lane.MODELS].queue() if self.policy.has_one_user else []
        return [job for job in jobs if job.is_run and job.title]  # the server's own warm-up has none

    def _check(self, job: Job) -> None:
        if job.is_run and not self.policy.may_run_corpora:
            raise CpmiError(NO_CORPUS_RUNS)
        if not (job.is_run or self.policy.may_download):
            for spec in filter(hub.needs_download, job.models):
                raise CpmiError(f"{spec.title} is not on this server. The teacher can download it.")


def _question(job: Job, request: Request, answers: dict[Hashable, bool]) -> str:
    spec = request.spec
    # A model and a parser may stand on one transformer, whose download is agreed to once.
    unasked = (each for each in spec.models if not answers.get(each.source) and hub.needs_download(each))
    waiting = sum(map(download_seconds, unasked))
    if answers.get(job.key, job.expected_seconds + waiting <= ASK_FIRST_S):
        return ""
    work = "Predicting the reference tree" if spec.is_parser else f"Scoring this with {spec.title}"
    return f"{work} will take {cost_in_words(job.expected_seconds, [request])}."


def is_long_download(spec: ModelSpec) -> bool:
    """Whether it is one to ask about first."""
    return hub.needs_download(spec) and download_seconds(spec) > ASK_FIRST_S
