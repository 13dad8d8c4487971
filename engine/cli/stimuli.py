"""`cpmi stimuli`: the user's own sentences, by item and condition."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.cli import options
from engine.cli.terminal import print_json, print_table
from engine.cli.transform import Encoding
from engine.errors import log
from engine.progress import progress_bar

if TYPE_CHECKING:
    import pandas as pd

    from engine.experiments.stimuli.measures import Outcome

FILE_HELP = "CSV, TSV, xlsx, JSON Lines, or one sentence a line. Square brackets mark words."
ROWS_PRINTED = 40


def stimuli(
    file: Annotated[Path, typer.Argument(help=FILE_HELP)],
    model: options.Models = None,
    language: Annotated[
        str | None, typer.Option(help="The sentences' language, as a code. Without it, it is detected.")
    ] = None,
    conditions: Annotated[
        str, typer.Option(metavar="A,B", help="The columns that each hold the sentences of one condition.")
    ] = "",
    seed: options.Seed = 0,
    device: options.Device = "auto",
    encoding: Encoding = None,
    normalize: Annotated[bool, typer.Option(help="Respell the sentences: straight quotes and so on.")] = True,
    as_json: options.AsJson = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write every row and contrast here.")
    ] = None,
) -> None:
    """Score your own sentences, and contrast their conditions."""
    from engine.experiments.stimuli.design import Form, condition_names, load_stimuli
    from engine.experiments.stimuli.measures import measure
    from engine.experiments.stimuli.tables import notes, summary
    from engine.models.defaults import default_model
    from engine.models.pool import ModelPool
    from engine.scoring.request import Settings
    from engine.scoring.service import ScoreService

    loaded = load_stimuli(file, Form(language, encoding, condition_names(conditions), normalize))
    specs = options.models_from_cli(model or [default_model(loaded.language)])
    folder = None
    if out:
        from engine.cli.inputs import input_files
        from engine.experiments.outputs import OUTCOME_FILES, write_outcome
        from engine.files.run_folder import RunFolder

        folder = RunFolder(out, OUTCOME_FILES, [file, *input_files(models=specs)])
    with progress_bar() as progress:
        outcome = measure(ScoreService(pool=ModelPool(device)), loaded, specs, Settings(seed=seed), progress)
    for note in notes(outcome):
        log.warning("%s", note)
    if folder:
        write_outcome(folder, outcome, shlex.join(["cpmi", *sys.argv[1:]]))
        log.info("Wrote the rows and their contrasts to %s.", out)
    if as_json:
        print_json(summary(outcome))
    else:
        _print_outcome(outcome)


def _print_outcome(outcome: "Outcome") -> None:
    from engine.experiments.labels import titled
    from engine.experiments.stimuli.tables import describe, tables

    print(describe(outcome))
    rows, *others = (titled(table, outcome.models) for table in tables(outcome).values())
    shown = rows[["model", "item", "condition", *outcome.measures, "sentence"]].dropna(axis=1, how="all")
    if len(rows) <= ROWS_PRINTED:
        _print(shown)
    for table in others:
        _print(table)
    print("\nScores are in nats. In brackets: 95% intervals over items.")
    if not others[1].empty:
        print("A difference is real if p holm is below 0.05.")
    if len(rows) > ROWS_PRINTED:
        print(f"--out DIR and --json give all {len(rows):,} rows.")


def _print(table: "pd.DataFrame") -> None:
    from engine.export.tables import cells, shown_columns

    if not table.empty:
        print()
        print_table([column.replace("_", " ") for column in shown_columns(table)], cells(table))
