"""The models that have names. A new model is one row."""

from dataclasses import replace

from engine.models.families import FAMILIES
from engine.models.spec import ModelSpec, Recipe, Term
from engine.paths import SHIPPED_WEIGHTS

BASELINES = ("adjacent", "random", "lengthmatched", "frequency")
ENGLISH_RECIPE = "recipe-en"
# The 2 is the best of 1, 2, 4 and 8 on English EWT's development file. A tie goes to the later head.
FREQUENCY = Recipe((Term("distance", -1), Term("rarity", 2), Term("side", 1e-4)))


def _hub(
    name: str,
    title: str,
    family: str,
    source: str,
    shape: tuple[str, int, int, int, int],
    language_count: int = 0,
) -> ModelSpec:
    """`source` is `id@commit`: a pinned commit keeps shipped packs valid when the hub's copy moves on."""
    hub_id, _, revision = source.partition("@")
    architecture, layer_count, hidden_size, vocabulary_size, megabytes = shape
    return ModelSpec(
        name,
        title,
        FAMILIES[family],
        FAMILIES[family].score,
        source=hub_id,
        revision=revision,
        layer_count=layer_count,
        hidden_size=hidden_size,
        architecture=architecture,
        vocabulary_size=vocabulary_size,
        megabytes=megabytes,
        language="" if language_count else "en",
        language_count=language_count,
    ).called(title)


def _shipped(name: str, title: str, family: str, language_count: int = 0) -> ModelSpec:
    spec = ModelSpec(name, title, FAMILIES[family], FAMILIES[family].score, language_count=language_count)
    return replace(
        spec, weights=SHIPPED_WEIGHTS / f"{name}.safetensors", language="" if language_count else "en"
    ).called(title)


def _own(name: str, title: str) -> ModelSpec:
    return ModelSpec(name, title, FAMILIES[name], FAMILIES[name].score)


# fmt: off
_ROWS = (
    _hub("distilbert", "DistilBERT", "masked",
         "distilbert/distilbert-base-cased@6ea81172465e8b0ad3fddeed32b986cdcdcffcf0",
         ("distilbert", 6, 768, 28_996, 263)),
    _hub("bert-base", "BERT base", "masked",
         "google-bert/bert-base-cased@cd5ef92a9fb2f889e972770a36d4ed042daf221e",
         ("bert", 12, 768, 28_996, 436)),
    _hub("bert-large", "BERT large", "masked",
         "google-bert/bert-large-cased@06fa25dc1b6e034e91607fd67c247051ccaeff65",
         ("bert", 24, 1024, 28_996, 1339)),
    _hub("mbert", "Multilingual BERT", "masked",
         "google-bert/bert-base-multilingual-cased@3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
         ("bert", 12, 768, 119_547, 714), 104),
    _hub("bert-base-uncased", "BERT base uncased", "masked",
         "google-bert/bert-base-uncased@86b5e0934494bd15c9632b12f734a8a67f723594",
         ("bert", 12, 768, 30_522, 440)),
    _hub("roberta", "RoBERTa base", "masked",
         "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b",
         ("roberta", 12, 768, 50_265, 499)),
    _hub("xlm-r", "XLM-R base", "masked",
         "FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
         ("xlm-roberta", 12, 768, 250_002, 1116), 100),
    _hub("modernbert", "ModernBERT base", "masked",
         "answerdotai/ModernBERT-base@8949b909ec900327062f0ebf497f51aef5e6f0c8",
         ("modernbert", 22, 768, 50_368, 599)),
    _hub("xlm", "XLM", "masked", "FacebookAI/xlm-mlm-en-2048",
         ("xlm", 12, 2048, 30_145, 2670)),
    _hub("bart-base", "BART base", "encoder_decoder",
         "facebook/bart-base@aadd2ab0ae0c8268c7c9693540e9904811f36177",
         ("bart", 6, 768, 50_265, 558)),
    _hub("bart-large", "BART large", "encoder_decoder", "facebook/bart-large",
         ("bart", 12, 1024, 50_265, 1020)),
    _hub("xlnet-base", "XLNet base", "permutation", "xlnet/xlnet-base-cased",
         ("xlnet", 12, 768, 32_000, 470)),
    _hub("xlnet-large", "XLNet large", "permutation", "xlnet/xlnet-large-cased",
         ("xlnet", 24, 1024, 32_000, 1440)),
    _hub("distilgpt2", "DistilGPT-2", "causal",
         "distilbert/distilgpt2@2290a62682d06624634c1f46a6ad5be0f47f38aa",
         ("gpt2", 6, 768, 50_257, 353)),
    _hub("gpt2", "GPT-2", "causal",
         "openai-community/gpt2@607a30d783dfa663caf39e06633721c8d4cfcd7e",
         ("gpt2", 12, 768, 50_257, 548)),
    _hub("pythia-70m", "Pythia 70M", "causal",
         "EleutherAI/pythia-70m@a39f36b100fe8a5377810d56c3f4789b9c53ac42",
         ("gpt_neox", 6, 512, 50_304, 166)),
    _hub("pythia-160m", "Pythia 160M", "causal",
         "EleutherAI/pythia-160m@50f5173d932e8e61f858120bcb800b97af589f46",
         ("gpt_neox", 12, 768, 50_304, 375)),
    _hub("pythia-410m", "Pythia 410M", "causal",
         "EleutherAI/pythia-410m@9879c9b5f8bea9051dcb0e68dff21493d67e9d4f",
         ("gpt_neox", 24, 1024, 50_304, 911)),
    _hub("smollm2-135m", "SmolLM2 135M", "causal",
         "HuggingFaceTB/SmolLM2-135M@93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
         ("llama", 30, 576, 49_152, 269)),
    _hub("smollm2-360m", "SmolLM2 360M", "causal",
         "HuggingFaceTB/SmolLM2-360M@f8027fd0eaeea54caa13c31d31b9fdc459c38b49",
         ("llama", 32, 960, 49_152, 724)),
    _shipped("word2vec", "Word2Vec", "word2vec"),
    _shipped("lstm", "LSTM", "lstm"),
    _shipped("onlstm", "ON-LSTM", "lstm"),
    _shipped("onlstm-syd", "ON-LSTM-SYD", "lstm"),
    _shipped("reference", "Reference parser", "reference"),
    _shipped("reference-multi", "Multilingual reference parser", "reference", 21),
    replace(_own("recipe", "English recipe"), name=ENGLISH_RECIPE, language="en",
            weights=SHIPPED_WEIGHTS / f"{ENGLISH_RECIPE}.json"),
    _own("adjacent", "Adjacent baseline"),
    _own("random", "Random baseline"),
    _own("lengthmatched", "Length-matched baseline"),
    replace(_own("frequency", "Frequency baseline"), recipe=FREQUENCY),
)
# fmt: on
CATALOGUE = {row.name: row for row in _ROWS}


def parser_for(language: str) -> str:
    return "reference" if language == "en" else "reference-multi"
