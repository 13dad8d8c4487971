"""Running the tasks that are not cached yet, costliest first, with progress and a way to cancel."""

import threading
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, ThreadPoolExecutor, wait
from operator import methodcaller

from engine.machine import all_cores
from engine.progress import Progress, silent
from engine.tasks.parser_study.task_cache import TaskCache
from engine.tasks.parser_study.tasks import Figures, Task

REPORT_EVERY_S = 0.25


def run_tasks(
    tasks: Sequence[Task],
    title: str,
    executor: Executor | None = None,
    workers: int | None = None,
    progress: Progress = silent,
) -> dict[Task, Figures]:
    """Without an executor they run in threads: the parser is compiled and holds no interpreter lock."""
    cache = TaskCache()
    keys = {task: task.key for task in tasks}
    results = {task: figures for task in tasks if (figures := cache.read(keys[task])) is not None}
    missing = sorted((task for task in tasks if task not in results), key=lambda task: -task.cost)
    shares = {task: float(task in results) for task in tasks}
    stopped = threading.Event()

    def run_here(task: Task) -> Figures:
        def note(_: str, done: float, total: float) -> None:
            if stopped.is_set():
                raise CancelledError
            shares[task] = done / total

        return task.run(note)

    def report() -> None:
        done = sum(task.cost * shares[task] for task in tasks)
        progress(title, done, sum(task.cost for task in tasks))

    def keep(future: Future[Figures]) -> None:
        task = pending.pop(future)
        results[task], shares[task] = future.result(), 1.0
        cache.write(keys[task], results[task])

    report()
    pool = executor or ThreadPoolExecutor(workers or all_cores())
    pending: dict[Future[Figures], Task] = {}
    try:
        for task in missing:
            pending[pool.submit(methodcaller("run") if executor else run_here, task)] = task
        while pending:
            for future in wait(pending, REPORT_EVERY_S, FIRST_COMPLETED).done:
                keep(future)
            report()
    finally:
        stopped.set()
        for future in pending:
            future.cancel()
        if not executor:
            pool.shutdown()
        for future in list(pending):
            if future.done() and not future.cancelled() and not future.exception():
                keep(future)
    return results
