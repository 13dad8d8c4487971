"""What a model is, known without loading it: its family's record, its score's record, its files or recipe."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from engine.treebank.typed import languages
from engine.trees.ingredients import INGREDIENTS

if TYPE_CHECKING:
    from engine.models.protocol import Scorer, ScoreTable, Side
    from engine.models.transformer.pretrained import Pretrained
    from engine.models.transformer.ways import Transformer
    from engine.treebank.sentence import Edge, Sentence
    from engine.trees.decoding import Matrix

EXACT, INT8 = "float32", "int8"
PRECISIONS = (EXACT, INT8, "bfloat16", "float16")


@dataclass(frozen=True, kw_only=True)
class Score:
    """One way to put a number on a pair of words. Its functions import the heavy code when they run."""

    name: str  # its suffix, and its name in cache keys
    title: str
    measure: str = ""  # what to call its numbers, if not by its title
    explanation: str
    citation: str = ""
    # For one pair, with {other} for the second word; or with {seen} and {unseen} if it `predicts`.
    meaning: str
    predicts: Literal["words", "tags", ""] = ""  # what its table holds log-probabilities of
    signed: bool = True
    stored_as: str = ""  # another score's name, if it is read off that one's table
    version: int = 1  # raise it when the numbers of this score alone change
    matrix: Callable[[Matrix], Matrix] = lambda values: values
    suits: Callable[[Family], bool] = lambda family: False
    scorer: Callable[[Pretrained, ModelSpec], Scorer] | None = None
    int8_scorer: Callable[[Pretrained], Scorer | None] | None = None  # it gives None if it does not fit
    per_layer: bool = False  # written as NAME-N; one pass gives the tables of all layers
    layer_optional: bool = False  # NAME alone is the last layer
    # For a score that needs a file, NAME=FILE: the one that ships, and the spec that the file completes.
    shipped_file: Callable[[ModelSpec], Path | None] | None = None
    with_file: Callable[[ModelSpec, ModelSpec, Path | None], ModelSpec] | None = None
    # Pieces a word → (inputs, predictions over the vocabulary) for each pair. None: one pass a sentence.
    work: Callable[[float], tuple[float, float]] | None = None
    hiding: str = ""  # how it hides a word from a left-to-right model
    fillers: int = 1  # the inputs that a left-to-right model reads for each hidden word

    @property
    def suffix(self) -> str:
        if not self.per_layer:
            return self.name
        return f"{self.name}[-N]" if self.layer_optional else f"{self.name}-N"


@dataclass(frozen=True, kw_only=True)
class Family:
    """Models that are run alike. It has a `transformer`, `load`, `stored`, `tree`, `matrix` or `mixes`."""

    name: str  # in cache keys; also the kind of its weights file, if `cpmi train` writes one
    title: str
    explanation: str
    citation: str = ""
    score: Score  # the one that it gives without a suffix
    left_to_right: bool = False
    is_parser: bool = False
    is_baseline: bool = False
    copies_tree: bool = False  # it needs the sentence's own tree
    annotation: str = ""  # what else it reads of the linguists' work, such as "tags"
    no_absolute: str = ""  # why absolute values would give a meaningless tree
    recognise: Callable[[str, Path | None], ModelSpec | None] | None = None  # a name, and its file if any
    transformer: Transformer | None = None
    # From the spec, the device's name, and a way to get a transformer that others may share.
    load: Callable[[ModelSpec, str, Callable[[ModelSpec], Pretrained]], Scorer] | None = None
    stored: Callable[[ModelSpec, Sentence], ScoreTable | None] | None = None
    tree: Callable[[Sentence, int], frozenset[Edge]] | None = None  # a baseline's, from a seed
    matrix: Callable[[Sentence, int], Matrix] | None = None  # the same, if it is to be decoded
    mixes: bool = False  # its specs have a `recipe`
    operations: float = 5e9  # for one sentence, where its size does not tell

    @property
    def is_encoder(self) -> bool:
        """Whether it is a transformer that reads both ways."""
        return self.transformer is not None and not self.left_to_right

    @property
    def is_decoder(self) -> bool:
        """Whether it is a transformer that reads left to right."""
        return self.transformer is not None and self.left_to_right


@dataclass(frozen=True)
class ModelSpec:
    name: str  # what `--model` takes to name it again
    title: str
    family: Family
    score: Score
    source: str = ""  # the transformer: a Hugging Face id or a local folder
    revision: str = ""  # its commit, or a content hash for a folder
    weights: Path | None = None  # a file of our own: an LSTM, word vectors, a probe, the parser
    weights_hash: str = ""
    encoder: ModelSpec | None = None  # for a parser: the transformer that it was trained over
    recipe: Recipe | None = None
    layer: int = 0  # for a score of one layer, from 1
    tagset: str = ""  # for POS-CPMI: "upos" or "xpos"
    layer_count: int = 0
    hidden_size: int = 0
    architecture: str = ""  # the `model_type` of a transformer's config.json
    vocabulary_size: int = 0
    ends_as_it_opens: bool = True  # its config.json names one token for both
    megabytes: float = 0  # of the weights; 0 where unknown
    language: str = ""  # its code, if it was trained on only one
    language_count: int = 0  # if on several

    def called(self, title: str) -> ModelSpec:
        """With this title, and the way of hiding, which moves results more than the choice of model does."""
        return replace(self, title=f"{title} ({self.hiding})" if self.hiding else title)

    @property
    def bare_title(self) -> str:
        """For what is said of the model itself, such as its download, and not of its scores."""
        return self.title.removesuffix(f" ({self.hiding})")

    @property
    def hiding(self) -> str:
        return self.score.hiding if self.left_to_right else ""

    @property
    def languages(self) -> str:
        if self.language_count:
            return f"{self.language_count} languages"
        return "any" if self.is_baseline else languages().get(self.language, "")

    def reads(self, language: str) -> bool:
        return self.language in ("", language)

    @property
    def is_local(self) -> bool:
        return Path(self.source).is_absolute()

    @property
    def weights_file(self) -> Path:
        if self.weights is None:
            raise ValueError(f"{self.name} has no weights file")
        return self.weights

    @property
    def transformer(self) -> Transformer:
        if self.family.transformer is None:
            raise ValueError(f"a {self.family.title} is no transformer")
        return self.family.transformer

    @property
    def left_to_right(self) -> bool:
        return self.family.left_to_right

    @property
    def reads_context(self) -> bool:
        return any(each.family.transformer for each in self.models)

    @property
    def padding(self) -> Side | None:
        ways = self.family.transformer
        return dict(ways.padding).get(self.architecture) if ways else None

    @property
    def has_int8(self) -> bool:
        ways = self.family.transformer
        return bool(self.score.int8_scorer and ways and self.architecture in ways.int8_architectures)

    @property
    def is_baseline(self) -> bool:
        return self.family.is_baseline

    @property
    def is_directed(self) -> bool:
        """Whether its trees tell a head from its dependent."""
        return self.family.mixes or self.is_parser

    @property
    def models(self) -> tuple[ModelSpec, ...]:
        """Those whose tables it needs: a recipe's, or else itself."""
        return self.recipe.models if self.recipe else (self,)

    @property
    def is_imported(self) -> bool:
        return self.family.stored is not None

    @property
    def is_in_memory(self) -> bool:
        """Whether it is a user's function or network, which no name opens again."""
        ways = self.family.transformer
        return bool(ways.copy) if ways else self.is_imported and not self.weights

    @property
    def runs_model(self) -> bool:
        return not (self.is_baseline or self.is_imported or self.family.mixes)

    @property
    def learning(self) -> str:
        """What was done to it with linguists' trees."""
        return "tuned" if self.recipe else "trained"

    @property
    def copies_tree(self) -> bool:
        return self.family.copies_tree

    @property
    def is_parser(self) -> bool:
        return self.family.is_parser

    @property
    def predicts_words(self) -> bool:
        """Whether its table holds log-probabilities of words, and so a pseudo-log-likelihood."""
        return self.score.predicts == "words"

    @property
    def predicts_boundaries(self) -> bool:
        """Whether its pieces may put the probability of a word's ending into the next word."""
        return self.predicts_words and self.family.is_decoder

    @property
    def predicts_tags(self) -> bool:
        return self.score.predicts == "tags"

    @property
    def annotation(self) -> str:
        """What it reads of the linguists' work, if anything."""
        return "tags" if self.predicts_tags else self.family.annotation

    @property
    def forbids_absolute(self) -> bool:
        """Other options that do not apply change nothing; this one would give a meaningless tree."""
        return bool(self.family.no_absolute)

    @property
    def score_name(self) -> str:
        """What to call the numbers in its matrix."""
        return self.score.measure or self.score.title

    def refusals(self) -> dict[str, str]:
        """The options that make no sense for this model, each with its reason."""
        reasons = {}
        if not self.reads_context:
            reasons["context"] = f"{self.title} looks at one sentence only."
        if self.left_to_right:
            reasons["symmetrize"] = f"{self.title} reads left to right, so it has one triangle of scores."
        if self.forbids_absolute or not self.score.signed:
            reasons["abs"] = self.family.no_absolute or f"{self.score_name} is never negative."
        if self.is_directed or self.family.tree:
            reasons |= dict.fromkeys(("decoder", "symmetrize", "abs"), f"{self.title} gives its own tree.")
        return reasons

    def for_record(self) -> dict[str, str]:
        """What a run's record says of it."""
        files = {field: getattr(self, field) for field in ("source", "revision", "weights_hash")}
        hiding = self.hiding and f", way of hiding a word: {self.hiding}"
        padding = (
            f", with a fixed text {self.padding} any sentence that lacked context" if self.padding else ""
        )
        family = self.family.title + hiding + padding  # methods texts are made from it
        if self.recipe and not self.is_baseline:
            family = self.recipe.description
        return {"name": self.name, "family": family, "score": self.score.name, **files}


@dataclass(frozen=True)
class Term:
    ingredient: str
    weight: float
    model: ModelSpec | None = None
    without_models: float | None = None  # a cue's weight when it was tuned with no model

    @property
    def title(self) -> str:
        title = INGREDIENTS[self.ingredient].title
        return f"{self.model.title}: {title.lower()}" if self.model else title


@dataclass(frozen=True)
class Recipe:
    """A weighted sum of ingredients that scores each head for each dependent."""

    terms: tuple[Term, ...]
    tuned_on: str = ""  # the treebank
    seen: frozenset[str] = frozenset()  # the fingerprints of the sentences that tuned it

    @cached_property
    def models(self) -> tuple[ModelSpec, ...]:
        return tuple(dict.fromkeys(term.model for term in self.terms if term.model))

    @cached_property
    def ingredients(self) -> tuple[tuple[str, int | None], ...]:
        """Each term's ingredient, and the place of its model in `models`."""
        return tuple((t.ingredient, self.models.index(t.model) if t.model else None) for t in self.terms)

    @cached_property
    def weights(self) -> tuple[float, ...]:
        return tuple(term.weight for term in self.terms)

    @property
    def without_models(self) -> Recipe | None:
        """Its cues as they were tuned on their own, if they were."""
        cues = (Term(t.ingredient, t.without_models) for t in self.terms if t.without_models is not None)
        return replace(self, terms=terms) if (terms := tuple(cues)) else None

    @property
    def description(self) -> str:
        terms = (
            f"{t.weight:+g} × {t.ingredient}{f' of {t.model.name}' if t.model else ''}" for t in self.terms
        )
        tuned = f", tuned on {len(self.seen):,} other sentences, from {self.tuned_on}" if self.seen else ""
        return f"the best projective tree of heads under the recipe {' '.join(terms)}{tuned}"

    def weighted(self, weights: Sequence[float]) -> Recipe:
        terms = (replace(term, weight=weight) for term, weight in zip(self.terms, weights, strict=True))
        return replace(self, terms=tuple(terms))
