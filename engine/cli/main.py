"""The `cpmi` command. Commands import the engine when they run, so that `--help` is instant."""

import os
import sys
from typing import Annotated

import typer

from engine import __version__
from engine.cli import cache, check, models, parse, serve, site, tasks, transform, treebanks
from engine.cli.terminal import report_warnings, write_results_as_utf8
from engine.cli.train import train
from engine.errors import CpmiError
from engine.tasks import FOLDERS, options_of

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"cpmi {__version__}")
        raise typer.Exit


@app.callback()
def cpmi(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Compare the words a language model ties together with the words that linguists link."""


app.command()(serve.app)
app.command()(site.site)
for name in FOLDERS:
    kind = options_of(name)
    app.command(name)(tasks.command_of(kind) if kind.tables else tasks.with_flags(parse.parse, kind))
app.command()(tasks.rerun)
app.command()(check.check)
app.command()(transform.transform)
app.command()(models.models)
app.command()(tasks.cite)
app.add_typer(treebanks.app, name="treebanks")
app.add_typer(train, name="train")
app.add_typer(cache.app, name="cache")


def main() -> None:
    write_results_as_utf8()
    report_warnings()
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("--help", "--version")):
        arguments.insert(0, "app")
    try:
        sys.exit(app(arguments, prog_name="cpmi", standalone_mode=False))
    except CpmiError as error:
        _refuse(str(error))
    except typer.TyperException as error:  # a wrong flag or value
        _refuse(error.format_message())


def _refuse(message: str) -> None:
    print(f"cpmi: {' '.join(message.splitlines())}", file=sys.stderr)
    sys.exit(2)
