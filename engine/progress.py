"""How long work reports on itself, to a terminal or a page alike."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LOG_FILE_INTERVAL_S = 30

# (what is being done, amount done, amount in all). It may raise, to cancel the work.
Progress = Callable[[str, float, float], None]


def silent(task: str, done: float, total: float) -> None:
    """The `Progress` for callers who do not watch."""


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
