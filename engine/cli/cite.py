"""`cpmi cite`: what a paper needs to say about a run."""

import json
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import CpmiError


def cite(
    run: Annotated[
        Path | None, typer.Argument(help="A folder that `cpmi eval --out` filled, or its record.json.")
    ] = None,
) -> None:
    """Print BibTeX for this program and its two papers, or a methods paragraph for a run."""
    from engine.analyses.methods import bibtex, methods
    from engine.treebank.unpack import file_bytes

    if run is None:
        print(bibtex(), end="")
        return
    file = run / "record.json" if run.is_dir() else run
    try:
        print(methods(json.loads(file_bytes(file))))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise CpmiError(f"{file} is not a record that `cpmi eval --out` wrote.") from error
