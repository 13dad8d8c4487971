"""`cpmi check`: read a treebank and say what is in it."""

from typing import Annotated

import typer

from engine.cli.terminal import print_json, print_table
from engine.errors import log
from engine.progress import progress_bar


def check(
    file: Annotated[str, typer.Argument(help="A treebank file, a UD folder, demo or a catalogue name.")],
    encoding: Annotated[str | None, typer.Option(help="For a legacy 8-bit file, such as latin-1.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every sentence as it was read.")] = False,
) -> None:
    """Read a treebank and say what is in it, or which line is wrong."""
    from engine.treebank.load import load_treebank
    from engine.treebank.summary import as_written, repeated_ids_warning, summarize

    with progress_bar() as progress:
        treebank = load_treebank(file, encoding=encoding, progress=progress)
    if warning := repeated_ids_warning(treebank):
        log.warning("%s", warning)
    if as_json:
        print_json({"sentences": [as_written(sentence) for sentence in treebank.sentences]})
    else:
        counts = summarize(treebank).items()
        print_table(
            (treebank.title, f"{treebank.provenance} trees"), ((what, f"{n:,}") for what, n in counts)
        )
