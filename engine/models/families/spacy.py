"""Any installed spaCy pipeline as the reference parser. Its labels may not be UD's."""

from collections.abc import Iterator
from importlib.metadata import entry_points
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.errors import CpmiError, first_line
from engine.models.protocol import Parse, Passage, ScoreTable
from engine.models.scores.own import OWN
from engine.models.spec import Family, ModelSpec
from engine.models.trained.parse_table import ROOT_LABEL, table_of
from engine.treebank.sentence import BLANK, ROOT

LOOSE_LABEL = "dep"


def installed_pipelines() -> list[str]:
    return sorted(entry_points(group="spacy_models").names)


class SpacyScorer:
    """spaCy gives no probabilities, so its chosen head has them all."""

    def __init__(self, name: str) -> None:
        import spacy

        try:
            self._pipeline = spacy.load(name)
        except Exception as error:  # loading runs the pipeline's own code, which may raise anything
            raise CpmiError(f"Cannot load the spaCy pipeline '{name}': {first_line(error)}") from error
        stages = self._pipeline.pipe_names
        if not any("token.dep" in self._pipeline.get_pipe_meta(stage).assigns for stage in stages):
            raise CpmiError(f"The spaCy pipeline '{name}' has no dependency parser.")
        self._name = name

    def fill(self, passage: Passage, wanted: NDArray[np.bool_]) -> Iterator[ScoreTable]:
        from spacy.tokens import Doc

        span = passage.sentence
        count = len(span)
        spaces = [*span.space_before[1:], False]
        starts = [word == 0 for word in range(count)]
        tokens = self._pipeline(Doc(self._pipeline.vocab, list(span.words), spaces, sent_starts=starts))
        if len(tokens) != count:
            raise CpmiError(
                f"The spaCy pipeline '{self._name}' merges or splits words, so its tree does not fit."
            )
        heads, labels = [token.head.i for token in tokens], [token.dep_ or LOOSE_LABEL for token in tokens]
        root, *other_roots = (word for word in range(count) if heads[word] == word)
        for word in other_roots:  # a pipeline may cut the sentence in spite of `starts`
            heads[word], labels[word] = root, LOOSE_LABEL
        probabilities = np.eye(count, dtype=np.float32)[heads]
        heads[root], labels[root] = ROOT, ROOT_LABEL
        upos, xpos = zip(*((token.pos_ or BLANK, token.tag_ or BLANK) for token in tokens), strict=True)
        yield table_of(Parse(tuple(heads), tuple(labels), upos, xpos), probabilities)


def _recognise(name: str, path: Path | None) -> ModelSpec | None:
    if (pipeline := name.removeprefix("spacy:")) == name:
        return None
    for entry in entry_points(group="spacy_models", name=pipeline):
        version = entry.dist.version if entry.dist else ""
        return ModelSpec(name, f"spaCy {pipeline}", SPACY, OWN, weights_hash=f"{pipeline} {version}")
    raise CpmiError(f"The spaCy pipeline {pipeline!r} is not installed.")


SPACY = Family(
    name="spacy",
    title="spaCy parser",
    explanation="Any spaCy pipeline that you install can give the tree. Its labels may not be UD's.",
    score=OWN,
    is_parser=True,
    recognise=_recognise,
    load=lambda spec, device, transformer: SpacyScorer(spec.weights_hash.partition(" ")[0]),
    operations=1e7,
)
