"""The settings row of the Sentence page."""

from functools import cache

import streamlit as st

from engine.glossary import GLOSSARY
from engine.models.families.spacy import installed_pipelines
from engine.models.spec import ModelSpec
from engine.scoring.request import MAX_WORDS, Settings
from engine.sentence.result import Setup
from engine.trees.decoding import Decoding
from ui.controls import decoding_controls, refusal, scheme_control
from ui.model_picker import model_picker
from ui.runtime import open_model, policy
from ui.sentence.choice import MAX_CHARACTERS
from ui.state import kept, remembered

_PARSERS = {"auto": "Our UD parser (English)", "none": "None"}
_pipelines = cache(installed_pipelines)


def setup_controls() -> Setup:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        spec = open_model(model_picker())
        decoding = decoding_controls([spec])
        rules = scheme_control(width=170)
        with st.popover("More", icon=":material/tune:"):
            return _more(spec, decoding, rules)


def _more(spec: ModelSpec, decoding: Decoding, rules: tuple[str, ...]) -> Setup:
    before, after = (
        remembered(key, "", lambda text: len(text) <= MAX_CHARACTERS) for key in ("before", "after")
    )
    context = remembered("context", 0, range(policy().max_words + 1))
    punctuation = remembered("punctuation", False)
    pipelines = _pipelines() if policy().may_name_models else []
    parsers = _PARSERS | {f"spacy:{name}": f"spaCy {name}" for name in pipelines}
    parser = remembered("parser", "auto", parsers)
    reason = refusal([spec], "context")
    st.text_input(
        "Context before",
        help=reason or GLOSSARY["Context"],
        disabled=bool(reason),
        width=420,
        **kept("before"),
    )
    st.text_input("Context after", disabled=bool(reason) or spec.left_to_right, **kept("after"))
    st.number_input(
        "Or context from the treebank, in words",
        0,
        min(MAX_WORDS, policy().max_words),
        step=10,
        help="Neighbouring sentences are added until there are this many words. The paper used 30 for PUD.",
        disabled=bool(reason),
        **kept("context"),
    )
    st.selectbox(
        "Parser for typed text",
        list(parsers),
        format_func=parsers.__getitem__,
        help="It predicts the reference tree. Any spaCy pipeline that you install is listed here too.",
        **kept("parser"),
    )
    st.toggle("Score punctuation too", help="For the heatmap; trees never link it.", **kept("punctuation"))
    settings = Settings(context, punctuation, policy().precision)
    return Setup(spec, decoding, settings, before, after, rules, parser)
