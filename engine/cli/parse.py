"""`cpmi parse`: one sentence's matrix and tree."""

import sys
from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

from engine.cli import options
from engine.cli.terminal import save_or_print
from engine.errors import CpmiError

Figure = Literal["svg", "png", "pdf", "html", "tikz", "heatmap-pdf", "heatmap-svg", "heatmap-png"]
Format = Literal["text", "json", "conllu", "reference", "csv", Figure]


def parse(
    text: Annotated[str, typer.Argument(help="The sentence.")],
    words: Annotated[bool, typer.Option("--words", help="The text is already split at spaces.")] = False,
    punctuation: Annotated[
        bool, typer.Option("--punctuation", help="Score pairs with punctuation too.")
    ] = False,
    model: Annotated[
        str | None, typer.Option(help=f"{options.MODEL_HELP} The default follows the language.")
    ] = None,
    decoder: options.Decoder = "eisner",
    symmetrize: options.Symmetrize = "sum",
    absolute: options.Absolute = False,
    output_format: Annotated[
        Format, typer.Option("--format", help="`reference` is its tree as CoNLL-U.")
    ] = "text",
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Write to this file.")] = None,
    width: options.Width = 7.7,
    language: Annotated[
        str | None, typer.Option(help="The code of the text's language. By default it is told from the text.")
    ] = None,
    before: Annotated[str, typer.Option(help="Context that the model reads before the sentence.")] = "",
    after: Annotated[str, typer.Option(help="Context after it.")] = "",
    reference: Annotated[
        str | None,
        typer.Option(
            help="The tree to compare with: a CoNLL-U file, reference (our parser), spacy:PIPELINE or none."
        ),
    ] = None,
    normalize: Annotated[
        bool, typer.Option(help="Respell the words of a --reference file as typed text is.")
    ] = True,
    device: options.Device = "auto",
    precision: options.Precision = "float32",
    seed: options.Seed = 0,
) -> None:
    """Score one sentence and print its tree."""
    from engine.files.destination import Destination
    from engine.models.defaults import default_model
    from engine.models.pool import ModelPool
    from engine.report.printing.page import points
    from engine.scoring.request import Settings
    from engine.scoring.scores import decoding_for
    from engine.scoring.service import ScoreService
    from engine.tasks.inputs import input_files
    from engine.tasks.sentence.files import FORMATS, Export
    from engine.tasks.sentence.result import OUR_PARSER, Setup, choose_now, examine_now, tree_file
    from engine.trees.decoding import Decoding

    if output_format.endswith(("png", "pdf")) and not out and sys.stdout.isatty():
        raise CpmiError(f"A {output_format[-3:].upper()} cannot be shown in a terminal; add -o FILE.")
    points(width)
    choice, parser = choose_now(text, language or "", reference, words, normalize)
    spec = options.model_from_cli(model or default_model(choice.language))
    decoding = Decoding(decoder, symmetrize, absolute)
    decoding_for(spec, decoding)
    destination = None
    if out:
        trees = tree_file(reference) if reference else None
        parsers = [options.model_from_cli(parser)] if parser and parser != "none" else []
        inputs = input_files(["demo"], [spec, *parsers])
        destination = Destination(out, [*inputs, *filter(None, [trees])])
    options.warn_of_ignored(spec, decoding, context=bool(before or after))
    setup = Setup(spec, decoding, Settings(0, punctuation, precision, seed), before, after)
    if not parser and output_format in (*get_args(Figure), "reference"):
        parser = OUR_PARSER  # a figure compares two trees; the other formats need not wait for a parser
    result = examine_now(ScoreService(pool=ModelPool(device)), choice, setup, parser)
    export = Export(result.sentence, [result.scores], decoding, width_cm=width)
    save_or_print(FORMATS[output_format].of(export), destination)
