"""`cpmi treebanks`: list the treebanks that have a name, and download them."""

from typing import Annotated

import typer

from engine.cli.terminal import print_table
from engine.progress import progress_bar

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def treebanks(context: typer.Context) -> None:
    """List the treebanks that can be given by name, or download one."""
    if context.invoked_subcommand:
        return
    from engine.treebank.load import DEMO, list_treebanks

    rows = (
        (
            each.name,
            each.language,
            each.release,
            " ".join(each.splits),
            each.licence,
            "built in, model-labelled" if each.name == DEMO else "on disk" if each.on_disk else "to download",
        )
        for each in list_treebanks()
    )
    print_table(("name", "language", "release", "splits", "licence", "status"), rows)


@app.command()
def get(
    name: Annotated[str, typer.Argument(help="Any UD name: UD_English-PUD, UD_Welsh-CCG@r2.16.")],
) -> None:
    """Download a treebank, verify it and print where its files are."""
    from engine.treebank.load import get_treebank

    with progress_bar() as progress:
        paths = get_treebank(name, progress)
    print(*paths, sep="\n")
