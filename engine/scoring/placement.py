"""Where a corpus is scored."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.errors import log
from engine.models.pool import ModelPool
from engine.scoring.cluster import open_cluster
from engine.scoring.service import ScoreService


@contextmanager
def open_service(device: str, workers: int | None, scheduler: str | None) -> Iterator[ScoreService]:
    """Scoring in this process or on a cluster. Where there are GPUs, a local one has a worker for each."""
    gpus = 0
    if workers and workers > 1:
        from engine.models.device import gpu_count

        gpus = gpu_count(device)
    if workers and workers > gpus > 0:
        log.info("Using one worker for each GPU: %d.", gpus)
        workers = gpus
    with open_cluster(workers, scheduler) as cluster:
        if cluster is None:
            yield ScoreService(pool=ModelPool(device))
        else:
            from engine.scoring.cluster_service import ClusterService

            yield ClusterService(cluster, device, gpus)
