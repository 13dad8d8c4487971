"""A background thread that does jobs in turn. Pages submit them and poll."""

import heapq
import math
import threading
import time
from collections.abc import Hashable

from engine.errors import CpmiError
from engine.jobs.job import Job, Priority, State, visitor_of

# A page polls several times a second, so this long a silence means that its tab was closed.
PATIENCE_S = 10.0
TURN_S = 5.0  # then a sentence queues again, so that a long one cannot hold up a class
FINISHED_JOBS_KEPT = 200
PLACES_KEPT_S = 1.0  # everyone in a long queue asks for theirs


class Worker:
    """Equal requests share a job. Within a priority visitors take turns, a job or `turn` seconds each."""

    def __init__(
        self, max_waiting: int | None = None, patience: float = PATIENCE_S, turn: float = TURN_S
    ) -> None:
        self._max_waiting, self._patience, self._turn_seconds = max_waiting, patience, turn
        self._jobs: dict[Hashable, Job] = {}  # oldest first
        self._turns: dict[str, int] = {}  # visitor or tab → when it was last served
        self._turn = 0
        self._places: tuple[float, dict[Job, tuple[int, float]]] = 0, {}
        self._changed = threading.Condition()
        threading.Thread(target=self._serve, name="cpmi-worker", daemon=True).start()

    def submit(self, new: Job, tab: str) -> Job:
        """The job with that key if there is one, or else `new`. Asking keeps it alive."""
        with self._changed:
            job = self._jobs.get(new.key)
            if job is None or job.is_spent:
                self._check_share(visitor_of(tab))
                if job is not None and job.active:  # it still has to be wound up
                    self._jobs[object()] = job
                self._jobs.pop(new.key, None)
                job = self._jobs[new.key] = new
            job.watchers[tab] = time.monotonic()
            self._changed.notify()
            return job

    def find(self, key: Hashable) -> Job | None:
        return self._jobs.get(key)

    def forget(self, job: Job) -> None:
        """Let an ended job be submitted afresh."""
        with self._changed:
            if not job.active and self._jobs.get(job.key) is job:
                del self._jobs[job.key]

    def keep_only(self, tab: str, keys: set[Hashable]) -> None:
        """The tab has moved on from its other sentences; any that nobody else awaits are cancelled."""
        with self._changed:
            for job in self._jobs.values():
                is_left = not job.is_run and job.key not in keys
                if is_left and job.watchers.pop(tab, None) is not None and not job.watchers:
                    job.cancel()

    def queue(self) -> list[Job]:
        """The active jobs, in the order in which they will run."""
        with self._changed:
            active = [job for job in self._jobs.values() if job.active]
            turns, turn = dict(self._turns), self._turn
        waiting = sorted((_urgency(job, turns), age) for age, job in enumerate(active))
        order: list[Job] = []
        while waiting:
            urgency, age = heapq.heappop(waiting)
            job = active[age]
            if (now := _urgency(job, turns)) > urgency:  # its visitor has had a turn since
                heapq.heappush(waiting, (now, age))
                continue
            order.append(job)
            if job.state is State.WAITING and job.priority > Priority.MOMENT:
                turns |= dict.fromkeys((*job.visitors, *job.watchers), turn + len(order))
        return order

    def place(self, job: Job) -> tuple[int, float]:
        """How many jobs are ahead of this one, and the seconds they are expected to take."""
        made_at, places = self._places
        if job not in places or time.monotonic() - made_at > PLACES_KEPT_S:
            places, seconds = {}, 0.0
            for ahead, other in enumerate(self.queue()):
                places[other] = ahead, seconds
                longest = self._turn_seconds if other.priority is Priority.SENTENCE else math.inf
                seconds += min(other.seconds_left, longest)
            self._places = time.monotonic(), places
        return places.get(job, (0, 0))

    def _check_share(self, visitor: str) -> None:
        theirs = sum(job.active and visitor in job.visitors for job in self._jobs.values())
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
                self._turns |= dict.fromkeys((*job.visitors, *job.watchers), self._turn)
            return job


def _urgency(job: Job, turns: dict[str, int]) -> tuple[int, bool, bool, float, int]:
    if job.is_run:  # or a pasted paragraph would wait for hours of another run
        return job.priority, False, False, job.seconds_left, 0
    last_served = ((turns.get(visitor_of(tab), 0), turns.get(tab, 0)) for tab in list(job.watchers))
    return job.priority, job.state is State.WAITING, not job.goes_first, *min(last_served, default=(0, 0))
