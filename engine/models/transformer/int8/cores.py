"""A part of each batch for each core.

Torch would share out every product, but then the kernels between the products would run on one core.
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import torch
from torch import Tensor

from engine.models.transformer.reader import Batch
from engine.models.transformer.runner import Read


def on_every_core(read: Read, batch: Batch) -> Tensor:
    cores = torch.get_num_threads()
    if cores == 1:
        return read(batch)
    return torch.cat(list(_threads(cores).map(read, _parts(batch, cores))))


def _parts(batch: Batch, count: int) -> list[Batch]:
    parts = []
    for variants in torch.arange(len(batch.hide)).tensor_split(min(count, len(batch.hide))):
        own = (variants[0] <= batch.rows) & (batch.rows <= variants[-1])
        reads = batch.rows[own] - variants[0], batch.positions[own]
        parts.append(Batch(batch.texts, batch.text[variants], batch.hide[variants], *reads))
    return parts


@cache
def _threads(cores: int) -> ThreadPoolExecutor:
    """Threads in which torch keeps to one core."""
    all_started = threading.Barrier(cores)

    def keep_to_one_core(_: int) -> None:
        torch.get_num_threads()  # torch sets a thread's number at its first use, so get that over with
        torch.set_num_threads(1)
        all_started.wait()

    threads = ThreadPoolExecutor(cores, "cpmi-int8")
    list(threads.map(keep_to_one_core, range(cores)))
    torch.set_num_threads(cores)  # the last call also sets the number for threads that start later
    return threads
