"""The families of models, one file each. A new one is one line here."""

from pkgutil import resolve_name

from engine.models.spec import Family

# A model belongs to the first family that fits it.
_RECORDS = (
    "xlnet:PERMUTATION",
    "bart:ENCODER_DECODER",
    "causal:CAUSAL",
    "masked:MASKED",
    "lstm:LSTM",
    "word2vec:WORD2VEC",
    "reference:REFERENCE",
    "spacy:SPACY",
    "imported:IMPORTED",
    "function:FUNCTION",
    "recipe:RECIPE",
    "baselines:ADJACENT",
    "baselines:RANDOM",
    "baselines:LENGTH_MATCHED",
    "baselines:FREQUENCY",
)
FAMILIES: dict[str, Family] = {
    each.name: each for each in (resolve_name(f"{__name__}.{at}") for at in _RECORDS)
}
