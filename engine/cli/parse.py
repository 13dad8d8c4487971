"""`cpmi parse`: one sentence's matrix and tree."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import typer

from engine.cli.options import Width, model_from_cli
from engine.cli.terminal import save_or_print
from engine.errors import CpmiError
from engine.tasks.sentence.options import NO_PARSER, OUR_PARSER, Options

Picture = Literal["svg", "png", "pdf", "screen-svg", "screen-png"]
Figure = Literal[Picture, "html", "tikz", "heatmap-pdf", "heatmap-svg", "heatmap-png"]
Format = Literal["text", "json", "conllu", "reference", "csv", "methods", Figure]


def parse(
    *,
    output_format: Annotated[
        Format, typer.Option("--format", help="`reference` is its tree as CoNLL-U.")
    ] = "text",
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Write to this file.")] = None,
    width: Width = 7.7,
    **values: Any,
) -> None:
    from dataclasses import replace

    from engine.files.destination import Destination
    from engine.report.printing.page import points
    from engine.tasks.running import run_now
    from engine.tasks.sentence.files import FORMATS
    from engine.tasks.sentence.input import chosen_by
    from engine.tasks.sentence.task import export_of

    if output_format.endswith(("png", "pdf")) and not out and sys.stdout.isatty():
        raise CpmiError(f"A {output_format[-3:].upper()} cannot be shown in a terminal; add -o FILE.")
    points(width)
    values["model"] = model_from_cli(values["model"]) if values["model"] else None
    options = Options(**values)
    destination = Destination(out, _inputs(options)) if out else None
    compares_trees = output_format in (*get_args(Figure), "reference")  # the others need wait for no parser
    if compares_trees and not (options.reference or chosen_by(options).sentence.has_tree):
        options = options.changed(reference=OUR_PARSER)
    export = replace(export_of([run_now(options)]), width_cm=width)
    save_or_print(FORMATS[output_format].of(export), destination)


def _inputs(options: Options) -> list[Path]:
    from engine.tasks.inputs import input_files
    from engine.tasks.sentence.input import tree_file

    trees, specs = tree_file(options.reference), [options.model]
    if options.reference and options.reference != NO_PARSER and not trees:
        specs.append(model_from_cli(options.reference))
    return [*input_files(["demo"], filter(None, specs)), *filter(None, [trees])]
