"""The Sentence page's settings: folded away in a menu, and on show while they are not the default."""

from collections.abc import Callable
from functools import cache
from textwrap import shorten
from typing import Any

import streamlit as st

from engine.glossary import GLOSSARY
from engine.models.families.spacy import installed_pipelines
from engine.models.spec import ModelSpec
from engine.scoring.request import MAX_WORDS
from engine.tasks.sentence.options import NO_PARSER, OUR_PARSER, Options
from engine.treebank.typed import languages
from ui.controls import (
    LARGEST_SEED,
    WIDEST_CONTEXT,
    chosen_decoding,
    chosen_rules,
    decoding_controls,
    menu,
    refusal,
    scheme_control,
)
from ui.model_picker import score_picker, split_score
from ui.options import declared, linked, more_options
from ui.precision import chosen_precision
from ui.runtime import policy
from ui.sentence.choice import MAX_CHARACTERS, OPTIONS
from ui.state import change, is_default, kept, remembered, setting
from ui.text import plain
from ui.treebanks import treebank_title

MENU_WIDTH, CHIP_LETTERS = 440, 40
_PARSERS = {OUR_PARSER: "Our UD parser", NO_PARSER: "None"}
_pipelines = cache(installed_pipelines)

# What a setting's chip says, given its value.
CHIPS: dict[str, Callable[[Any], str]] = {
    "lang": lambda code: f"Language: {languages()[code]}",
    "decoder": lambda name: f"Decoder: {name.capitalize()}",
    "symmetrize": lambda name: f"Symmetrise: {name}",
    "abs": lambda _: "Absolute value",
    "second_gold": lambda name: f"Trees from {treebank_title(name)}",
    "scheme": lambda rules: f"Scheme: {', '.join(rules)}",
    "before": lambda text: f"Context before: {shorten(text, CHIP_LETTERS, placeholder='…')}",
    "after": lambda text: f"Context after: {shorten(text, CHIP_LETTERS, placeholder='…')}",
    "context": lambda words: f"Context: {words} words",
    "parser": lambda name: f"Parser: {name}",
    "words": lambda _: "Split at spaces",
    "punctuation": lambda _: "Punctuation scored",
    "normalize": lambda _: "Words as written",
    "surprisal": lambda _: "Surprisal shown",
    "pieces": lambda _: "Surprisal of pieces",
    "precision": lambda name: f"Precision: {name}",
    "seed": lambda seed: f"Seed: {seed}",
}
# The options that have a control of their own. Any other gets a plain one.
_CONTROLLED = {"text", "model", "language", "reference", "absolute", *CHIPS} - {"words", "pieces"}


def chosen_options(spec: ModelSpec) -> Options:
    """Those not named here come from the link as they are. The text is in the choice."""
    own = {
        side: declared(OPTIONS[side], lambda text: len(text) <= MAX_CHARACTERS)
        for side in ("before", "after")
    }
    own |= {name: declared(OPTIONS[name]) for name in ("surprisal", "symmetrised")}
    return linked(
        Options,
        text="",
        model=spec,
        language=setting("lang") or None,
        reference=remembered("parser", OUR_PARSER, _parsers()),
        absolute=chosen_decoding([spec]).absolute,
        scheme=chosen_rules(),
        context=declared(OPTIONS["context"], range(_widest_context() + 1)),
        precision=chosen_precision(),
        **own,
    )


def settings_menu(spec: ModelSpec) -> None:
    popover = menu("Settings", icon=":material/tune:")
    if not popover.open:
        return
    with popover, st.container(width=MENU_WIDTH, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            decoding_controls([spec])
        with st.container(horizontal=True):
            score_picker()
            scheme_control(width="stretch")
        with st.container(horizontal=True):
            _language_control()
            _parser_control()
        _context_controls(spec)
        st.toggle(
            "Score punctuation too", help="For the heatmap; trees never link it.", **kept("punctuation")
        )
        st.toggle(
            "Normalise a treebank's words",
            help="Straight quotation marks and the like, as in typed text. Off gives the words as written.",
            **kept("normalize"),
        )
        st.toggle("Show each word's surprisal", help=GLOSSARY["Surprisal"], **kept("surprisal"))
        if spec.is_baseline:
            st.number_input("Seed", 0, LARGEST_SEED - 1, help="For the random baselines.", **kept("seed"))
        more_options(Options, _CONTROLLED)


def changed_settings(spec: ModelSpec) -> None:
    """A chip for each setting that is not the default. A click clears it."""
    refusals = spec.refusals()
    unused = {*refusals, *(("before", "after") if "context" in refusals else ())}
    unused |= {"after"} if spec.left_to_right else set()
    unused |= set() if spec.predicts_words else {"surprisal", "pieces"}
    base, score = split_score(setting("model"))
    if score:
        _chip(f"Score: {spec.score.title}", model=base)
    for key, describe in CHIPS.items():
        if not is_default(key):
            _chip(
                describe(setting(key)) + (" (not used by this model)" if key in unused else ""), **{key: None}
            )


def _chip(label: str, **cleared: str | None) -> None:
    st.button(
        plain(label),
        f"chip-{'-'.join(cleared)}",
        icon=":material/close:",
        icon_position="right",
        on_click=change,
        kwargs=cleared,
    )


def _language_control() -> None:
    st.selectbox(
        "Language of typed text",
        ["", *languages()],
        format_func=lambda code: languages().get(code, "Told from the text"),
        help="It picks the word splitter, the parser and the default model. A treebank has its own language.",
        **kept("lang"),
    )


def _parsers() -> dict[str, str]:
    pipelines = _pipelines() if policy().may_name_models else []
    return _PARSERS | {f"spacy:{name}": f"spaCy {name}" for name in pipelines}


def _parser_control() -> None:
    parsers = _parsers()
    st.selectbox(
        "Parser for typed text",
        list(parsers),
        format_func=parsers.__getitem__,
        help="It predicts the reference tree. Any spaCy pipeline that you install is listed here too.",
        **kept("parser"),
    )


def _widest_context() -> int:
    return policy().max_words if policy().max_words < MAX_WORDS else WIDEST_CONTEXT


def _context_controls(spec: ModelSpec) -> None:
    reason = refusal([spec], "context")
    with st.container(horizontal=True):
        hint = reason or GLOSSARY["Context"]
        st.text_input("Context before", help=hint, disabled=bool(reason), **kept("before"))
        st.text_input("Context after", disabled=bool(reason) or spec.left_to_right, **kept("after"))
    st.number_input(
        "Or context from the treebank, in words",
        0,
        _widest_context(),
        step=10,
        help="Neighbouring sentences are added until there are this many words. The paper used 30 for PUD.",
        disabled=bool(reason),
        **kept("context"),
    )
