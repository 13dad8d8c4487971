"""Packs: score tables in a file that moves between machines.

A pack is a zip file. Its manifest has `format`, `version` and `models`: for each, its `identity`, the number
of its `tables`, its `file` and that file's `sha256`. The file, `N.safetensors`, has arrays named `KEY/values`
and so on, as in `tables.py`. A key is the SHA-256 of the model's identity and of what it read (`request.py`).
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.numpy import load, save

from engine.errors import CpmiError, first_line
from engine.files.destination import PACKERS, Destination
from engine.scoring.disk_store import Entry
from engine.scoring.tables import from_arrays, to_arrays
from engine.treebank.unpack import file_bytes, unpack

FORMAT_NAME = "cpmi-pack"
FORMAT_VERSION = 1
SUFFIX = ".cpmipack"
MANIFEST = "manifest.json"
MAX_UNPACKED_BYTES = 2 * 10**9
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    SafetensorError,
    EOFError,
    RuntimeError,
    KeyError,
    TypeError,
    ValueError,
)


def write_pack(path: Path, entries: Iterable[Entry]) -> None:
    """The same entries always give the same bytes."""
    by_model: dict[str, dict[str, Any]] = defaultdict(dict)
    for key, model, table in entries:
        by_model[model] |= {f"{key}/{name}": array for name, array in to_arrays(table).items()}
    members, listed = {}, []
    for number, (model, arrays) in enumerate(sorted(by_model.items())):
        data = members[f"{number}.safetensors"] = save(arrays)
        listed.append(
            {
                "identity": json.loads(model),
                "tables": sum(name.endswith("/values") for name in arrays),
                "file": f"{number}.safetensors",
                "sha256": hashlib.sha256(data).hexdigest(),
            }
        )
    manifest = json.dumps({"format": FORMAT_NAME, "version": FORMAT_VERSION, "models": listed}, indent=1)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in {MANIFEST: manifest.encode(), **members}.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    Destination(path).write(buffer.getvalue())


def pack_counts(path: Path) -> dict[str, int]:
    """How many tables it holds for each model identity, from the manifest alone."""
    with _opened(path) as (_, models):
        return {_identity(model): int(model["tables"]) for model in models}


def read_pack(path: Path) -> list[Entry]:
    """Every table, or a refusal: never a part."""
    entries = []
    with _opened(path) as (archive, models):
        for model in models:
            data = archive.read(model["file"])
            if hashlib.sha256(data).hexdigest() != model["sha256"]:
                raise ValueError(f"the checksum of {model['file']} does not match")
            by_key: dict[str, dict[str, Any]] = defaultdict(dict)
            for name, array in load(data).items():
                key, _, field = name.partition("/")
                by_key[key][field] = array
            identity = _identity(model)
            entries += [Entry(key, identity, from_arrays(arrays)) for key, arrays in sorted(by_key.items())]
    return entries


def _identity(model: dict[str, Any]) -> str:
    return json.dumps(dict(model["identity"]), sort_keys=True)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, list[dict[str, Any]]]]:
    try:
        is_packed = path.suffix.lower() in PACKERS
        with zipfile.ZipFile(
            io.BytesIO(unpack(file_bytes(path), str(path))) if is_packed else path
        ) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise CpmiError(f"The pack {path} unpacks to more than 2 GB; export one model at a time.")
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] != FORMAT_NAME:
                raise ValueError("its manifest is of another format")
            if manifest["version"] > FORMAT_VERSION:
                raise CpmiError(
                    f"The pack {path} has format {manifest['version']}, newer than this release reads "
                    f"({FORMAT_VERSION}); update CPMI Explorer."
                )
            yield archive, manifest["models"]
    except OSError as error:
        raise CpmiError(f"Cannot read the pack {path}: {error.strerror}.") from error
    except _DAMAGE as error:
        raise CpmiError(f"{path} is damaged or not a pack: {first_line(error)}.") from error
