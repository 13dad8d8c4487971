"""The `cpmi` command. Commands import the engine when they run, so that `--help` is instant."""

import sys

import typer

from engine.cli import check, evaluate, schemes, transform, treebanks
from engine.cli.terminal import report_warnings
from engine.cli.train import train
from engine.errors import CpmiError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.add_typer(train, name="train")


@app.callback()
def cpmi() -> None:
    """Compare the words a language model ties together with the words that linguists link."""


app.command("eval")(evaluate.evaluate)
app.command()(check.check)
app.command()(transform.transform)
app.command()(schemes.schemes)
app.add_typer(treebanks.app, name="treebanks")


def main() -> None:
    report_warnings()
    try:
        app()
    except CpmiError as error:
        print(f"cpmi: {error}", file=sys.stderr)
        sys.exit(2)
