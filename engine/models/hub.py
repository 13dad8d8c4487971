"""Finding and downloading Hugging Face models. Whatever is on disk is used without a call outside."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.errors import CpmiError, DownloadError, first_line
from engine.models.spec import ModelSpec
from engine.progress import Progress, silent

TIMEOUT_S = 15
WATCHED_BYTES = 1e7  # a smaller file gets no progress bar
_VOCABULARY_ENDINGS = ("tokenizer.json", "vocab.txt", "vocab.json", ".model")
_SMALL_FILES = ("config.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")
_WEIGHTS = (("model", ".safetensors"), ("pytorch_model", ".bin"))  # in order of preference


def needed_files(names: Sequence[str]) -> list[str]:
    """Of a repository's files, those that scoring reads, with one copy of the weights at the end."""
    names = [name for name in names if "/" not in name]
    endings = (*_VOCABULARY_ENDINGS, "merges.txt", ".codes")
    small = [name for name in names if name in _SMALL_FILES or name.endswith(endings)]
    for stem, ending in _WEIGHTS:
        weights = [n for n in names if n.startswith(stem) and n.endswith((ending, f"{ending}.index.json"))]
        if weights:
            return small + weights
    return small


def find(hub_id: str, revision: str = "") -> tuple[str, Path]:
    """The commit that `revision` names, and that commit's config.json."""
    config = _cached_config(hub_id, revision)
    if config is None:
        import huggingface_hub

        with _hub_errors(hub_id, revision):
            huggingface_hub.model_info(hub_id, revision=revision or None, timeout=TIMEOUT_S)  # fails fast
            config = _download(hub_id, "config.json", revision or None, silent, "")
    return config.parent.name, config


def folder_on_disk(spec: ModelSpec) -> Path | None:
    """The model's folder, if all of it is here."""
    if spec.is_local:
        return Path(spec.source)
    config = _cached_config(spec.source, spec.revision)
    return config.parent if config and has_weights(config.parent) and has_vocabulary(config.parent) else None


def needs_download(spec: ModelSpec) -> bool:
    return bool(spec.source) and folder_on_disk(spec) is None


def has_vocabulary(folder: Path) -> bool:
    return any(path.name.endswith(_VOCABULARY_ENDINGS) for path in folder.iterdir())


def has_weights(folder: Path) -> bool:
    for stem, ending in _WEIGHTS:
        index = folder / f"{stem}{ending}.index.json"
        files = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else [stem + ending]
        if all((folder / file).exists() for file in files):
            return True
    return False


def fetch(spec: ModelSpec, progress: Progress = silent) -> Path:
    """The model's folder, downloaded first if need be."""
    if folder := folder_on_disk(spec):
        return folder
    import huggingface_hub

    with _hub_errors(spec.source, ""):
        info = huggingface_hub.model_info(spec.source, revision=spec.revision, timeout=TIMEOUT_S)
        for file in needed_files([sibling.rfilename for sibling in info.siblings or ()]):
            _download(spec.source, file, spec.revision, progress, f"Downloading {spec.source}")
        return find(spec.source, spec.revision)[1].parent


def _cached_config(hub_id: str, revision: str) -> Path | None:
    import huggingface_hub

    try:
        found = huggingface_hub.try_to_load_from_cache(hub_id, "config.json", revision=revision or None)
    except (OSError, ValueError):  # not a well-formed id or revision
        return None
    return Path(found) if isinstance(found, str) else None


def _download(hub_id: str, file: str, revision: str | None, progress: Progress, task: str) -> Path:
    import huggingface_hub
    from tqdm import tqdm

    furthest = 0.0

    class Reporter(tqdm):
        """Xet makes two, for the bytes received and for those written. The one that is ahead counts."""

        def __init__(self, **settings: Any) -> None:
            super().__init__(**settings | {"disable": True})
            self.size = self.total or 0  # Xet goes on to change `total`

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest
            self.n += n or 0
            furthest = max(furthest, min(self.n, self.size))
            if self.size > WATCHED_BYTES:
                progress(f"{task} ({self.size / 1e6:,.0f} MB)", furthest, self.size)

    return Path(huggingface_hub.hf_hub_download(hub_id, file, revision=revision, tqdm_class=Reporter))


@contextmanager
def _hub_errors(hub_id: str, revision: str) -> Iterator[None]:
    import httpx2
    from huggingface_hub import errors

    name = f"{hub_id}@{revision}" if revision else hub_id
    try:
        yield
    except errors.GatedRepoError as error:
        raise CpmiError(
            f"The model {hub_id} is gated: accept its terms on its Hugging Face page, "
            "then log in with `hf auth login` or set HF_TOKEN."
        ) from error
    except (errors.HfHubHTTPError, errors.HFValidationError) as error:
        status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else 404
        if status in (401, 403, 404):
            cause = "it is no catalogue name or folder, and the Hugging Face hub has no such public model"
            raise CpmiError(f"Unknown model {name!r}: {cause}.") from error
        raise DownloadError(f"Cannot download {name}: the Hugging Face hub answered {status}.") from error
    except (httpx2.TransportError, errors.OfflineModeIsEnabled, errors.LocalEntryNotFoundError) as error:
        raise DownloadError(
            f"The model {name} is not on this machine, and the Hugging Face hub cannot be reached."
        ) from error
    except (RuntimeError, ConnectionError) as error:  # from Xet, which fetches large files from other hosts
        raise DownloadError(
            f"Cannot download {name}: {first_line(error).rstrip('.')}. "
            "Try again, or set HF_HUB_DISABLE_XET=1 to download by plain HTTPS."
        ) from error
    except OSError as error:
        raise DownloadError(f"Cannot download {name}: {error.strerror or first_line(error)}.") from error
