"""Finding and downloading Hugging Face models. Whatever is on disk is used without a call outside."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

from engine.errors import CpmiError, DownloadError, first_line
from engine.models.spec import ModelSpec
from engine.progress import Progress, silent

TIMEOUT_S = 15
WATCHED_BYTES = 1e7  # a smaller file gets no progress bar
_VOCABULARY_ENDINGS = ("tokenizer.json", "vocab.txt", "vocab.json", ".model")
_SMALL_FILES = ("config.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")
_WEIGHTS = (("model", ".safetensors"), ("pytorch_model", ".bin"))  # in order of preference
_ADVICE = {
    401: "; your HF_TOKEN or login may have expired",
    403: "; a proxy, a mirror or your HF_TOKEN does not allow this model",
    429: "; it limits downloads from your address, so wait some minutes, or set HF_TOKEN",
}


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


def find(hub_id: str, revision: str = "", exists: bool = False) -> tuple[str, Path]:
    """The commit that `revision` names, and its config.json. A name that `exists` cannot be a slip."""
    config = _cached_config(hub_id, revision)
    if config is None:
        with _hub_errors(hub_id, revision, exists):
            _file_names(hub_id, revision)  # fails fast
            config = _download(hub_id, "config.json", revision or None, silent, "")
    return config.parent.name, config


def folder_on_disk(spec: ModelSpec) -> Path | None:
    """The model's folder, if all of it is here."""
    if spec.is_local:
        return Path(spec.source)
    config = _cached_config(spec.source, spec.revision)
    return config.parent if config and weight_files(config.parent) and has_vocabulary(config.parent) else None


def needs_download(spec: ModelSpec) -> bool:
    return any(each.source and folder_on_disk(each) is None for each in spec.models)


def has_vocabulary(folder: Path) -> bool:
    return any(path.name.endswith(_VOCABULARY_ENDINGS) for path in folder.iterdir())


def weight_files(folder: Path) -> list[Path]:
    """Those of one whole copy, or none."""
    for stem, ending in _WEIGHTS:
        index = folder / f"{stem}{ending}.index.json"
        names = json.loads(index.read_bytes())["weight_map"].values() if index.exists() else [stem + ending]
        files = sorted({folder / name for name in names})
        if all(file.exists() for file in files):
            return files
    return []


def fetch(spec: ModelSpec, progress: Progress = silent) -> Path:
    """The model's folder, downloaded first if need be."""
    if folder := folder_on_disk(spec):
        return folder
    with _hub_errors(spec.source, spec.revision, exists=True):
        for file in needed_files(_file_names(spec.source, spec.revision)):
            _download(spec.source, file, spec.revision, progress, f"Downloading {spec.source}")
    return find(spec.source, spec.revision, exists=True)[1].parent


def _file_names(hub_id: str, revision: str) -> list[str]:
    """What `model_info` asks, but it waits and asks again after a 429, as the downloads do."""
    from huggingface_hub import constants, utils

    utils.validate_repo_id(hub_id)
    at = f"/revision/{quote(revision, safe='')}" if revision else ""
    response = utils.http_backoff(
        "GET",
        f"{constants.ENDPOINT}/api/models/{hub_id}{at}",
        retry_on_exceptions=(),
        retry_on_status_codes=429,
        headers=utils.build_hf_headers(),
        timeout=TIMEOUT_S,
    )
    utils.hf_raise_for_status(response)
    return [file["rfilename"] for file in response.json().get("siblings") or ()]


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
def _hub_errors(hub_id: str, revision: str, exists: bool) -> Iterator[None]:
    import httpx2
    from huggingface_hub import errors

    name = f"{hub_id}@{revision}" if revision and not exists else hub_id
    try:
        try:
            yield
        except errors.LocalEntryNotFoundError as error:  # it wraps a refusal too
            raise error.__cause__ or error from None
    except errors.RevisionNotFoundError as error:
        raise CpmiError(
            f"The model {hub_id} has no revision {revision!r} on the Hugging Face hub."
        ) from error
    except errors.GatedRepoError as error:
        raise CpmiError(
            f"The model {hub_id} is gated: accept its terms on its Hugging Face page, "
            "then log in with `hf auth login` or set HF_TOKEN."
        ) from error
    except (errors.HfHubHTTPError, errors.HFValidationError) as error:
        status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else 404
        if status in (401, 404) and not exists:
            cause = "it is no catalogue name or folder, and the Hugging Face hub has no such public model"
            raise CpmiError(f"Unknown model {name!r}: {cause}.") from error
        advice = _ADVICE.get(status, "")
        raise DownloadError(
            f"Cannot download {name}: the Hugging Face hub answered {status}{advice}."
        ) from error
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
