"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from engine.models.spec import ModelSpec
    from engine.trees.decoding import Decoding

MODEL_HELP = (
    "A name from `cpmi models`, a Hugging Face id, a folder or a file. "
    "After a colon, a score from the same list may follow."
)
BY_LANGUAGE = "Without it, English gets distilbert and other languages get mbert."
GENSIM_SUFFIXES = (".model", ".gensim", ".w2v", ".kv", ".bin", ".vec")

Model = Annotated[str, typer.Option("--model", help=MODEL_HELP)]
Models = Annotated[
    list[str] | None, typer.Option("--model", help=f"{MODEL_HELP} Repeat it for several. {BY_LANGUAGE}")
]
Decoder = Annotated[
    Literal["eisner", "prim"], typer.Option(help="eisner forbids crossing arcs; prim allows them.")
]
Symmetrize = Annotated[
    Literal["sum", "max", "upper", "lower"], typer.Option(help="How a pair's two scores become one.")
]
Absolute = Annotated[bool, typer.Option("--abs", help="Take each score's absolute value first.")]
Context = Annotated[
    int, typer.Option(min=0, help="Add neighbouring sentences until there are this many words.")
]
Device = Annotated[str, typer.Option(help="auto, cpu, mps, cuda or cuda:N.")]
Precision = Annotated[
    Literal["float32", "int8", "bfloat16", "float16"],
    typer.Option(
        help="int8 is faster for BERT and its like on a CPU, with the same trees and rounded scores. "
        "16 bits can be faster on a GPU, and change some arcs."
    ),
]
TrainingPrecision = Annotated[
    Literal["float32", "bfloat16", "float16"], typer.Option(help="Of the model that gives the vectors.")
]
Workers = Annotated[
    int | None, typer.Option(metavar="N", help="Start a Dask cluster of N processes here; 1 needs no Dask.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use a running Dask cluster.")]
Width = Annotated[float, typer.Option(metavar="CM", help="The width of figures for print.")]
Seed = Annotated[int, typer.Option(min=0, help="For all that is random.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def model_from_cli(name: str) -> "ModelSpec":
    """`resolve_model`, which here alone also takes a gensim file: that format runs code when it is read."""
    from dataclasses import replace

    from engine.files import file_hash
    from engine.models.resolve import resolve_model
    from engine.paths import cache_folder

    if not (name.endswith(GENSIM_SUFFIXES) and Path(name).is_file()):
        return resolve_model(name)
    converted = cache_folder() / "word2vec" / f"{file_hash(Path(name))}.safetensors"
    if not converted.exists():
        from engine.training.word2vec import convert_gensim

        convert_gensim(Path(name), converted)
    return replace(resolve_model(str(converted)), name=name, title=Path(name).name)


def models_from_cli(names: list[str]) -> tuple["ModelSpec", ...]:
    from engine.models.resolve import with_layers

    return tuple(map(model_from_cli, with_layers(names)))


def warn_of_ignored(spec: "ModelSpec", decoding: "Decoding", context: bool) -> None:
    """Say so where an option was given that cannot change this model's result."""
    from engine.errors import log

    given = {
        "decoder": decoding.decoder != "eisner",
        "symmetrize": decoding.symmetrize != "sum",
        "abs": decoding.absolute,
        "context": context,
    }
    for option, reason in spec.refusals().items():
        if given[option]:
            log.warning("The %s option is ignored: %s", option, reason)
