"""What `cpmi app` settles before the dashboard starts, and hands over to it."""

import ipaddress
import json
import os
import re
from dataclasses import dataclass, fields
from urllib.parse import urlsplit

from engine.errors import CpmiError, DownloadError, log
from engine.models import hub
from engine.models.defaults import DEFAULT_MODEL, MULTILINGUAL_MODEL
from engine.models.resolve import resolve_model
from engine.progress import Progress, silent

LAUNCH_VARIABLE = "_CPMI_LAUNCH"
SHORTEST_PUBLIC_TOKEN = 16
_ADDRESS = re.compile(r"https?://([a-z\d_.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[^\s/?#]+)*/*", re.IGNORECASE)


@dataclass(frozen=True)
class Launch:
    """The defaults are for one person on their own machine."""

    classroom: bool = False  # pages never ask this, but for one of their policy's capabilities
    named_models: tuple[str, ...] = ()  # by `--model`
    max_words: int = 200
    max_upload_mb: int = 200
    max_jobs: int | None = None
    device: str = "auto"
    precision: str = "float32"
    examples: str = ""  # the path of the teacher's CoNLL-U file
    public_url: str = ""  # the students' address, with no slash at its end

    @property
    def models(self) -> tuple[str, ...]:
        """Those that may be the default. A classroom has no others."""
        return self.named_models or (DEFAULT_MODEL, MULTILINGUAL_MODEL)

    def hand_over(self) -> None:
        os.environ[LAUNCH_VARIABLE] = json.dumps({f.name: getattr(self, f.name) for f in fields(Launch)})


FOR_A_CLASS = Launch(classroom=True, max_words=40, max_upload_mb=5, max_jobs=4)


def launch_for(host: str | None) -> Launch:
    """What `cpmi app` handed over. Started any other way, it is a classroom unless on loopback."""
    if handed := os.environ.get(LAUNCH_VARIABLE):
        given = json.loads(handed)
        return Launch(**given | {"named_models": tuple(given["named_models"])})
    return Launch() if is_loopback(host or "") else FOR_A_CLASS


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def checked_public_url(given: str) -> str:
    if not _ADDRESS.fullmatch(given := given.strip()):
        raise CpmiError(f"--public-url needs an address such as https://example.org/cpmi, not {given!r}.")
    if 0 < len(os.environ.get("CPMI_TOKEN", "")) < SHORTEST_PUBLIC_TOKEN:
        raise CpmiError(
            f"With --public-url, CPMI_TOKEN needs {SHORTEST_PUBLIC_TOKEN} characters, or it could be guessed."
        )
    return urlsplit(given).geturl().rstrip("/")


def fetch_models(launch: Launch, progress: Progress = silent) -> None:
    """Download now what visitors will need, since they cannot. Without a network the class still opens."""
    # The reference parser reads the default model's vectors.
    for name in dict.fromkeys((*launch.models, DEFAULT_MODEL)):
        spec = None
        try:
            for each in filter(hub.needs_download, (spec := resolve_model(name)).models):
                hub.fetch(each, progress)
        except CpmiError as error:
            if spec is None and not isinstance(error, DownloadError):  # a wrong name
                raise
            log.warning("%s The lesson works without it, but new sentences need it.", error)
