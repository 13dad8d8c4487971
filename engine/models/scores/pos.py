"""POS-CPMI: CPMI for a word's part of speech, which a probe reads from its vector."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import CpmiError
from engine.files import file_hash
from engine.models.passage import PENN_BRACKETS
from engine.models.protocol import Passage, Scorer
from engine.models.scores.cpmi import CPMI
from engine.models.spec import ModelSpec
from engine.models.trained.weights_file import read_info
from engine.paths import SHIPPED_WEIGHTS

if TYPE_CHECKING:
    import numpy as np
    from torch import Tensor

    from engine.models.transformer.pretrained import Pretrained


def _scorer(pretrained: "Pretrained", spec: ModelSpec) -> Scorer:
    from engine.models.trained.probe import load_probe
    from engine.models.transformer.scorers import VectorScorer

    probe = load_probe(spec.weights_file, pretrained.device)
    columns = _tag_columns(probe.tags)

    def tag_log_probs(passage: Passage, words: "np.ndarray", vectors: "Tensor", alone: "Tensor") -> "Tensor":
        if strange := [passage.tags[word] for word in words if passage.tags[word] not in columns]:
            raise CpmiError(f"The POS probe was not trained on the tag {strange[0]!r}.")
        tags = [columns[passage.tags[word]] for word in words]
        return probe.log_probs(vectors)[range(len(tags)), tags]

    return VectorScorer(pretrained, tag_log_probs)


def _tag_columns(tags: Sequence[str]) -> dict[str, int]:
    """Treebanks spell the Penn tags of brackets both ways: EWT has `-LRB-` where PUD has `(`."""
    respelt = PENN_BRACKETS | {bracket: tag for tag, bracket in PENN_BRACKETS.items()}
    columns = {tag: column for column, tag in enumerate(tags)}
    return {respelt[tag]: column for tag, column in columns.items() if tag in respelt} | columns


@lru_cache
def _shipped_probe(spec: ModelSpec, kind: str) -> Path | None:
    probes = SHIPPED_WEIGHTS.glob(f"*-{kind}.safetensors")
    return next((path for path in probes if read_info(path).encoder_revision == spec.revision), None)


def _with_probe(spec: ModelSpec, base: ModelSpec, path: Path | None) -> ModelSpec:
    if path is None:
        raise CpmiError(
            f"No POS probe ships for {base.title}: make one with `cpmi train probe`, "
            f"then use {spec.name}=FILE."
        )
    info = read_info(path)
    if info.kind != "probe":
        raise CpmiError(f"{path} is not a POS probe; its kind is {info.kind}.")
    if info.encoder_revision != base.revision:
        raise CpmiError(
            f"The probe {path.name} was trained on {info.encoder} at {info.encoder_revision[:8]}, "
            f"so it cannot read {base.title} at {base.revision[:8]}."
        )
    bottleneck = info.settings["bottleneck"]
    return replace(
        spec,
        title=f"{base.title} POS ({'bottleneck' if bottleneck else 'simple'})",
        score=POS_IB if bottleneck else POS,
        weights=path,
        weights_hash=file_hash(path),
        tagset=info.settings["tagset"],
    )


POS = replace(
    CPMI,
    name="pos",
    title="POS",
    measure="POS-CPMI",
    explanation="CPMI for a word's part of speech, which a small classifier (a probe) reads from its vector.",
    predicts="tags",
    suits=lambda family: family.is_encoder,
    scorer=_scorer,
    shipped_file=partial(_shipped_probe, kind="pos"),
    with_file=_with_probe,
    work=lambda pieces: (1, 0),
)
POS_IB = replace(
    POS,
    name="pos-ib",
    title="POS (bottleneck)",
    explanation="POS-CPMI with a probe that is made to keep little else than the part of speech.",
    shipped_file=partial(_shipped_probe, kind="pos-ib"),
)
