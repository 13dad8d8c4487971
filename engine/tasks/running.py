"""Where a task runs: in this process, whose models stay loaded from one call to the next, or on a cluster."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from engine.corpus.study import Analyst
from engine.errors import CpmiError
from engine.models.pool import ModelPool
from engine.paths import cache_folder
from engine.progress import progress_bar
from engine.report.options import TaskOptions
from engine.report.report import Report
from engine.scoring.cache import ScoreCache
from engine.scoring.placement import open_service
from engine.scoring.service import ScoreService
from engine.tasks import task_of
from engine.tasks.options import Clustered, Scored


def run_now(options: TaskOptions) -> Report:
    """For a command or a call, which waits and is told the notes."""
    with opened_analyst(options) as analyst, progress_bar() as progress:
        report: Report = task_of(options.task).run(options, analyst, progress)
    report.log_notes()
    return report


@contextmanager
def opened_analyst(options: TaskOptions) -> Iterator[Analyst]:
    device = options.device if isinstance(options, Scored) else "auto"
    here = shared_analyst(device)
    if (
        isinstance(options, Scored)
        and isinstance(options, Clustered)
        and (options.workers or options.scheduler)
    ):
        with open_service(device, options.workers, options.scheduler) as service:
            yield Analyst(service)
    else:
        yield here


def shared_analyst(device: str) -> Analyst:
    if not re.fullmatch(r"auto|(cpu|mps|cuda)(:\d+)?", device):
        raise CpmiError(f"Unknown device {device!r}; use auto, cpu, mps, cuda or cuda:N.")
    return _analyst(device, cache_folder())


@cache
def _analyst(device: str, folder: Path) -> Analyst:
    return Analyst(ScoreService(ScoreCache(folder), ModelPool(device)))
