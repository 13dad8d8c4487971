"""The word vectors that `cpmi train word2vec` makes."""

from dataclasses import replace

from engine.models.scores.own import OWN
from engine.models.spec import Family
from engine.models.trained.word2vec import Word2VecScorer

WORD2VEC = Family(
    name="word2vec",
    title="word vectors",
    explanation="Word2Vec gives a pair of words the same score in every sentence: PMI without context.",
    citation="Levy and Goldberg (2014)",
    score=replace(OWN, title="PMI", meaning="its vector times the context vector of “{other}”"),
    no_absolute="Word2Vec gives PMI only up to a constant, so its sign means nothing.",
    load=lambda spec, device, transformer: Word2VecScorer(spec.weights_file),
    operations=1e7,
)
