"""Controls that several pages show. Their values follow the visitor from page to page."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.glossary import GLOSSARY
from engine.models.spec import ModelSpec
from engine.schemes.rules import RULES
from engine.trees.decoding import DECODERS, SYMMETRIZERS, Decoding
from ui.state import kept, remembered
from ui.text import plain


def refusal(specs: Sequence[ModelSpec], option: str) -> str:
    """Why the option is off: it suits none of the models, or one of them forbids it."""
    reasons = [spec.refusals().get(option, "") for spec in specs]
    for spec, reason in zip(specs, reasons, strict=True):
        if option == "abs" and spec.forbids_absolute:
            return plain(reason)
    return plain(reasons[0]) if reasons and all(reasons) else ""


def decoding_controls(specs: Sequence[ModelSpec]) -> Decoding:
    """Three controls, best placed in a horizontal container."""
    decoder = _choice("Decoder", "decoder", DECODERS, refusal(specs, "decoder"))
    symmetrize = _choice("Symmetrise", "symmetrize", SYMMETRIZERS, refusal(specs, "symmetrize"))
    absolute, reason = remembered("abs", False), refusal(specs, "abs")
    st.toggle(
        "Absolute value", help=reason or GLOSSARY["Absolute value"], disabled=bool(reason), **kept("abs")
    )
    return Decoding(decoder, symmetrize, absolute and not reason)


def scheme_control(width: int = 230) -> tuple[str, ...]:
    """The transform rules, in the order chosen."""
    rules = remembered("scheme", list[str](), RULES)
    st.multiselect(
        "Annotation scheme",
        list(RULES),
        placeholder="As annotated",
        help=GLOSSARY["Annotation scheme"],
        width=width,
        **kept("scheme"),
    )
    return tuple(rules)


def tab_bar(key: str, tabs: dict[str, str]) -> tuple[str, DeltaGenerator]:
    """Tabs by name and label. Returns the open one, so that only it is computed."""
    name, widget = remembered(key, next(iter(tabs)), tabs), f"_tabs {key}"
    names = {label: name for name, label in tabs.items()}
    st.session_state[widget] = tabs[name]
    panels = st.tabs(
        list(names),
        key=widget,
        on_change=lambda: st.session_state.update({key: names[st.session_state[widget]]}),
    )
    return name, panels[list(tabs).index(name)]


def _choice(label: str, key: str, options: Sequence[str], reason: str) -> str:
    value = remembered(key, options[0], options)
    st.segmented_control(
        label,
        options,
        required=True,
        format_func=str.capitalize,
        help=reason or GLOSSARY[label],
        disabled=bool(reason),
        **kept(key),
    )
    return value
