"""A Dask cluster as an ordinary executor. Dask is an extra, so it is imported only when asked for."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import ExitStack, contextmanager
from itertools import count
from typing import Any

from engine.errors import CpmiError, first_line, log
from engine.extras import require_extra
from engine.machine import all_cores

LOOPBACK = "127.0.0.1"
CONNECT_TIMEOUT_S = 10


class Cluster(Executor):
    """Tasks start in the order in which they are submitted. A lost worker's tasks go to the others."""

    def __init__(self, client: Any, is_local: bool) -> None:
        self.client, self.is_local = client, is_local
        self._executor, self._order = client.get_executor(pure=False), count()

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        import dask

        with dask.annotate(priority=-next(self._order)):
            return self._executor.submit(function, *arguments, **named)


@contextmanager
def open_cluster(workers: int | None, scheduler: str | None) -> Iterator[Cluster | None]:
    """Join `scheduler`, or start `workers` processes here. None where this process is to do the work."""
    if workers is not None and scheduler:
        raise CpmiError("Use either --workers or --scheduler, not both.")
    if workers is not None and workers < 1:
        raise CpmiError(f"The number of workers must be at least 1, not {workers}.")
    if not scheduler and (workers or 1) == 1:
        yield None
        return
    require_extra("cluster")
    import distributed

    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its faults reach us as exceptions
    with ExitStack() as stack:
        address = scheduler or stack.enter_context(_local_cluster(workers or 1))
        try:
            client = distributed.Client(address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
        except (OSError, ValueError) as error:
            raise CpmiError(f"Cannot reach the Dask scheduler at {scheduler}: {first_line(error)}") from error
        stack.callback(client.close)
        if not client.nthreads():
            log.info("The cluster has no workers yet; the work starts when one joins.")
        try:
            yield Cluster(client, is_local=not scheduler)
        except distributed.KilledWorker as error:
            raise CpmiError("Workers keep dying on one task, perhaps for lack of memory.") from error
        except (CancelledError, distributed.comm.CommClosedError) as error:
            raise CpmiError("The cluster went away. What it finished is cached: run this again.") from error


@contextmanager
def _local_cluster(workers: int) -> Iterator[Any]:
    import dask
    import distributed

    threads = max(1, all_cores() // workers)
    # Dask's own setting returns every freed tensor to the system, which makes each layer fault its pages in.
    environment = {"OMP_NUM_THREADS": threads, "MKL_NUM_THREADS": threads, "MALLOC_TRIM_THRESHOLD_": None}
    with (
        dask.config.set({"distributed.nanny.pre-spawn-environ": environment}),
        distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=0,
            host=LOOPBACK,
            dashboard_address=f"{LOOPBACK}:0",
            worker_dashboard_address=f"{LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False},
            dashboard=False,
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        yield cluster
