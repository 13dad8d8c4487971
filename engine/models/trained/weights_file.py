"""One safetensors file a model: float16 tensors, and one JSON record that says what they are."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from engine.errors import CpmiError, first_line
from engine.files import write_whole
from engine.files.destination import PACKERS, Destination

FORMAT_VERSION = 1
# safetensors writes its keys in no fixed order, so a single key is what gives equal models equal bytes.
RECORD_KEY = "cpmi"

# For each kind, the settings and vocabularies without which it cannot be rebuilt.
_NEEDS: dict[str, tuple[dict[str, type], tuple[str, ...]]] = {
    "lstm": ({"cell": str, "width": int, "layers": int, "chunk": int}, ("words",)),
    "word2vec": ({"width": int}, ("words",)),
    "probe": ({"tagset": str, "bottleneck": bool, "encoder_width": int}, ("tags",)),
    "reference": ({"encoder_layers": list, "encoder_width": int, "width": int}, ("labels", "upos", "xpos")),
}


@dataclass(frozen=True)
class WeightsInfo:
    kind: str  # lstm, word2vec, probe or reference
    settings: dict[str, Any]
    vocabularies: dict[str, list[str]] = field(repr=False)
    quality: dict[str, float] = field(default_factory=dict)
    encoder: str = ""  # the frozen model under a probe or a parser
    encoder_revision: str = ""
    parameters: int = 0  # counted from the tensors


def write_weights(path: Path, info: WeightsInfo, tensors: Mapping[str, NDArray[Any]]) -> WeightsInfo:
    with np.errstate(over="ignore"):
        halves = {name: np.array(values, np.float16, order="C") for name, values in tensors.items()}
    if not all(
        np.isfinite(values).all() for values in (*halves.values(), np.array([*info.quality.values()]))
    ):
        raise CpmiError(f"{path} was not written: the model holds numbers that are infinite or undefined.")
    record = {"format_version": FORMAT_VERSION, **asdict(info)}
    del record["parameters"]
    write_whole(path, save(halves, {RECORD_KEY: json.dumps(record)}))
    return replace(info, parameters=sum(values.size for values in halves.values()))


def require_writable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Find out before a long run, not after it, that its result could not be kept."""
    if path.suffix.lower() in PACKERS:
        raise CpmiError(f"A model is read in place, so it cannot be packed. Leave {path.suffix} off {path}.")
    Destination(path, inputs)


def read_info(path: Path) -> WeightsInfo:
    """What a file holds, from its header alone."""
    with _opened(path) as file:
        return _info(path, file)


def read_weights(path: Path, kind: str) -> tuple[WeightsInfo, dict[str, NDArray[np.float32]]]:
    with _opened(path) as file:
        info = _info(path, file)
        if info.kind != kind:
            raise CpmiError(f"{path} holds a model of the kind '{info.kind}', not '{kind}'.")
        tensors = {name: file.get_tensor(name).astype(np.float32) for name in file.offset_keys()}
    if not all(np.isfinite(values).all() for values in tensors.values()):
        raise damaged(path, "some weights are infinite or undefined")
    return info, tensors


def damaged(path: Path, reason: str) -> CpmiError:
    return CpmiError(f"{path} is damaged: {reason}.")


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        Path(path).open("rb").close()  # safetensors gives no usable reason for a file it cannot open
        with safe_open(path, "numpy") as file:
            yield file
    except OSError as error:
        raise CpmiError(f"Cannot read {path}: {error.strerror or first_line(error)}.") from error
    except SafetensorError as error:
        raise CpmiError(f"{path} is damaged, or is no safetensors file ({first_line(error)}).") from error


def _info(path: Path, file: Any) -> WeightsInfo:
    text = (file.metadata() or {}).get(RECORD_KEY)
    if text is None:
        raise CpmiError(f"{path} was not made by `cpmi train`. Give a Hugging Face model by its folder.")
    tensors = [file.get_slice(name) for name in file.offset_keys()]
    try:
        record = json.loads(text)
        version = record.pop("format_version")
        if version > FORMAT_VERSION:
            raise CpmiError(
                f"{path} has weights format {version}, and this CPMI Explorer reads up to {FORMAT_VERSION}: "
                "upgrade it."
            )
        info = WeightsInfo(**record, parameters=sum(math.prod(tensor.get_shape()) for tensor in tensors))
        complete = _is_complete(info)
    except (ValueError, TypeError, KeyError, AttributeError):
        complete = False
    if not complete:
        raise damaged(path, "its description of the model is incomplete")
    if any(tensor.get_dtype() != "F16" for tensor in tensors):
        raise damaged(path, "its weights are not float16")
    return info


def _is_complete(info: WeightsInfo) -> bool:
    settings, vocabularies = _NEEDS[info.kind]
    return (
        all(isinstance(info.settings[name], expected) for name, expected in settings.items())
        and all({type(entry) for entry in info.vocabularies[name]} == {str} for name in vocabularies)
        and all(math.isfinite(figure) for figure in info.quality.values())
        and isinstance(info.encoder, str)
        and isinstance(info.encoder_revision, str)
    )
