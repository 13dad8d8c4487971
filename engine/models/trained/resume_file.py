"""The full-precision state that lets an interrupted training run go on exactly where it stopped."""

import hashlib
import json
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import nn

from engine.errors import CpmiError, first_line
from engine.files import write_whole

FORMAT_VERSION = 1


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
        write_whole(self.path, save(tensors | {"run/epoch": torch.tensor(epoch)}))

    def restore(self) -> int:
        """Load the saved state, if there is one, and return how many epochs are done."""
        if not self.path.exists():
            return 0
        parts: dict[str, dict[str, torch.Tensor]] = {}
        try:
            for key, values in load(self.path.read_bytes()).items():
                part, name = key.split("/")
                parts.setdefault(part, {})[name] = values.clone()
            epoch = int(parts.pop("run")["epoch"])
            self._network.load_state_dict(parts.pop("network"))
            state = {int(number): moments for number, moments in parts.items()}
            self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": state})
        except (OSError, SafetensorError, KeyError, ValueError, RuntimeError) as error:
            raise CpmiError(
                f"Cannot resume from {self.path} ({first_line(error)}). Delete it to start again."
            ) from error
        return epoch
