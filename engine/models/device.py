"""Choosing where a model runs."""

import warnings
from functools import cache

import torch

from engine.errors import CpmiError, first_line, log
from engine.machine import all_cores

_OUT_OF_MEMORY = ("out of memory", "can't allocate memory", "not enough memory")  # MPS, Linux, Windows


def choose_device(name: str = "auto") -> torch.device:
    """`auto` takes CUDA or else MPS if that works, and otherwise the CPU."""
    device = _working_device() if name == "auto" else _named_device(name)
    if device.type == "cuda":
        torch.backends.cudnn.allow_tf32 = False  # or its LSTMs would round float32 to 10 bits
    if torch.get_num_threads() > all_cores():
        torch.set_num_threads(all_cores())
    return device


def free_after_batch(device: torch.device) -> None:
    """MPS keeps a buffer for each shape that it has met, and nearly every sentence has new ones."""
    if device.type == "mps":
        torch.mps.empty_cache()


def _named_device(name: str) -> torch.device:
    try:
        device = torch.device(name)
    except RuntimeError as error:
        raise CpmiError(f"Unknown device {name!r}; use auto, cpu, mps, cuda or cuda:N.") from error
    if (device.index or 0) >= _counts().get(device.type, 0):
        raise CpmiError(f"The device {name} is not available on this machine.")
    if fault := _fault(device):
        raise CpmiError(f"The device {name} does not work with this build of torch: {fault}")
    return device


def gpu_count(name: str) -> int:
    """How many GPUs the device `name` leaves to be shared out among workers."""
    return _counts()["cuda"] if name in ("auto", "cuda") and choose_device(name).type == "cuda" else 0


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA has an exception of its own for this; MPS and the CPU say it in words."""
    said = any(words in str(error) for words in _OUT_OF_MEMORY)
    return said or isinstance(error, torch.OutOfMemoryError | MemoryError)


@cache
def _working_device() -> torch.device:
    device = torch.device(next(kind for kind, count in _counts().items() if count))
    if fault := _fault(device):
        log.warning("Using the CPU, because the GPU does not work with this build of torch: %s", fault)
        return torch.device("cpu")
    return device


def _counts() -> dict[str, int]:
    """The best kind first."""
    return {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available()), "cpu": 1}


def _fault(device: torch.device) -> str:
    """Only a calculation tells: torch also counts GPUs that are too old for it, or whose driver is."""
    try:
        with warnings.catch_warnings(action="ignore"):  # torch's own run to many lines
            square = torch.ones(2, 2, device=device)
            (square @ square).sum().item()
    except Exception as error:  # starting CUDA raises several unrelated kinds
        return first_line(error)
    return ""
