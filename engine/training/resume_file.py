"""The full-precision state that lets an interrupted training run go on exactly where it stopped."""

import hashlib
import json
import zlib
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import nn

from engine.errors import CpmiError, first_line
from engine.files import write_whole

FORMAT_VERSION = 1
CHECKSUM = "run/checksum"  # files from release 0.1.0 have none


class ResumeFile:
    """It is named after everything that defines the run, so another run neither reads nor replaces it."""

    def __init__(self, out: Path, run: object, network: nn.Module, optimizer: torch.optim.Optimizer) -> None:
        digest = hashlib.sha256(json.dumps([FORMAT_VERSION, run]).encode()).hexdigest()[:12]
        self.path = out.with_name(f"{out.stem}.{digest}.resume")
        self._network, self._optimizer = network, optimizer

    def save(self, epoch: int) -> None:
        tensors = {f"network/{name}": values for name, values in self._network.state_dict().items()}
        for number, moments in self._optimizer.state_dict()["state"].items():
            tensors |= {f"{number}/{name}": values for name, values in moments.items()}
        tensors["run/epoch"] = torch.tensor(epoch)
        write_whole(self.path, save(tensors | {CHECKSUM: torch.tensor(_checksum(tensors))}))

    def restore(self) -> int:
        """Load the saved state, if there is one, and return how many epochs are done."""
        if not self.path.exists():
            return 0
        parts: dict[str, dict[str, torch.Tensor]] = {}
        try:
            tensors = load(self.path.read_bytes())
            if CHECKSUM in tensors and int(tensors.pop(CHECKSUM)) != _checksum(tensors):
                raise ValueError("its checksum does not match")
            for key, values in tensors.items():
                part, name = key.split("/")
                parts.setdefault(part, {})[name] = values.clone()
            epoch = int(parts.pop("run")["epoch"])
            self._network.load_state_dict(parts.pop("network"))
            state = {int(number): moments for number, moments in parts.items()}
            self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": state})
            if epoch < 0 or not all(_fits(*each) for each in self._optimizer.state.items()):
                raise ValueError("its state does not fit the network")
        except (OSError, SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
            raise CpmiError(
                f"Cannot resume from {self.path} ({first_line(error)}). Delete it to start again."
            ) from error
        return epoch


def _checksum(tensors: dict[str, torch.Tensor]) -> int:
    checksum = 0
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].cpu().numpy().tobytes(), zlib.crc32(name.encode(), checksum))
    return checksum


def _fits(weight: object, moments: dict[str, torch.Tensor]) -> bool:
    return isinstance(weight, torch.Tensor) and all(
        moments[name].shape == weight.shape for name in ("exp_avg", "exp_avg_sq")
    )
