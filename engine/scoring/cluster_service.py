"""Scoring a corpus on a Dask cluster. Workers keep their model; tables come back and are cached here."""

import threading
from collections.abc import Sequence
from concurrent.futures import as_completed
from dataclasses import replace
from functools import cache
from pathlib import Path

from distributed import Worker, WorkerPlugin, get_worker

from engine.errors import CpmiError, TooLongError
from engine.models.hub import needed_files
from engine.models.pool import ModelPool
from engine.models.protocol import ScoreTable
from engine.models.spec import ModelSpec
from engine.progress import Progress, silent
from engine.scoring.cache import ScoreCache
from engine.scoring.cluster import Cluster
from engine.scoring.cost import operations
from engine.scoring.request import Request, tables_of, without_shared_passes
from engine.scoring.service import ScoreService

_one_at_a_time = threading.Lock()  # a worker may have several threads, and tokenizers cannot be shared


class ClusterService(ScoreService):
    def __init__(self, cluster: Cluster, device: str = "auto", gpus: int = 0) -> None:
        """With `gpus`, a local cluster's worker n takes GPU n."""
        super().__init__(pool=ModelPool(device))
        self._cluster, self._gpus = cluster, gpus

    def score_corpus(self, requests: Sequence[Request], progress: Progress = silent) -> None:
        self._send(without_shared_passes(self.unfinished(requests)), progress)
        self._send([request for request in tables_of(requests) if request.spec.layer], progress)

    def _send(self, requests: Sequence[Request], progress: Progress) -> None:
        """In the order given, so that what an unfinished run has scored is a fair sample."""
        costs = {request: operations(request) for request in self.unfinished(requests)}
        if not self._cluster.is_local:
            for spec in {request.spec for request in costs if request.spec.is_local or request.spec.weights}:
                self._cluster.client.register_plugin(_ModelFiles(spec), name=_folder_name(spec))
        futures = {}
        for request in costs:
            sent = replace(request, sentence=replace(request.sentence, rows=(), comments=()))
            futures[self._cluster.submit(_score, sent, request.key, self.pool.device, self._gpus)] = request
        done, total = 0.0, sum(costs.values())
        try:
            for future in as_completed(futures):
                request = futures.pop(future)
                try:
                    self.cache.put(request, future.result())
                except TooLongError:
                    self.note_too_long(request)
                done += costs[request]
                progress(f"Scoring with {request.spec.title}", done, total)
        finally:
            for future in futures:
                future.cancel()


class _ModelFiles(WorkerPlugin):
    """Carries a local model to each worker, to those that join later too, so they need no shared disk."""

    def __init__(self, spec: ModelSpec) -> None:
        names = (
            needed_files(sorted(path.name for path in Path(spec.source).iterdir())) if spec.is_local else []
        )
        self.folder = _folder_name(spec)
        self.files = {f"model/{name}": Path(spec.source, name).read_bytes() for name in names}
        if spec.weights:
            self.files["weights.safetensors"] = spec.weights.read_bytes()

    def setup(self, worker: Worker) -> None:
        for name, content in self.files.items():
            path = Path(worker.local_directory, self.folder, name)
            if not path.exists():  # a loaded model may have the file mapped
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        self.files = {}


def _folder_name(spec: ModelSpec) -> str:
    return f"cpmi-{spec.revision[:16]}-{spec.weights_hash[:16]}"


def _score(request: Request, key: str, device: str, gpus: int) -> ScoreTable:
    worker, spec = get_worker(), request.spec
    if (carried := Path(worker.local_directory, _folder_name(spec))).exists():
        source = str(carried / "model") if spec.is_local else spec.source
        weights = spec.weights and carried / "weights.safetensors"
        encoder = spec.encoder and replace(spec.encoder, source=source)
        spec = replace(spec, source=source, weights=weights, encoder=encoder)
    request = replace(request, spec=spec)
    if request.key != key:
        raise CpmiError("A worker runs a release of CPMI Explorer with another method; install the same one.")
    with _one_at_a_time:
        device = f"cuda:{int(worker.name) % gpus}" if gpus else device
        table = _worker_service(worker.local_directory, device).score(request).table
    if table is None:
        raise ValueError(f"{spec.name} has no table")
    return table


@cache
def _worker_service(folder: str, device: str) -> ScoreService:
    return ScoreService(ScoreCache(Path(folder, "cpmi-cache")), ModelPool(device))
