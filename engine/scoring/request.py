"""One sentence under one model, and the cache key that stands for it."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from engine import METHOD_VERSION
from engine.errors import CpmiError, TooLongError
from engine.models.passage import ENOUGH_WORDS, context_of, padded, span_of
from engine.models.protocol import Passage, Span
from engine.models.resolve import resolve_model
from engine.models.spec import EXACT, INT8, PRECISIONS, ModelSpec
from engine.models.transformer.framing import framing_of
from engine.treebank.detect import treebank_language
from engine.treebank.sentence import BLANK, Sentence, Treebank

MAX_WORDS = 200
WORDS, PIECES = "words", "pieces"  # the two kinds of surprisal


@dataclass(frozen=True)
class Settings:
    """What the scores depend on, besides the model and the sentence."""

    context: int = 0
    punctuation: bool = False  # also score pairs with punctuation, which trees never use
    precision: str = EXACT
    seed: int = 0  # for the random baselines

    def __post_init__(self) -> None:
        if self.context < 0:
            raise CpmiError(f"The context is a number of words, so it cannot be {self.context}.")
        if self.precision not in PRECISIONS:
            raise CpmiError(f"Unknown precision {self.precision!r}; use one of {', '.join(PRECISIONS)}.")


DEFAULT_SETTINGS = Settings()
NO_CONTEXT = Span()


@dataclass(frozen=True, eq=False)
class Request:
    spec: ModelSpec
    sentence: Sentence
    settings: Settings = DEFAULT_SETTINGS
    left: Span = NO_CONTEXT
    right: Span = NO_CONTEXT
    entries: frozenset[tuple[int, int]] | None = None  # (target, hidden), if not all are wanted
    surprisal: str = ""  # the kind that will be read, if any. It is no part of the key
    opened: bool = True  # as in `Passage`
    language: str = ""  # for a recipe's word counts. Without it, the language is told from the sentence
    done: tuple[ModelSpec, ...] = ()  # a recipe's models that are known to need no more work

    @cached_property
    def parts(self) -> tuple["Request", ...]:
        """For a recipe, the whole table of each of its models."""
        models = self.spec.recipe.models if self.spec.recipe else ()
        return tuple(Request(each, self.sentence, self.settings, self.left, self.right) for each in models)

    def only(self, pairs: Iterable[tuple[int, int]] = (), words: Iterable[int] = ()) -> "Request":
        """The same, for no more than the scores of `pairs`, both ways, and the log-probabilities of `words`.

        It shares the whole table's cache entry. Its matrix is NaN elsewhere, so its tree means nothing.
        """
        entries = {entry for i, j in pairs for entry in ((i, j), (j, i), (i, i), (j, j))}
        # int8 needs the whole diagonal first, which would cost more than it saves.
        return replace(self.exact, entries=frozenset(entries | {(word, word) for word in words}))

    def at_layer(self, layer: int) -> "Request":
        return replace(self, spec=replace(self.spec, layer=layer))

    @property
    def exact(self) -> "Request":
        """For int8, the float32 request, whose table answers this one too. Otherwise itself."""
        return self._in_float32 if self.settings.precision == INT8 else self

    @cached_property
    def _in_float32(self) -> "Request":
        return replace(self, settings=replace(self.settings, precision=EXACT))

    @cached_property
    def passage(self) -> Passage:
        """Only what this model reads, so that settings it ignores share one table."""
        reads_context = self.spec.reads_context
        tags: tuple[str, ...] = getattr(self.sentence, self.spec.tagset) if self.spec.tagset else ()
        left, right = self.left, self.right
        if self.spec.padding and self._lacks_context:
            left, right = padded(left, right, self.spec.padding)
        return Passage(
            span_of(self.sentence),
            left if reads_context else NO_CONTEXT,
            right if reads_context and not self.spec.left_to_right else NO_CONTEXT,
            () if BLANK in tags else tags,
            self.reads_boundaries,
            self.opened,
        )

    @property
    def reads_boundaries(self) -> bool:
        """A model in the user's memory always does, since it may have changed by the time they are wanted."""
        spec = self.spec
        return spec.predicts_boundaries and (self.surprisal == WORDS or bool(spec.transformer.copy))

    @property
    def _lacks_context(self) -> bool:
        """With none asked for, long sentences lack it too, so that all that are compared are read alike."""
        around = len(self.left) + len(self.right)
        return not (around or self.settings.context) or around + len(self.sentence) < ENOUGH_WORDS

    @property
    def needs_tagger(self) -> bool:
        return self.spec.predicts_tags and not self.passage.tags

    @property
    def identity(self) -> str:
        return model_identity(self.spec, self.settings.precision)

    @cached_property
    def key(self) -> str:
        passage = self.passage
        spans = [(span.words, span.space_before) for span in (passage.sentence, passage.left, passage.right)]
        tags = resolve_model("reference").weights_hash if self.needs_tagger else passage.tags
        spec = self.spec
        framing = framing_of(spec.architecture, spec.left_to_right, spec.ends_as_it_opens).departures(passage)
        return hashlib.sha256((self.identity + json.dumps([spans, tags, *framing])).encode()).hexdigest()

    @cached_property
    def shown(self) -> NDArray[np.bool_]:
        """The entries of the matrix that hold a score: pairs of scored words, and the whole diagonal."""
        if self.entries is not None:
            shown = np.zeros((len(self.sentence),) * 2, bool)
            shown[[target for target, _ in self.entries], [hidden for _, hidden in self.entries]] = True
            return shown
        kept = ~np.array(self.sentence.punctuation, bool) | self.settings.punctuation
        shown = kept[:, None] & kept
        shown.flat[:: len(kept) + 1] = True
        return shown

    @cached_property
    def wanted(self) -> NDArray[np.bool_]:
        """The entries of the table that must be computed."""
        return np.tril(self.shown) if self.spec.left_to_right else self.shown

    def check_length(self) -> None:
        if len(self.sentence) > MAX_WORDS:
            raise TooLongError(
                f"The sentence has {len(self.sentence)} words; the limit for scoring is {MAX_WORDS}."
            )


def tables_of(requests: Iterable[Request]) -> list[Request]:
    """With its parts in the place of each recipe, but for those that are asked for already."""
    requests = list(requests)
    if not any(request.spec.recipe for request in requests):
        return requests
    asked = {request.key for request in requests if request.entries is None}
    found = []
    for request in requests:
        parts = [part for part in request.parts if part.key not in asked and part.spec not in request.done]
        found += parts if request.spec.recipe else [request]
        asked.update(part.key for part in parts)
    return found


def without_shared_passes(requests: Iterable[Request]) -> list[Request]:
    """Of those that differ only in their layer, the first: its passes answer the others too."""
    firsts: dict[object, Request] = {}
    for at, request in enumerate(requests):
        firsts.setdefault(request.at_layer(1).key if request.spec.layer else at, request)
    return list(firsts.values())


def treebank_requests(
    spec: ModelSpec, treebank: Treebank, indices: Iterable[int], settings: Settings = DEFAULT_SETTINGS
) -> list[Request]:
    """Context comes from a sentence's neighbours in the whole treebank, whichever sentences are chosen."""
    sentences = treebank.sentences
    size = settings.context if spec.reads_context else 0
    language = treebank_language(treebank) if spec.recipe else ""
    around = ((at, *(context_of(sentences, at, size) if size else (NO_CONTEXT,) * 2)) for at in indices)
    return [
        Request(spec, sentences[at], settings, left, right, language=language) for at, left, right in around
    ]


@lru_cache(maxsize=256)
def model_identity(spec: ModelSpec, precision: str) -> str:
    """All that a table depends on but its passage, as JSON. A folder is known by its content."""
    if not spec.runs_model:
        return json.dumps({"model": spec.name, "weights": spec.weights_hash})
    identity = {
        "method": METHOD_VERSION,
        "model": spec.source if spec.source and not spec.is_local else spec.family.name,
        "revision": spec.revision,
        "weights": spec.weights_hash,
        "score": spec.score.stored_as or spec.score.name,
        "layer": spec.layer,
        "precision": precision if spec.source and (precision != INT8 or spec.has_int8) else EXACT,
    }
    if spec.score.version > 1:
        identity["score_version"] = spec.score.version
    return json.dumps(identity, sort_keys=True)
