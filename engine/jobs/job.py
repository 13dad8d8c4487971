"""A piece of work that goes step by step, so that it can give way, be followed and be cancelled."""

import threading
import time
from collections.abc import Callable, Collection, Generator, Hashable, Iterator
from enum import Enum, IntEnum, StrEnum, auto
from typing import Any

from engine.errors import CpmiError, log
from engine.models.spec import ModelSpec
from engine.progress import Progress

Work = Callable[[Progress], Iterator[Any]]


class Lane(Enum):
    """Each has its own worker, since a training or a download does not pause for a typed sentence."""

    MODELS = auto()
    TRAINING = auto()
    DOWNLOADS = auto()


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
    """Making one runs nothing. Once submitted, it is written by its worker and read by anyone."""

    def __init__(
        self,
        key: Hashable,
        work: Work,
        priority: Priority,
        title: str = "",
        seconds: float = 0,
        models: Collection[ModelSpec] = (),
        lane: Lane = Lane.MODELS,
    ) -> None:
        self.key, self.priority, self.title, self.models, self.lane = key, priority, title, models, lane
        self.expected_seconds = seconds
        self.goes_first = False  # among its priority, for one turn
        self.state = State.WAITING
        self.result: Any = None  # the latest value that the work yielded
        self.error = ""
        self.task, self.done, self.total = "", 0.0, 0.0
        self.work_done = 0.0  # `fraction` as the last step ended, so never that of a download on the way
        self.made_at = time.monotonic()
        self.seconds_run = self._turn_began = 0.0
        self.watchers: dict[str, float] = {}  # tab → when it last asked
        self._ended = threading.Event()
        self._cancelled = False
        self._steps: Iterator[Any] = _started(work, self._report)

    @property
    def active(self) -> bool:
        return not self._ended.is_set()

    @property
    def visitors(self) -> set[str]:
        return set(map(visitor_of, list(self.watchers)))

    @property
    def is_run(self) -> bool:
        """A run belongs to the server, so it outlasts its tab."""
        return self.priority is Priority.CORPUS

    @property
    def is_spent(self) -> bool:
        """Whether to start afresh when asked for again. Otherwise an ended job answers with what it has."""
        return self.state is State.CANCELLED or (self._cancelled if self.active else self.is_run)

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
        return self._cancelled or (not self.is_run and time.monotonic() - last_seen > patience)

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
            self.state, self._turn_began, self.goes_first = State.WAITING, self.seconds_run, False

    def end(self, state: State) -> None:
        if isinstance(self._steps, Generator):
            self._steps.close()
        self.state = state
        self._ended.set()

    def _report(self, task: str, done: float, total: float) -> None:
        self.task, self.done, self.total = task, done, total
        if self._cancelled:
            raise _CancelledError


def visitor_of(tab: str) -> str:
    """A tab is `VISITOR/TAB`. Each awaits its own jobs, but limits and turns go by the visitor."""
    return tab.partition("/")[0]


def _started(work: Work, progress: Progress) -> Iterator[Any]:
    """Nothing of the work runs before the worker's first step, even if it is no generator."""
    yield from work(progress)
