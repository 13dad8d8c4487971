"""Choosing where a model runs."""

import torch

from engine.errors import CpmiError


def choose_device(name: str = "auto") -> torch.device:
    """`auto` takes CUDA, then MPS, then the CPU."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        device = torch.device(name)
    except RuntimeError as error:
        raise CpmiError(f"Unknown device {name!r}; use auto, cpu, mps, cuda or cuda:N.") from error
    counts = {"cpu": 1, "cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available())}
    if (device.index or 0) >= counts.get(device.type, 0):
        raise CpmiError(f"The device {name} is not available on this machine.")
    return device


def gpu_count(name: str) -> int:
    """How many GPUs the device `name` leaves to be shared out among workers."""
    return torch.cuda.device_count() if name in ("auto", "cuda") else 0


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA has an exception of its own for this; MPS and the CPU say it in words."""
    said = any(words in str(error) for words in ("out of memory", "can't allocate memory"))
    return said or isinstance(error, torch.OutOfMemoryError | MemoryError)
