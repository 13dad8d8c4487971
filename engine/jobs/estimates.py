"""How long a job will take and how far it has come, in the words that a visitor reads."""

from collections.abc import Sequence

from engine.jobs.job import Job, State
from engine.jobs.worker import Worker
from engine.models import hub
from engine.models.spec import ModelSpec
from engine.scoring.cost import duration
from engine.scoring.request import Request
from engine.scoring.service import ScoreService

WORTH_SAVING_S = 4


def cost_in_words(seconds: float, requests: Sequence[Request]) -> str:
    specs = {spec.source: spec for request in requests for spec in request.spec.models}.values()
    sizes = [_megabytes_to_fetch(spec) for spec in specs if hub.needs_download(spec)]
    download = f"{sum(sizes):,.0f} MB" if all(sizes) else "the weights"
    return f"{duration(seconds)}, after a download of {download}" if sizes else duration(seconds)


def _megabytes_to_fetch(spec: ModelSpec) -> float:
    """A parser's or a probe's own file is here already."""
    return max(0, spec.megabytes - (spec.weights.stat().st_size / 1e6 if spec.weights else 0))


def int8_instead(service: ScoreService, request: Request, left: float) -> float | None:
    """The seconds that the `left` share of a sentence would take in int8, if that would save some."""
    if (whole := service.int8_seconds([request])) is None:
        return None
    left = min(left, 1 - service.lookup([request])[0].fraction_done)
    return whole * left if (service.stopwatch.seconds([request]) - whole) * left > WORTH_SAVING_S else None


def status(worker: Worker, job: Job) -> str:
    if job.is_run:
        return f"{job.title}: {_run_status(worker, job)}"
    if job.state is State.RUNNING:
        is_long = job.result is not None and job.seconds_left > 3
        return (job.task or job.title) + (f", {duration(job.seconds_left)} left" if is_long else "")
    ahead, seconds = worker.place(job)
    return f"You are number {ahead + 1} in the queue; the wait is {duration(seconds)}" if ahead else job.title


def backlog(worker: Worker) -> tuple[int, float]:
    """How many visitors wait for a sentence, and the seconds until the last is served."""
    jobs = [job for job in worker.queue() if not job.is_run]
    return len({visitor for job in jobs for visitor in job.visitors}), sum(job.seconds_left for job in jobs)


def _run_status(worker: Worker, job: Job) -> str:
    if not job.task:
        starting = "loading the model" if job.models else "starting"
        return "waiting for its turn" if worker.place(job)[0] else starting
    done = job.work_done
    left = job.seconds_run * (1 - done) / done if done > 0.1 else job.seconds_left
    estimate = f", {duration(left)} left" if job.expected_seconds else ""
    return f"{job.task}, {job.fraction:.0%}{estimate}. It goes on if you leave this page."
