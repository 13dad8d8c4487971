"""The frozen encoder that a parser or a probe is trained over."""

from collections.abc import Iterator, Sequence

from engine.errors import CpmiError
from engine.models.loading import load_pretrained
from engine.models.passage import span_of
from engine.models.resolve import resolve_model
from engine.models.spec import ModelSpec
from engine.models.transformer.pretrained import Encoded, Pretrained
from engine.progress import Progress, silent
from engine.treebank.sentence import Sentence

SENTENCES_AT_ONCE = 256


def load_encoder(
    model: str, device: str = "auto", precision: str = "float32", progress: Progress = silent
) -> tuple[ModelSpec, Pretrained]:
    spec = resolve_model(model)
    if not spec.family.is_encoder or spec.score != spec.family.score:
        raise CpmiError(
            f"{model} is not an encoder: name a transformer that reads both ways, with no suffix."
        )
    return spec, load_pretrained(spec, device, precision, progress)


def encode_all(
    encoder: Pretrained, sentences: Sequence[Sentence], progress: Progress
) -> Iterator[tuple[int, Encoded]]:
    """Each sentence's index and vectors, a few at a time, so that callers keep only what they need."""
    order = sorted(range(len(sentences)), key=lambda index: len(sentences[index]))
    done, total = 0, sum(map(len, sentences))
    for start in range(0, len(order), SENTENCES_AT_ONCE):
        progress(f"Encoding {len(sentences)} sentences", done, total)
        indices = order[start : start + SENTENCES_AT_ONCE]
        yield from zip(indices, encoder.encode([span_of(sentences[index]) for index in indices]), strict=True)
        done += sum(len(sentences[index]) for index in indices)
