"""`cpmi eval`: models' trees against a treebank's."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from engine.analyses.registry import ANALYSES, analysis_named
from engine.cli import options
from engine.cli.terminal import print_json, print_table
from engine.cli.transform import RULE_NAMES, Encoding
from engine.errors import CpmiError, log
from engine.progress import progress_bar

if TYPE_CHECKING:
    from engine.corpus.comparison import Comparison
    from engine.corpus.study import Survey

Count = int | None
OUT_HELP = f"Write the matrices, a report and every analysis here: {', '.join(ANALYSES)}."


def evaluate(
    treebank: Annotated[
        str,
        typer.Argument(
            help="A treebank file, a UD folder, demo, a catalogue name, or raw text in a .txt file."
        ),
    ],
    model: options.Models = None,
    decoder: options.Decoder = "eisner",
    symmetrize: options.Symmetrize = "sum",
    absolute: options.Absolute = False,
    context: options.Context = 0,
    ids: Annotated[str | None, typer.Option(metavar="A,B", help="Only these sent_ids.")] = None,
    min_words: Annotated[Count, typer.Option(metavar="N", help="Only sentences of N words or more.")] = None,
    max_words: Annotated[
        Count, typer.Option(metavar="N", help="Only sentences of N words or fewer, without punctuation.")
    ] = None,
    limit: Annotated[Count, typer.Option(metavar="N", help="Only the first N sentences.")] = None,
    sample: Annotated[Count, typer.Option(metavar="N", help="Only N sentences, drawn by the seed.")] = None,
    every: Annotated[Count, typer.Option(metavar="N", help="Only one sentence in N.")] = None,
    cached: Annotated[
        bool, typer.Option("--cached", help="Run no model: count the largest fair sample that is scored.")
    ] = False,
    scheme: Annotated[
        list[str] | None,
        typer.Option(metavar="RULE", help=f"{RULE_NAMES}, or a second gold file. Rules apply in order."),
    ] = None,
    versus: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another treebank, or rules joined by +, to set side by side."),
    ] = None,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    precision: options.Precision = "float32",
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    encoding: Encoding = None,
    normalize: Annotated[
        bool, typer.Option(help="Respell the words as typed text is: straight quotes and so on.")
    ] = True,
    as_json: options.AsJson = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help=OUT_HELP)] = None,
    figures: Annotated[
        Literal["pdf", "svg", "png"] | None, typer.Option(help="With --out, draw each analysis for print.")
    ] = None,
    width: options.Width = 7.7,
) -> None:
    """Score a treebank: how many of its arcs do the models' trees have?"""
    from engine.analyses.summary import summary
    from engine.corpus.corpus import named_scheme
    from engine.corpus.raw_text import treebank_or_text
    from engine.corpus.selection import Selection
    from engine.corpus.study import Analyst, Study
    from engine.corpus.versus import evaluated, rules_in
    from engine.export.printing.page import points
    from engine.models.catalogue import BASELINES
    from engine.scoring.placement import open_service
    from engine.scoring.request import Settings
    from engine.treebank.normalize import normalize_treebank
    from engine.trees.decoding import Decoding

    decoding = Decoding(decoder, symmetrize, absolute)
    settings = Settings(context, precision=precision, seed=seed)
    named = () if ids is None else tuple(each.strip() for each in ids.strip(", ").split(","))
    selection = Selection(named, min_words, max_words, limit, sample, every)
    specs = options.models_from_cli(model or [])
    points(width)
    if figures and not out:
        raise CpmiError("--figures needs a folder to write to; add --out DIR.")
    folder = None
    if out:
        from engine.analyses.outputs import output_folder, write_outputs
        from engine.cli.inputs import input_files

        others = [name for name in versus or () if not rules_in(name)]
        inputs = input_files([treebank, *(scheme or ()), *others], specs)
        folder = output_folder(out, len(set(specs)) or 1, inputs, figures)
    with open_service(device, workers, scheduler) as service, progress_bar() as progress:
        analyst = Analyst(service)
        source = treebank_or_text(service, treebank, encoding, progress)
        gold = named_scheme(scheme or (), progress)
        study = Study(
            normalize_treebank(source) if normalize else source, specs, decoding, settings, selection, gold
        )
        survey, comparison = evaluated(
            analyst, study, versus or (), encoding=encoding, cached=cached, progress=progress
        )
    for spec in survey.study.models:
        if spec.name not in BASELINES:
            options.warn_of_ignored(spec, decoding, context > 0)
    if folder:
        command = shlex.join(["cpmi", *sys.argv[1:]])
        write_outputs(folder, survey, comparison, command, device, figures, width)
        log.info("Wrote the analyses to %s; report.html shows them.", out)
    if as_json:
        print_json(summary(survey, comparison))
    else:
        _print_accuracy(survey, comparison)
        _print_versus(comparison)


def _print_accuracy(survey: "Survey", comparison: "Comparison") -> None:
    from engine.analyses.accuracy import accuracy
    from engine.analyses.summary import describe
    from engine.export.tables import cell, records

    def both(row: dict, reach: str) -> str:
        return " | ".join(cell(row, f"{reach}_{kind}").value.rjust(5) for kind in ("precision", "recall"))

    print(describe(survey, comparison), end="\n\n")
    print_table(
        ("model", "correct", "UUAS", "margin over adjacent", "length 1 P | R", "longer P | R", "separation"),
        (
            (
                *(cell(row, c) for c in ("model", "correct", "uuas", "margin")),
                both(row, "near"),
                both(row, "far"),
                cell(row, "separation"),
            )
            for row in records(accuracy(comparison))
        ),
    )
    print("\nIn brackets: 95% jackknife intervals over sentences. P | R: precision and recall.")
    print("Separation: how often an arc outscores another pair alike in distance and tags; 0.5 is chance.")


def _print_versus(comparison: "Comparison") -> None:
    from engine.export.tables import cell, heading, records

    for name, columns in (
        ("side_by_side", ("setting", "model", "sentences", "uuas", "margin")),
        (
            "difference_of_differences",
            ("model", "other", "setting", "lead", "versus", "versus_lead", "difference", "p_holm"),
        ),
    ):
        if rows := records((analysis := analysis_named(name)).table(comparison)):
            print(f"\n{analysis.title}\n")
            print_table([*map(heading, columns)], ([cell(row, column) for column in columns] for row in rows))
