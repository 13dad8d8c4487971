"""Controls that several pages show."""

from collections.abc import Sequence
from typing import Any, Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.elements.lib.mutable_popover_container import PopoverContainer

from engine.glossary import GLOSSARY
from engine.models.spec import ModelSpec
from engine.schemes.rules import RULES
from engine.tasks.options import Decoded
from engine.trees.decoding import DECODERS, SYMMETRIZERS, Decoding
from ui.options import declared
from ui.state import change, kept, remembered
from ui.text import plain

LARGEST_SEED, WIDEST_CONTEXT = 10**9, 500


def refusal(specs: Sequence[ModelSpec], option: str) -> str:
    """Why the option is off: it suits none of the models, or one of them forbids it."""
    reasons = [spec.refusals().get(option, "") for spec in specs]
    for spec, reason in zip(specs, reasons, strict=True):
        if option == "abs" and spec.forbids_absolute:
            return plain(reason)
    return plain(reasons[0]) if reasons and all(reasons) else ""


def menu(label: str, **options: Any) -> PopoverContainer:
    """A popover for settings. Draw its widgets only while it is `.open`.

    A widget in a closed popover misses the changes that others make, and would send its old value back.
    """
    return st.popover(label, key=f"_menu {label}", on_change="rerun", **options)


def chosen_decoding(specs: Sequence[ModelSpec]) -> Decoding:
    decoder, symmetrize, absolute = map(declared, Decoded.table().values())
    return Decoding(decoder, symmetrize, absolute and not refusal(specs, "abs"))


def decoding_controls(specs: Sequence[ModelSpec]) -> Decoding:
    """Three controls, best placed in a horizontal container."""
    decoding, reason = chosen_decoding(specs), refusal(specs, "abs")
    _choice("Decoder", "decoder", DECODERS, refusal(specs, "decoder"))
    _choice("Symmetrise", "symmetrize", SYMMETRIZERS, refusal(specs, "symmetrize"))
    st.toggle(
        "Absolute value", help=reason or GLOSSARY["Absolute value"], disabled=bool(reason), **kept("abs")
    )
    return decoding


def chosen_rules() -> tuple[str, ...]:
    """The transform rules, in the order chosen."""
    return tuple(remembered("scheme", list[str](), RULES))


def scheme_control(width: int | Literal["stretch"] = 230) -> tuple[str, ...]:
    rules = chosen_rules()
    st.multiselect(
        "Annotation scheme",
        list(RULES),
        placeholder="As annotated",
        help=GLOSSARY["Annotation scheme"],
        width=width,
        **kept("scheme"),
    )
    return rules


def tab_bar(key: str, tabs: dict[str, str]) -> tuple[str, DeltaGenerator]:
    """Tabs by name and label. Returns the open one, so that only it is computed."""
    name, widget = remembered(key, next(iter(tabs)), tabs), f"_tabs {key}"
    names = {label: name for name, label in tabs.items()}
    st.session_state[widget] = tabs[name]
    panels = st.tabs(
        list(names),
        key=widget,
        on_change=lambda: change(**{key: names[st.session_state[widget]]}),
    )
    return name, panels[list(tabs).index(name)]


def _choice(label: str, key: str, options: Sequence[str], reason: str) -> None:
    st.segmented_control(
        label,
        options,
        required=True,
        format_func=str.capitalize,
        help=reason or GLOSSARY[label],
        disabled=bool(reason),
        **kept(key),
    )
