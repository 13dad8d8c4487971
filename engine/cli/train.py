"""`cpmi train`: make the models that ship, or your own."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from engine.cli.options import Device, TrainingPrecision
from engine.cli.terminal import print_table
from engine.errors import CpmiError, log
from engine.models.defaults import DEFAULT_MODEL, MULTILINGUAL_MODEL
from engine.progress import progress_bar

train = typer.Typer(help="Train Word2Vec, an LSTM, a POS probe or a reference parser.", rich_markup_mode=None)

Treebank = Annotated[str, typer.Argument(help="A catalogue name, a UD folder or a file.")]
Out = Annotated[Path, typer.Option("--out", "-o", help="The .safetensors file to write.")]
Epochs = Annotated[int, typer.Option(min=1, help="Passes over the training data.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same model.")]
Language = Annotated[str, typer.Option(help="The code of the text's language, for splitting words.")]
Vocabulary = Annotated[int, typer.Option(min=2, help="Keep this many of the commonest words.")]
Encoder = Annotated[str, typer.Option(help="The frozen encoder: a catalogue name, a hub id or a folder.")]


@train.command()
def word2vec(
    out: Out,
    texts: Annotated[list[Path] | None, typer.Argument(help="UTF-8 text files: plain, .gz or .xz.")] = None,
    treebank: Annotated[list[str] | None, typer.Option(help="Add this treebank's training text.")] = None,
    language: Language = "en",
    vocabulary: Vocabulary = 25_000,
    epochs: Epochs = 3,
    seed: Seed = 0,
    from_gensim: Annotated[
        Path | None, typer.Option(help="Convert this gensim model instead. Loading it runs its code.")
    ] = None,
) -> None:
    """Skip-gram target and context vectors, whose product is PMI without context."""
    if bool(texts or treebank) == bool(from_gensim):
        raise CpmiError(
            "Give either text to train on (files, --treebank) or a model to convert (--from-gensim)."
        )
    _check(out, *(treebank or []), files=[from_gensim] if from_gensim else texts or [])
    from engine.training.word2vec import convert_gensim, train_word2vec

    with progress_bar() as progress:
        if from_gensim:
            convert_gensim(from_gensim, out)
        else:
            train_word2vec(
                texts or [],
                treebank or [],
                out,
                epochs=epochs,
                seed=seed,
                most_words=vocabulary,
                language=language,
                progress=progress,
            )
    _report(out)


@train.command()
def lstm(
    treebank: Treebank,
    out: Out,
    cell: Annotated[
        Literal["lstm", "onlstm", "onlstm-syd"], typer.Option(help="The kind of model.")
    ] = "lstm",
    text: Annotated[
        list[Path] | None, typer.Option(help="Add this UTF-8 text file: plain, .gz or .xz.")
    ] = None,
    language: Language = "en",
    parse_every: Annotated[
        int, typer.Option(min=1, help="For onlstm-syd, parse only one in this many of the text's sentences.")
    ] = 1,
    vocabulary: Vocabulary = 30_000,
    checkpoints: Annotated[
        Path | None, typer.Option(help="A folder for a model file after each epoch.")
    ] = None,
    early_checkpoints: Annotated[
        int, typer.Option(min=0, max=20, help="This many more, from ½, ¼, … of the first epoch.")
    ] = 0,
    epochs: Epochs = 8,
    seed: Seed = 0,
    device: Device = "auto",
    precision: TrainingPrecision = "float32",
) -> None:
    """A left-to-right language model. Run the same command again to resume it."""
    if early_checkpoints and checkpoints is None:
        raise CpmiError("--early-checkpoints needs a folder for them. Name one with --checkpoints.")
    _check(out, treebank, files=text or [])
    from engine.training.loops import load_splits
    from engine.training.lstm import train_lstm
    from engine.training.plain_text import text_sentences, with_predicted_heads

    with progress_bar() as progress:
        splits = load_splits(treebank, progress=progress)
        sentences = text_sentences(text or [], language, progress)
        if sentences and cell == "onlstm-syd":
            chosen = slice(None, None, parse_every)
            sentences[chosen] = with_predicted_heads(sentences[chosen], language, device, precision, progress)
        train_lstm(
            splits,
            out,
            cell=cell,
            epochs=epochs,
            seed=seed,
            text=sentences,
            most_words=vocabulary,
            checkpoints=checkpoints,
            early_checkpoints=early_checkpoints,
            device=device,
            progress=progress,
        )
    _report(out)


@train.command()
def probe(
    treebank: Treebank,
    out: Out,
    model: Encoder = DEFAULT_MODEL,
    tagset: Annotated[Literal["upos", "xpos"], typer.Option(help="The column to predict.")] = "upos",
    bottleneck: Annotated[bool, typer.Option("--bottleneck", help="Add an information bottleneck.")] = False,
    epochs: Annotated[int, typer.Option(min=1, help="At most; it stops when the dev loss does.")] = 30,
    seed: Seed = 0,
    device: Device = "auto",
    precision: TrainingPrecision = "float32",
) -> None:
    """A part-of-speech probe for POS-CPMI. Use it as --model MODEL:pos=FILE."""
    _check(out, treebank, encoder=model)
    from engine.training.encoders import load_encoder
    from engine.training.loops import load_splits
    from engine.training.probe import train_probe

    with progress_bar() as progress:
        train_probe(
            load_splits(treebank, progress=progress),
            *load_encoder(model, device, precision, progress),
            out,
            tagset=tagset,
            bottleneck=bottleneck,
            epochs=epochs,
            seed=seed,
            progress=progress,
        )
    _report(out)


@train.command()
def reference(
    treebank: Treebank,
    out: Out,
    model: Encoder = DEFAULT_MODEL,
    epochs: Epochs = 24,
    seed: Seed = 0,
    device: Device = "auto",
    precision: TrainingPrecision = "float32",
) -> None:
    """A supervised dependency parser and tagger over a frozen encoder."""
    _check(out, treebank, encoder=model)
    from engine.training.encoders import load_encoder
    from engine.training.loops import load_splits
    from engine.training.reference import train_reference

    with progress_bar() as progress:
        splits = load_splits(treebank, with_test=True, progress=progress)
        spec, encoder = load_encoder(model, device, precision, progress)
        train_reference(splits, spec, encoder, out, epochs=epochs, seed=seed, progress=progress)
    _report(out)


@train.command()
def reference_multi(
    out: Out,
    model: Encoder = MULTILINGUAL_MODEL,
    epochs: Epochs = 10,
    seed: Seed = 0,
    device: Device = "auto",
    precision: TrainingPrecision = "float32",
) -> None:
    """The reference parser for many languages, from 28 UD treebanks. Run it again to resume it."""
    _check(out, encoder=model)
    from engine.training.encoders import load_encoder
    from engine.training.multilingual import train_multilingual
    from engine.training.multilingual_data import load_sources

    with progress_bar() as progress:
        sources = load_sources(progress)
        spec, encoder = load_encoder(model, device, precision, progress)
        train_multilingual(sources, spec, encoder, out, epochs=epochs, seed=seed, progress=progress)
    _report(out)


def _check(out: Path, *treebanks: str, files: Sequence[Path] = (), encoder: str = "") -> None:
    from engine.models.trained.weights_file import require_writable
    from engine.tasks.inputs import input_files

    require_writable(out, [*files, *input_files(treebanks), *(Path(encoder).glob("*") if encoder else ())])


def _report(out: Path) -> None:
    from engine.models.trained.weights_file import read_info

    info = read_info(out)
    log.info(f"Wrote {out} ({out.stat().st_size / 1e6:.2f} MB).")
    figures = [(name, f"{figure:.4f}") for name, figure in info.quality.items()]
    print_table(("measure", "value"), [("parameters", info.parameters), *figures])
