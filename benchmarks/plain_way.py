"""The plain way to score a sentence, which the benchmarks measure against."""

import platform
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

from engine.models.transformer.pieces import Framed

PLAIN_BATCH = 32


@torch.no_grad()
def plain_table(model: Any, framed: Framed, mask_id: int) -> np.ndarray:
    """One full forward pass for every (target piece, hidden word), and a softmax at every position."""
    bounds, size = framed.bounds.tolist(), len(framed.bounds) - 1
    tasks = [(i, j, at) for i in range(size) for j in range(size) for at in range(bounds[i], bounds[i + 1])]
    table = np.zeros((size, size))
    for start in range(0, len(tasks), PLAIN_BATCH):
        batch = tasks[start : start + PLAIN_BATCH]
        ids = torch.tensor([framed.ids] * len(batch))
        for row, (i, j, at) in enumerate(batch):
            ids[row, at : bounds[i + 1]] = mask_id
            if j != i:
                ids[row, bounds[j] : bounds[j + 1]] = mask_id
        log_probs = model(input_ids=ids.to(model.device)).logits.log_softmax(-1)
        for row, (i, j, at) in enumerate(batch):
            table[i, j] += log_probs[row, at, framed.ids[at]].item()
    return table


@torch.no_grad()
def plain_left_to_right_table(model: Any, framed: Framed) -> np.ndarray:
    """One full forward pass for every hidden word and one for none, and a softmax at every position."""
    bounds, size = framed.bounds.tolist(), len(framed.bounds) - 1
    ids = torch.tensor(framed.ids, device=model.device)
    embeddings = model.get_input_embeddings()(ids).repeat(size + 1, 1, 1)
    for hidden in range(size):
        embeddings[hidden, bounds[hidden] : bounds[hidden + 1]] = 0
    log_probs = model(inputs_embeds=embeddings).logits[:, :-1].log_softmax(-1)
    of_pieces = log_probs.gather(2, ids[1:].expand(size + 1, -1)[..., None])[..., 0].cpu().numpy()
    of_words = np.add.reduceat(of_pieces, framed.bounds[:-1] - 1, axis=1)
    return np.tril(of_words[:-1].T, -1) + np.diag(of_words[-1])


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - started, result


def processor() -> str:
    listing = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", listing.read_text()) if listing.exists() else None
    name = named[1] if named else platform.processor() or platform.machine()
    return f"{name}, {torch.backends.cpu.get_cpu_capability()}, threads: {torch.get_num_threads()}"
