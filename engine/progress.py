"""How long work reports on itself, to a terminal or a page alike."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from typing import TypeVar

LOG_FILE_INTERVAL_S = 30
ASK_AGAIN_S = 0.5
Result = TypeVar("Result")

# (what is being done, amount done, amount in all). It may raise, to cancel the work.
Progress = Callable[[str, float, float], None]


def silent(task: str, done: float, total: float) -> None:
    """The `Progress` for callers who do not watch."""


def cancellably(work: Callable[[Progress], Result], progress: Progress, task: str) -> Result:
    """For work that can hang, as a download can. It runs in a thread, while this one repeats its last report.

    So `progress` can cancel it at any time. The thread then ends at its own next report.
    """
    outcome: Future[Result] = Future()
    last, is_wanted = (task, 0.0, 0.0), True

    def report(task: str, done: float, total: float) -> None:
        nonlocal last
        if not is_wanted:
            raise CancelledError  # no OSError, which a download would take for a reason to retry
        last = task, done, total

    def run() -> None:
        try:
            outcome.set_result(work(report))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        while wait([outcome], ASK_AGAIN_S).not_done:
            progress(*last)
    finally:
        is_wanted = False
    return outcome.result()


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar with the time left on a terminal; in a log file, a line now and then."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeRemainingColumn(),
    )
    with rich.Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        speed_estimate_period=600,
    ) as bars:
        bar = bars.add_task("", visible=False)

        def report(task: str, done: float, total: float) -> None:
            if bars.tasks[0].description != task:
                bars.reset(bar, description=task, completed=int(done), visible=True)
            bars.update(bar, completed=done, total=total or None)

        yield report


def _progress_lines() -> Progress:
    starts: dict[str, tuple[float, float]] = {}
    printed = time.monotonic()

    def report(task: str, done: float, total: float) -> None:
        nonlocal printed
        now = time.monotonic()
        since, done_then = starts.setdefault(task, (now, done))
        if now - printed >= LOG_FILE_INTERVAL_S and done_then < done < total:
            left = (now - since) * (total - done) / (done - done_then)
            print(f"{task}: {done / total:.0%}, about {left / 60:.1f} min left", file=sys.stderr)
            printed = now

    return report
