"""The figures that ship in assets/schemes: our study, and the tables that the paper prints."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from engine.errors import CpmiError, first_line
from engine.files import write_whole
from engine.paths import ASSETS
from engine.tasks.parser_study.results import ParserStudy

VERSION = 1
STUDY_FILE = ASSETS / "schemes" / "study.json"
PUBLISHED_FILE = ASSETS / "schemes" / "published.json"


def shipped_studies(path: Path = STUDY_FILE) -> list[ParserStudy]:
    return [ParserStudy.from_json(stored) for stored in _read(path)["studies"]]


def write_studies(studies: Sequence[ParserStudy], path: Path = STUDY_FILE) -> None:
    """One treebank a line, so that a rebuild shows in a diff which ones moved."""
    lines = ",\n".join(json.dumps(study.to_json(), allow_nan=False) for study in studies)
    write_whole(path, f'{{"version": {VERSION}, "studies": [\n{lines}\n]}}\n')


@cache
def published() -> dict[str, Any]:
    """Wisniewski & Lacroix's results, as fractions of 1. Its `source` is the credit to show."""
    return _read(PUBLISHED_FILE)


def _read(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise CpmiError(f"Cannot read {path}: {first_line(error)}.") from error
    if stored["version"] > VERSION:
        raise CpmiError(f"{path} has format {stored['version']}, and this program reads format {VERSION}.")
    return stored
