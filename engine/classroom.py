"""What a server's visitors may do. Pages ask here about every value, whether from a control or the URL."""

import ipaddress
import json
import os
from dataclasses import asdict, dataclass

from engine.errors import CpmiError
from engine.models.catalogue import BASELINES, DEFAULT_MODEL

POLICY_VARIABLE = "_CPMI_POLICY"  # how `cpmi app` hands its flags to the dashboard
CLASSROOM_WORDS, CLASSROOM_UPLOAD_MB, CLASSROOM_JOBS = 40, 5, 4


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

    def hand_over(self) -> None:
        os.environ[POLICY_VARIABLE] = json.dumps(asdict(self))


def policy_for(host: str | None) -> Policy:
    """The policy that `cpmi app` handed over. Started any other way, the address decides."""
    if handed := os.environ.get(POLICY_VARIABLE):
        fields = json.loads(handed)
        return Policy(**fields | {"models": tuple(fields["models"])})
    if is_loopback(host or ""):
        return Policy()
    return Policy(True, (DEFAULT_MODEL,), CLASSROOM_WORDS, CLASSROOM_UPLOAD_MB, CLASSROOM_JOBS)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
