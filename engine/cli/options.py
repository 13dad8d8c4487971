"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from engine.tasks.options import MODEL_HELP, Scored

if TYPE_CHECKING:
    from engine.models.spec import ModelSpec

GENSIM_SUFFIXES = (".model", ".gensim", ".w2v", ".kv", ".bin", ".vec")

_SCORED = Scored.model_fields

Models = Annotated[list[str] | None, typer.Option("--model", help=f"{MODEL_HELP} Repeat it for several.")]
Device = Annotated[str, typer.Option(help=_SCORED["device"].description)]
Precision = Annotated[
    Literal["float32", "int8", "bfloat16", "float16"], typer.Option(help=_SCORED["precision"].description)
]
TrainingPrecision = Annotated[
    Literal["float32", "bfloat16", "float16"], typer.Option(help="Of the model that gives the vectors.")
]
Width = Annotated[float, typer.Option(metavar="CM", help="The width of figures for print.")]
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
