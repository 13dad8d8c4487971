"""The choices that the rules leave open."""

from dataclasses import dataclass

from engine.errors import CpmiError


@dataclass(frozen=True)
class Options:
    ud_version: int | None = None  # cc: 1 or 2; None tells them apart by the labels
    passive: bool = False  # aux: passive auxiliaries belong to the verb group too

    def __post_init__(self) -> None:
        if self.ud_version not in (None, 1, 2):
            raise CpmiError(f"The UD version must be 1 or 2, not {self.ud_version}.")


DEFAULTS = Options()
