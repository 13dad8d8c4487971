"""The models that have names. A new model is one row."""

from engine.models.spec import Family, ModelSpec, Score
from engine.paths import ASSETS

DEFAULT_MODEL = "distilbert"
MULTILINGUAL_MODEL = "mbert"
BASELINES = ("adjacent", "random", "lengthmatched")
SHIPPED_WEIGHTS = ASSETS / "weights"


def _hub(
    name: str,
    title: str,
    family: Family,
    source: str,
    shape: tuple[int, int, int],
    languages: str = "English",
) -> ModelSpec:
    """`source` is `id@commit`: a pinned commit keeps shipped packs valid when the hub's copy moves on."""
    hub_id, _, revision = source.partition("@")
    layer_count, hidden_size, megabytes = shape
    return ModelSpec(
        name,
        title,
        family,
        source=hub_id,
        revision=revision,
        layer_count=layer_count,
        hidden_size=hidden_size,
        megabytes=megabytes,
        languages=languages,
    )


def _shipped(name: str, title: str, family: Family) -> ModelSpec:
    return ModelSpec(
        name, title, family, weights=SHIPPED_WEIGHTS / f"{name}.safetensors", languages="English"
    )


def _baseline(name: str, title: str) -> ModelSpec:
    return ModelSpec(name, title, Family.BASELINE, Score.OWN, languages="any")


# fmt: off
_ROWS = (
    _hub("distilbert", "DistilBERT", Family.MASKED,
         "distilbert/distilbert-base-cased@6ea81172465e8b0ad3fddeed32b986cdcdcffcf0", (6, 768, 263)),
    _hub("bert-base", "BERT base", Family.MASKED,
         "google-bert/bert-base-cased@cd5ef92a9fb2f889e972770a36d4ed042daf221e", (12, 768, 436)),
    _hub("bert-large", "BERT large", Family.MASKED,
         "google-bert/bert-large-cased@06fa25dc1b6e034e91607fd67c247051ccaeff65", (24, 1024, 1339)),
    _hub("mbert", "Multilingual BERT", Family.MASKED,
         "google-bert/bert-base-multilingual-cased@3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
         (12, 768, 714), "104 languages"),
    _hub("bert-base-uncased", "BERT base uncased", Family.MASKED,
         "google-bert/bert-base-uncased@86b5e0934494bd15c9632b12f734a8a67f723594", (12, 768, 440)),
    _hub("roberta", "RoBERTa base", Family.MASKED,
         "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b", (12, 768, 499)),
    _hub("xlm-r", "XLM-R base", Family.MASKED,
         "FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
         (12, 768, 1116), "100 languages"),
    _hub("modernbert", "ModernBERT base", Family.MASKED,
         "answerdotai/ModernBERT-base@8949b909ec900327062f0ebf497f51aef5e6f0c8", (22, 768, 599)),
    _hub("xlm", "XLM", Family.MASKED, "FacebookAI/xlm-mlm-en-2048", (12, 2048, 2670)),
    _hub("bart-base", "BART base", Family.ENCODER_DECODER,
         "facebook/bart-base@aadd2ab0ae0c8268c7c9693540e9904811f36177", (6, 768, 558)),
    _hub("bart-large", "BART large", Family.ENCODER_DECODER, "facebook/bart-large", (12, 1024, 1020)),
    _hub("xlnet-base", "XLNet base", Family.PERMUTATION, "xlnet/xlnet-base-cased", (12, 768, 470)),
    _hub("xlnet-large", "XLNet large", Family.PERMUTATION, "xlnet/xlnet-large-cased", (24, 1024, 1440)),
    _hub("distilgpt2", "DistilGPT-2", Family.CAUSAL,
         "distilbert/distilgpt2@2290a62682d06624634c1f46a6ad5be0f47f38aa", (6, 768, 353)),
    _hub("gpt2", "GPT-2", Family.CAUSAL,
         "openai-community/gpt2@607a30d783dfa663caf39e06633721c8d4cfcd7e", (12, 768, 548)),
    _hub("pythia-70m", "Pythia 70M", Family.CAUSAL,
         "EleutherAI/pythia-70m@a39f36b100fe8a5377810d56c3f4789b9c53ac42", (6, 512, 166)),
    _shipped("word2vec", "Word2Vec", Family.WORD2VEC),
    _shipped("lstm", "LSTM", Family.LSTM),
    _shipped("onlstm", "ON-LSTM", Family.LSTM),
    _shipped("onlstm-syd", "ON-LSTM-SYD", Family.LSTM),
    _shipped("reference", "Reference parser", Family.REFERENCE),
    _baseline("adjacent", "Adjacent baseline"),
    _baseline("random", "Random baseline"),
    _baseline("lengthmatched", "Length-matched baseline"),
)
# fmt: on
CATALOGUE = {row.name: row for row in _ROWS}
SCORE_TITLES = {"cpmi": "CPMI", "prob": "Prob", "dist": "Dist", "pos": "POS", "pos-ib": "POS (bottleneck)"}


def title_of(name: str) -> str:
    """What readers call a model, without resolving it. A name from outside the catalogue stays as it is."""
    base, _, suffix = name.partition(":")
    if base not in CATALOGUE:
        return name
    return f"{CATALOGUE[base].title} {SCORE_TITLES.get(suffix, suffix)}".strip()
