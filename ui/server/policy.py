"""What a server's visitors may do. Pages ask here about every value, whether from a control or the URL."""

import os
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from engine.errors import CpmiError
from engine.launch import FOR_A_CLASS, Launch, launch_for
from engine.models.catalogue import BASELINES, CATALOGUE
from engine.models.families.recipe import split_variant
from engine.paths import APP_ROOT, cache_folder
from engine.treebank.unpack import MAX_UNPACKED_BYTES


@dataclass(frozen=True)
class Policy(Launch):
    """The defaults are for one person on their own machine."""

    max_stimuli: int | None = None  # sentences in one table of them
    may_run_corpora: bool = True
    may_download: bool = True
    may_name_models: bool = True  # any Hugging Face id, folder, file, score or spaCy pipeline
    may_see_paths: bool = True
    may_command_server: bool = True  # as Streamlit's developer menu does
    has_one_user: bool = True  # so uploads are kept on disk, and the runs are shown
    draws_provisional_trees: bool = True
    prepares_at_start: bool = False  # loads its models before the first visitor comes
    shows_invitation: bool = False  # its address and limits, in the lesson
    answers_teacher: bool = False  # is told when a sentence is set, and counts towards the class's arcs
    room: "Policy | None" = None  # for the owner of a classroom, what its students have

    def for_owner(self) -> "Policy":
        """A private start's rights. What is set for the whole process stays: downloads, uploads and jobs."""
        if not self.classroom:
            return self
        kept = "named_models device precision examples shows_invitation may_download max_upload_mb max_jobs"
        return replace(
            Policy(room=self, public_url=self.public_url),
            **{name: getattr(self, name) for name in kept.split()},
        )

    def default_model(self, language: str) -> str:
        """The first that reads the language, or else the first."""

        def reads(name: str) -> bool:  # by the catalogue alone, since resolving a name can ask the hub
            spec = CATALOGUE.get(re.split("[:@]", name)[0])
            return name not in BASELINES and (spec is None or spec.reads(language))

        first = self.models[0]
        return first if first in BASELINES else next(filter(reads, self.models), first)

    @property
    def listed_models(self) -> tuple[str, ...]:
        return tuple(CATALOGUE if self.may_name_models else dict.fromkeys((*self.models, *BASELINES)))

    @property
    def max_unpacked_bytes(self) -> int:
        return self.max_upload_mb * 10**6 if self.classroom else MAX_UNPACKED_BYTES

    def offers(self, model: str) -> bool:
        return self.may_name_models or split_variant(model)[0] in self.listed_models

    def check_model(self, name: str) -> None:
        """Before the name is resolved, which could touch the disk or the hub."""
        if not self.offers(name):
            raise CpmiError("That model is not offered in this classroom. Choose one from the list.")

    def check_words(self, count: int) -> None:
        if count > self.max_words:
            place = "in this classroom" if self.classroom else "for scoring"
            raise CpmiError(f"That is {count:,} words; the limit {place} is {self.max_words}.")

    def check_upload(self, size: int) -> None:
        if size > self.max_upload_mb * 10**6:
            raise CpmiError(f"The file has {size / 1e6:,.1f} MB; the limit here is {self.max_upload_mb} MB.")

    def describe_limits(self) -> str:
        if self.room:
            return self.room.describe_limits()
        jobs = f", {self.max_jobs} waiting jobs each" if self.max_jobs else ""
        return f"{self.max_words} words a sentence, {self.max_upload_mb} MB an upload{jobs}"

    def private_folders(self) -> list[str]:
        """To be struck from messages, longest first. A pattern alone would miss names with spaces."""
        named = (Path(name).parent for name in (*self.models, self.examples))
        folders = {APP_ROOT, cache_folder(), Path(os.environ.get("CPMI_TREEBANKS", "")), *named}
        with suppress(RuntimeError):  # a user without a home
            folders.add(Path.home())
        return sorted((str(path) for path in folders if path.is_absolute() and path.name), key=len)[::-1]


CLASSROOM = Policy(
    **asdict(FOR_A_CLASS),
    max_stimuli=100,
    may_run_corpora=False,
    may_download=False,
    may_name_models=False,
    may_see_paths=False,
    may_command_server=False,
    has_one_user=False,
    draws_provisional_trees=False,
    prepares_at_start=True,
    shows_invitation=True,
    answers_teacher=True,
)


def policy_for(host: str | None) -> Policy:
    launch = launch_for(host)
    return replace(CLASSROOM if launch.classroom else Policy(), **asdict(launch))
