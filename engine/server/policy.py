"""What a server's visitors may do. Pages ask here about every value, whether from a control or the URL."""

import ipaddress
import json
import os
import socket
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from engine.errors import CpmiError, log
from engine.models import hub
from engine.models.catalogue import BASELINES, DEFAULT_MODEL
from engine.paths import APP_ROOT, cache_folder
from engine.progress import Progress, silent

POLICY_VARIABLE = "_CPMI_POLICY"  # how `cpmi app` hands its flags to the dashboard


@dataclass(frozen=True)
class Policy:
    """The defaults are for one person on their own machine."""

    classroom: bool = False
    models: tuple[str, ...] = (DEFAULT_MODEL,)  # the first is the default; a classroom has only these
    max_words: int = 200
    max_upload_mb: int = 200
    max_jobs: int | None = None
    device: str = "auto"
    precision: str = "float32"
    examples: str = ""  # the path of the teacher's CoNLL-U file

    @property
    def may_run_corpora(self) -> bool:
        return not self.classroom

    @property
    def may_download(self) -> bool:
        return not self.classroom

    @property
    def classroom_models(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.models, *BASELINES)))

    def check_model(self, name: str) -> None:
        """Before the name is resolved, which could touch the disk or the hub."""
        if self.classroom and name not in self.classroom_models:
            raise CpmiError("That model is not offered in this classroom. Choose one from the list.")

    def check_words(self, count: int) -> None:
        if count > self.max_words:
            place = "in this classroom" if self.classroom else "for scoring"
            raise CpmiError(f"That is {count:,} words; the limit {place} is {self.max_words}.")

    def check_upload(self, size: int) -> None:
        if size > self.max_upload_mb * 10**6:
            raise CpmiError(f"The file has {size / 1e6:,.1f} MB; the limit here is {self.max_upload_mb} MB.")

    def describe_limits(self) -> str:
        jobs = f", {self.max_jobs} waiting jobs each" if self.max_jobs else ""
        return f"{self.max_words} words a sentence, {self.max_upload_mb} MB an upload{jobs}"

    def private_folders(self) -> list[str]:
        """To be struck from messages, longest first. A pattern alone would miss names with spaces."""
        named = (Path(name).parent for name in (*self.models, self.examples))
        folders = {APP_ROOT, cache_folder(), Path(os.environ.get("CPMI_TREEBANKS", "")), *named}
        with suppress(RuntimeError):  # a user without a home
            folders.add(Path.home())
        return sorted((str(path) for path in folders if path.is_absolute() and path.name), key=len)[::-1]

    def hand_over(self) -> None:
        os.environ[POLICY_VARIABLE] = json.dumps(asdict(self))


CLASSROOM = Policy(classroom=True, max_words=40, max_upload_mb=5, max_jobs=4)


def policy_for(host: str | None) -> Policy:
    """The policy that `cpmi app` handed over. Started any other way, the address decides."""
    if handed := os.environ.get(POLICY_VARIABLE):
        fields = json.loads(handed)
        return Policy(**fields | {"models": tuple(fields["models"])})
    return Policy() if is_loopback(host or "") else CLASSROOM


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def addresses(host: str | None, port: int) -> list[str]:
    """Where the server can be opened, likeliest first. For "every interface", the system lists them."""
    hosts = [host] if host and host not in ("0.0.0.0", "::") else _network_hosts() or ["127.0.0.1"]
    return [f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}" for name in hosts]


def _network_hosts() -> list[str]:
    import psutil

    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        ipaddress.ip_address(link.address)
        for name, links in psutil.net_if_addrs().items()
        for link in links
        if name in running and link.family == socket.AF_INET
    ]
    usable = (str(address) for address in found if not (address.is_loopback or address.is_link_local))
    # Containers and VPNs tend to take the other ranges.
    return sorted(usable, key=lambda host: (not host.startswith("192.168."), not host.startswith("10.")))


def fetch_models(policy: Policy, progress: Progress = silent) -> None:
    """Download now what visitors will need, since they cannot. Without a network the class still opens."""
    from engine.models.resolve import resolve_model

    # The reference parser reads the default model's vectors.
    for name in dict.fromkeys((*policy.models, DEFAULT_MODEL)):
        spec = None
        try:
            spec = resolve_model(name)
            if hub.needs_download(spec):
                hub.fetch(spec, progress)
        except CpmiError as error:
            if spec is None and "cannot be reached" not in str(error):  # a wrong name
                raise
            log.warning("%s The lesson works without it, but new sentences need it.", error)
