"""One background thread owns the models. Pages submit jobs and poll them."""

import math
import threading
import time
from collections.abc import Callable, Generator, Hashable, Iterator
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Any

from engine.errors import CpmiError, log
from engine.progress import Progress
from engine.scoring.scores import Scores

# A page polls several times a second, so this long a silence means that its tab was closed.
PATIENCE_S = 10.0
TURN_S = 5.0  # then a sentence queues again, so that a long one cannot hold up a class
FINISHED_JOBS_KEPT = 200
Work = Callable[[Progress], Iterator[Any]]


class Priority(IntEnum):
    """A job gives way, between two batches, to any job of a lower number."""

    MOMENT = 0  # one forward pass: a parse, top guesses
    SENTENCE = 1
    CORPUS = 2  # goes on when nobody watches; the shortest goes first


class State(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class _CancelledError(Exception):
    pass


class Job:
    """Written by the worker, read by anyone."""

    def __init__(self, key: Hashable, work: Work, priority: Priority, seconds: float, title: str) -> None:
        self.key, self.priority, self.title = key, priority, title
        self.expected_seconds = seconds
        self.state = State.WAITING
        self.result: Any = None  # the latest value that the work yielded
        self.error = ""
        self.task, self.done, self.total = "", 0.0, 0.0
        self.work_done = 0.0  # `fraction` as the last step ended, so never that of a download on the way
        self.submitted_at = time.monotonic()
        self.seconds_run = self._turn_began = 0.0
        self.watchers: dict[str, float] = {}  # visitor → when they last asked
        self._ended = threading.Event()
        self._cancelled = False
        self._steps: Iterator[Any] = _started(work, self._report)

    @property
    def active(self) -> bool:
        return not self._ended.is_set()

    @property
    def fraction(self) -> float:
        return min(1.0, self.done / self.total) if self.total else 0.0

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.expected_seconds - self.seconds_run)

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the job ended in that time."""
        return self._ended.wait(seconds)

    def cancel(self) -> None:
        """It stops after the batch in hand. What it has computed stays in the cache."""
        self._cancelled = True

    def is_unwanted(self, patience: float) -> bool:
        last_seen = max(list(self.watchers.values()), default=float("-inf"))
        return self._cancelled or (
            self.priority < Priority.CORPUS and time.monotonic() - last_seen > patience
        )

    def step(self) -> None:
        self.state, started = State.RUNNING, time.perf_counter()
        try:
            self.result = next(self._steps)
            self.work_done = self.fraction
        except StopIteration:
            self.end(State.DONE)
        except _CancelledError:
            self.end(State.CANCELLED)
        except CpmiError as error:
            self.error = str(error)
            self.end(State.FAILED)
        except Exception as error:  # one job's fault must not end the thread that all share
            log.exception("A background job failed.")
            self.error = f"Something went wrong ({type(error).__name__}); the server's log has the details."
            self.end(State.FAILED)
        self.seconds_run += time.perf_counter() - started

    def give_way_after(self, seconds: float) -> None:
        if (
            self.active
            and self.priority is Priority.SENTENCE
            and self.seconds_run - self._turn_began > seconds
        ):
            self.state, self._turn_began = State.WAITING, self.seconds_run

    def end(self, state: State) -> None:
        if isinstance(self._steps, Generator):
            self._steps.close()
        self.state = state
        self._ended.set()

    def _report(self, task: str, done: float, total: float) -> None:
        self.task, self.done, self.total = task, done, total
        if self._cancelled:
            raise _CancelledError


@dataclass(frozen=True)
class Ticket:
    """A request's scores so far, and the job that adds to them or the reason why there is none."""

    known: Scores
    job: Job | None = None
    refusal: str = ""
    question: str = ""  # to be answered before a slow job starts

    @property
    def scores(self) -> Scores:
        latest = self.job.result if self.job else None
        return Scores(self.known.request, latest.table) if latest else self.known

    @property
    def error(self) -> str:
        return self.refusal or (self.job.error if self.job else "")


def _started(work: Work, progress: Progress) -> Iterator[Any]:
    """Nothing of the work runs before the worker's first step, even if it is no generator."""
    yield from work(progress)


class Worker:
    """Equal requests share a job. Within a priority visitors take turns, a job or `turn` seconds each."""

    def __init__(
        self, max_waiting: int | None = None, patience: float = PATIENCE_S, turn: float = TURN_S
    ) -> None:
        self._max_waiting, self._patience, self._turn_seconds = max_waiting, patience, turn
        self._jobs: dict[Hashable, Job] = {}  # oldest first
        self._turns: dict[str, int] = {}  # visitor → when they were last served
        self._turn = 0
        self._changed = threading.Condition()
        threading.Thread(target=self._serve, name="cpmi-worker", daemon=True).start()

    def submit(
        self, key: Hashable, work: Work, visitor: str, priority: Priority, seconds: float = 0, title: str = ""
    ) -> Job:
        """The job for `key`: the one there is, even if it has ended, or a new one. Asking keeps it alive."""
        with self._changed:
            job = self._jobs.get(key)
            if job is None or job.state is State.CANCELLED or (job.active and job._cancelled):
                self._check_share(visitor)
                if job is not None and job.active:  # it still has to be wound up
                    self._jobs[object()] = job
                self._jobs.pop(key, None)
                job = self._jobs[key] = Job(key, work, priority, seconds, title)
            job.watchers[visitor] = time.monotonic()
            self._changed.notify()
            return job

    def find(self, key: Hashable) -> Job | None:
        return self._jobs.get(key)

    def forget(self, job: Job) -> None:
        """Let an ended job be submitted afresh."""
        with self._changed:
            if not job.active and self._jobs.get(job.key) is job:
                del self._jobs[job.key]

    def keep_only(self, visitor: str, keys: set[Hashable]) -> None:
        """The visitor has moved on from their other sentences; any that nobody else awaits are cancelled."""
        with self._changed:
            for job in self._jobs.values():
                is_left = job.priority < Priority.CORPUS and job.key not in keys
                if is_left and job.watchers.pop(visitor, None) is not None and not job.watchers:
                    job.cancel()

    def queue(self) -> list[Job]:
        """The active jobs, in the order in which they will run."""
        with self._changed:
            waiting = [job for job in self._jobs.values() if job.active]
            turns = dict(self._turns)
            order: list[Job] = []
            while waiting:
                job = min(waiting, key=lambda job: _urgency(job, turns))
                if job.state is State.WAITING and job.priority > Priority.MOMENT:
                    turns |= dict.fromkeys(job.watchers, self._turn + len(order) + 1)
                waiting.remove(job)
                order.append(job)
            return order

    def place(self, job: Job) -> tuple[int, float]:
        """How many jobs are ahead of this one, and the seconds they are expected to take."""
        queue = self.queue()
        ahead = queue[: queue.index(job)] if job in queue else []
        return len(ahead), sum(
            min(other.seconds_left, self._turn_seconds if other.priority is Priority.SENTENCE else math.inf)
            for other in ahead
        )

    def _check_share(self, visitor: str) -> None:
        theirs = sum(job.active and visitor in job.watchers for job in self._jobs.values())
        if self._max_waiting is not None and theirs >= self._max_waiting:
            raise CpmiError(
                f"You have {theirs} jobs waiting, which is the limit here; let one of them finish."
            )

    def _serve(self) -> None:
        while True:
            job = self._next_job()
            if job.is_unwanted(self._patience):
                job.end(State.CANCELLED)
            else:
                job.step()
                job.give_way_after(self._turn_seconds)

    def _next_job(self) -> Job:
        with self._changed:
            while not (active := [job for job in self._jobs.values() if job.active]):
                self._turns.clear()
                self._changed.wait()
            for key in [key for key, job in self._jobs.items() if not job.active][:-FINISHED_JOBS_KEPT]:
                del self._jobs[key]
            unwanted = (job for job in active if job.is_unwanted(self._patience))
            job = next(unwanted, None) or min(active, key=lambda job: _urgency(job, self._turns))
            if job.state is State.WAITING and job.priority > Priority.MOMENT:
                self._turn += 1
                self._turns |= dict.fromkeys(job.watchers, self._turn)
            return job


def _urgency(job: Job, turns: dict[str, int]) -> tuple[int, bool, float]:
    if job.priority is Priority.CORPUS:  # or a pasted paragraph would wait for hours of another run
        return job.priority, False, job.seconds_left
    longest_unserved = min((turns.get(visitor, 0) for visitor in job.watchers), default=0)
    return job.priority, job.state is State.WAITING, longest_unserved
