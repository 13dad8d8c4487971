"""What a model is, known without loading it."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class Family(StrEnum):
    MASKED = "masked language model"
    ENCODER_DECODER = "encoder-decoder"
    PERMUTATION = "permutation language model"
    CAUSAL = "left-to-right transformer"
    LSTM = "left-to-right LSTM"
    WORD2VEC = "word vectors"
    REFERENCE = "supervised parser"
    SPACY = "spaCy parser"
    IMPORTED = "imported matrices"
    BASELINE = "baseline"


class Score(StrEnum):
    CPMI = "cpmi"
    PROB = "prob"
    DIST = "dist"
    ATTENTION = "attention"
    POS = "pos"
    POS_IB = "pos-ib"
    OWN = "own"  # the model gives its matrix directly


BIDIRECTIONAL = frozenset({Family.MASKED, Family.ENCODER_DECODER, Family.PERMUTATION})
TRANSFORMERS = BIDIRECTIONAL | {Family.CAUSAL}
PRECISIONS = ("float32", "bfloat16", "float16")


@dataclass(frozen=True)
class ModelSpec:
    name: str  # what `--model` takes to name it again
    title: str
    family: Family
    score: Score = Score.CPMI
    source: str = ""  # the transformer: a Hugging Face id or a local folder
    revision: str = ""  # its commit, or a content hash for a folder
    weights: Path | None = None  # a file of our own: an LSTM, word vectors, a probe, the parser
    weights_hash: str = ""
    layer: int = 0  # for attention, from 1
    tagset: str = ""  # for POS-CPMI: "upos" or "xpos"
    layer_count: int = 0
    hidden_size: int = 0
    megabytes: float = 0  # of the weights; 0 where unknown
    languages: str = ""

    @property
    def is_local(self) -> bool:
        return Path(self.source).is_absolute()

    @property
    def left_to_right(self) -> bool:
        return self.family in (Family.CAUSAL, Family.LSTM)

    @property
    def is_baseline(self) -> bool:
        return self.family is Family.BASELINE

    @property
    def is_imported(self) -> bool:
        return self.family is Family.IMPORTED

    @property
    def runs_model(self) -> bool:
        return not (self.is_baseline or self.is_imported)

    @property
    def copies_tree(self) -> bool:
        return self.name == "lengthmatched"

    @property
    def is_parser(self) -> bool:
        return self.family in (Family.REFERENCE, Family.SPACY)

    @property
    def predicts_words(self) -> bool:
        """Whether its table holds log-probabilities of words, and so a pseudo-log-likelihood."""
        return self.score in (Score.CPMI, Score.PROB)

    @property
    def predicts_tags(self) -> bool:
        return self.score in (Score.POS, Score.POS_IB)

    @property
    def forbids_absolute(self) -> bool:
        """Other options that do not apply change nothing; this one would give a meaningless tree."""
        return self.family is Family.WORD2VEC

    @property
    def score_name(self) -> str:
        """What to call the numbers in its matrix."""
        if self.score is Score.OWN:
            return "PMI" if self.family is Family.WORD2VEC else "score"
        if self.predicts_tags:
            return "POS-CPMI"
        return "CPMI" if self.score is Score.CPMI else self.score.value.capitalize()

    def refusals(self) -> dict[str, str]:
        """The options that make no sense for this model, each with its reason."""
        reasons = {}
        if self.family not in TRANSFORMERS:
            reasons["context"] = f"{self.title} looks at one sentence only."
        if self.left_to_right:
            reasons["symmetrize"] = f"{self.title} reads left to right, so it has one triangle of scores."
        if self.forbids_absolute:
            reasons["abs"] = "Word2Vec gives PMI only up to a constant, so its sign means nothing."
        if self.score in (Score.DIST, Score.ATTENTION):
            reasons["abs"] = f"{self.score_name} is never negative."
        if self.is_parser or (self.family is Family.BASELINE and self.name != "random"):
            reasons |= dict.fromkeys(("decoder", "symmetrize", "abs"), f"{self.title} gives its own tree.")
        return reasons
