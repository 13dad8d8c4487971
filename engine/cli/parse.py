"""`cpmi parse`: one sentence's matrix and tree."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from engine.cli import options
from engine.cli.terminal import save_or_print
from engine.errors import CpmiError, log
from engine.progress import progress_bar

Format = Literal["text", "json", "conllu", "reference", "svg", "png", "tikz", "csv"]


def parse(
    text: Annotated[str, typer.Argument(help="The sentence.")],
    words: Annotated[bool, typer.Option("--words", help="The text is already split at spaces.")] = False,
    punctuation: Annotated[
        bool, typer.Option("--punctuation", help="Score pairs with punctuation too.")
    ] = False,
    model: options.Model = "distilbert",
    decoder: options.Decoder = "eisner",
    symmetrize: options.Symmetrize = "sum",
    absolute: options.Absolute = False,
    output_format: Annotated[
        Format, typer.Option("--format", help="`reference` is its tree as CoNLL-U.")
    ] = "text",
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Write to this file.")] = None,
    language: Annotated[
        str, typer.Option(help="The code of the language whose word splitter to use.")
    ] = "en",
    before: Annotated[str, typer.Option(help="Context that the model reads before the sentence.")] = "",
    after: Annotated[str, typer.Option(help="Context after it.")] = "",
    reference: Annotated[
        str | None,
        typer.Option(help="The tree to compare with: reference (our parser), spacy:PIPELINE or none."),
    ] = None,
    device: options.Device = "auto",
    precision: options.Precision = "float32",
    seed: options.Seed = 0,
) -> None:
    """Score one sentence and print its tree."""
    from engine.models.pool import ModelPool
    from engine.scoring.request import Settings
    from engine.scoring.scores import decoding_for
    from engine.scoring.service import ScoreService
    from engine.sentence.files import FORMATS
    from engine.sentence.input import typed_request, with_reference
    from engine.trees.decoding import Decoding

    if output_format == "png" and not out and sys.stdout.isatty():
        raise CpmiError("A PNG cannot be shown in a terminal; add -o FILE.")
    spec, decoding = options.model_from_cli(model), Decoding(decoder, symmetrize, absolute)
    decoding_for(spec, decoding)
    options.warn_of_ignored(spec, decoding, context=bool(before or after))
    settings = Settings(0, punctuation, precision, seed)
    service = ScoreService(pool=ModelPool(device))
    request = typed_request(spec, text, settings, language, words, before, after)
    # A figure compares two trees; the other formats need not wait for a parser.
    needs_tree = output_format in ("svg", "png", "tikz", "reference") or spec.copies_tree
    with progress_bar() as progress:
        request = with_reference(
            service, request, reference or ("auto" if needs_tree else "known"), language, progress
        )
        scores = service.score(request, progress)
    if scores.unknown_words:
        log.warning("%s does not know: %s", spec.title, ", ".join(map(repr, scores.unknown_words)))
    save_or_print(FORMATS[output_format].write(request.sentence, scores, decoding), out)
