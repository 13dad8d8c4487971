"""Links to a sentence. Each holds its whole view, so the Sentence page inherits nothing."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from engine.corpus.corpus import AS_ANNOTATED, Scheme
from engine.models.families.recipe import split_variant
from engine.models.spec import ModelSpec
from engine.scoring.scores import Scores
from engine.tasks.sentence.input import find
from engine.treebank.sentence import Treebank
from engine.trees.decoding import DEFAULT_DECODING, Decoding
from ui.runtime import library, policy
from ui.server.uploads import upload_of
from ui.state import link_of
from ui.treebanks import link_name

View = dict[str, Any]


def sentence_place(treebank: Treebank, index: int) -> View:
    """The settings that name a treebank's sentence."""
    sentence = treebank.sentences[index]
    first = find(sentence.text, [treebank], sentence.sent_id)
    return {
        "text": sentence.text,
        "source": link_name(treebank),
        "id": sentence.sent_id or None,
        "place": None if first and first.index == index else index + 1,
    }


def sentence_view(
    treebank: Treebank,
    index: int,
    scores: Scores | None = None,
    decoding: Decoding = DEFAULT_DECODING,
    scheme: Scheme = AS_ANNOTATED,
    compared: Sequence[Scores] = (),
) -> View:
    """The view that shows these scores again, decoded so and judged against that scheme."""
    view = sentence_place(treebank, index) | {
        "scheme": list(scheme.rules),
        "second_gold": scheme.second_gold and link_name(scheme.second_gold),
        "decoder": decoding.decoder != DEFAULT_DECODING.decoder and decoding.decoder,
        "symmetrize": decoding.symmetrize != DEFAULT_DECODING.symmetrize and decoding.symmetrize,
        "abs": decoding.absolute,
    }
    if scores:
        specs, settings = [each.spec for each in (scores, *compared)], scores.request.settings
        model, *others = map(_model_name, specs)
        view |= {
            "model": model,
            "with": others,
            "tab": others and "models",
            "context": any(spec.reads_context for spec in specs) and settings.context,
            "seed": any(spec.is_baseline for spec in specs) and settings.seed,
            "punctuation": settings.punctuation,
            "precision": settings.precision != policy().precision and settings.precision,
        }
    as_written = {"normalize": False} if scores and not treebank.normalized else {}
    return {key: value for key, value in view.items() if value} | as_written


def _model_name(spec: ModelSpec) -> str:
    if upload := upload_of(library(), spec):
        return upload.name + split_variant(spec.name)[1]
    return str(spec.weights) if spec.is_imported else spec.name


def sentence_link(label: str, view: View, icon: str = "arrow_forward", hint: str | None = None) -> None:
    """From another page. Unlike `st.switch_page`, a link is one entry in the history."""
    st.page_link(
        "pages/sentence.py", label=label, icon=f":material/{icon}:", help=hint, query_params=link_of(view)
    )
