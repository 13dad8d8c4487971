"""Rebuild assets/schemes/study.json: `python -m tools.parser_study UD_FOLDER ...`."""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from engine.errors import CpmiError, log
from engine.schemes.rules import RULES
from engine.tasks.parser_study.shipped import STUDY_FILE, write_studies
from engine.tasks.parser_study.study import run_study


def rebuild(folders: Sequence[str], path: Path = STUDY_FILE) -> None:
    """The file is replaced only at the end. Until then the runs are in the cache."""
    if not folders:
        raise CpmiError("Name the UD folders to study.")
    studies = []
    for number, folder in enumerate(folders, 1):
        log.info(f"{folder} ({number} of {len(folders)})")
        studies.append(run_study(folder, tuple(RULES)))
    write_studies(sorted(studies, key=lambda study: study.treebank), path)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    try:
        rebuild(sys.argv[1:])
    except CpmiError as error:
        log.error(error)
        sys.exit(2)
