"""The sidebar: which sentences, scored against what, decoded how."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.errors import CpmiError
from engine.glossary import GLOSSARY
from engine.models.spec import ModelSpec
from engine.scoring.request import MAX_WORDS
from engine.tasks.evaluate.options import Options
from engine.treebank.detect import treebank_language
from engine.treebank.load import DEMO, split_named, with_split
from engine.treebank.sentence import ALL_SPLITS, Treebank
from engine.trees.decoding import Decoding
from ui.controls import LARGEST_SEED, WIDEST_CONTEXT, decoding_controls, scheme_control
from ui.corpus.own_data import own_data_menu
from ui.options import linked, more_options
from ui.precision import precision_control
from ui.state import change, kept, remembered
from ui.text import plain
from ui.treebanks import (
    command_name,
    is_at_hand,
    listing_of,
    needs_download,
    offer_download,
    open_treebank,
    treebank_names,
    treebank_title,
)

SAMPLES = (0, 10, 25, 50, 100, 200, 500, 1000)
SIDEBAR_WIDTH = 325
DATA_OPTIONS = ("treebank", "scheme", "encoding")


def sidebar() -> DeltaGenerator:
    st.set_page_config(initial_sidebar_state=SIDEBAR_WIDTH)
    return st.sidebar.container(gap="xsmall")


def data_controls() -> tuple[DeltaGenerator, str]:
    """The sidebar, and the treebank's name. They come first, as the default model follows its language."""
    with (side := sidebar()):
        name = treebank_control()
        own_data_menu()
    return side, name


def language_of_treebank(name: str) -> str:
    """Its code. A treebank that cannot be opened gets its message later, below the controls."""
    if (listing := listing_of(name)) and listing.code:
        return listing.code
    try:
        return treebank_language(_opened(name))
    except CpmiError:
        return "en"


def study_controls(side: DeltaGenerator, name: str, models: Sequence[ModelSpec]) -> Options | None:
    """None while the treebank has yet to be downloaded."""
    with side:
        left, right = st.columns(2)
        with left:
            fewest = number("Fewest words", "min_words", 1, range(1, MAX_WORDS + 1))
            sample = sample_control()
        with right:
            wsj10 = "Punctuation does not count. 10 gives the paper's WSJ10 protocol."
            most = number("Most words", "max_words", MAX_WORDS, range(1, MAX_WORDS + 1), wsj10)
            seed = number("Seed", "seed", 0, range(LARGEST_SEED), "For the sample and the random baselines.")
        given: dict[str, Any] = {"every": every_control(), "precision": precision_control()}
        decoding, context = reading_controls(models, 0)
        given |= {
            "min_words": fewest if fewest > 1 else None,
            "max_words": most if most < MAX_WORDS else None,
        }
        given |= {"sample": sample, "seed": seed, "context": context, "models": models, **asdict(decoding)}
        rules, second = scheme_control(SIDEBAR_WIDTH), _second_gold_control(name)
        more_options(Options, {*given, *DATA_OPTIONS})
    data = data_options(name, rules, second)
    return linked(Options, **given, **data, cached=True) if data else None


def data_options(name: str, rules: Sequence[str], second_gold: str) -> dict[str, Any]:
    """The values of `DATA_OPTIONS`. Empty, with a download on offer, while a treebank is not here."""
    if absent := next(filter(needs_download, (name, second_gold)), None):
        st.info(f"{plain(absent)} is not on this machine yet.", icon=":material/download:")
        offer_download(absent)
        return {}
    treebank, scheme = _opened(name), (*([_opened(second_gold)] if second_gold else ()), *rules)
    return {"treebank": treebank, "scheme": scheme, "encoding": command_name(treebank)[1]}


def reading_controls(models: Sequence[ModelSpec], context: int) -> tuple[Decoding, int]:
    decoding = decoding_controls(models)
    hint = f"{GLOSSARY['Context']} The paper's PUD results use 30. Another value means scoring anew."
    return decoding, number("Context, in words", "context", context, range(WIDEST_CONTEXT + 1), hint)


def sample_control(otherwise: str = "All") -> int | None:
    size = remembered("sample", 0, range(10**7))
    st.selectbox(
        "Sample",
        sorted({*SAMPLES, size}),
        format_func=lambda n: f"{n:,}" if n else otherwise,
        **kept("sample"),
    )
    return size or None


def every_control() -> int | None:
    """A sample by even steps, as a link names it. It shows only while it is set."""
    if (step := remembered("every", 1, range(1, 10**6))) == 1:
        return None
    st.button(
        f"One sentence in {step}",
        icon=":material/close:",
        help="Count every sentence again.",
        on_click=change,
        kwargs={"every": 1},
    )
    return step


def number(label: str, key: str, default: int, valid: range, hint: str | None = None) -> int:
    value = remembered(key, default, valid)
    st.number_input(label, valid[0], valid[-1], help=hint, **kept(key))
    return value


def treebank_control(width: int = SIDEBAR_WIDTH) -> str:
    """The treebank, and its split if it has several. A missing one stays chosen, and opening it fails."""
    state, name = st.session_state, remembered("treebank", DEMO, bool)
    listing = listing_of(name)
    base, split = split_named(name) if listing else (name, "")
    state["_treebank"] = base
    st.selectbox(
        "Treebank",
        list(dict.fromkeys((*treebank_names(), base))),
        format_func=treebank_title,
        width=width,
        key="_treebank",
        on_change=lambda: change(treebank=state["_treebank"], second_gold=None),
    )
    if listing and len(listing.splits) > 1:
        splits = (*listing.splits, ALL_SPLITS)
        state["_split"] = next((each for each in splits if each == (split or "test")), None)
        st.segmented_control(
            "Split",
            splits,
            required=True,
            format_func=str.capitalize,
            help="The treebank comes in several files: for training a parser, tuning it and testing it.",
            key="_split",
            on_change=lambda: change(treebank=with_split(base, state["_split"]), second_gold=None),
        )
    return name


def _second_gold_control(treebank: str) -> str:
    base, split = split_named(treebank)
    others = (name for name in treebank_names() if name not in (base, DEMO))
    same_split = (with_split(name, split) if _has_splits(name) else name for name in others)
    names = ["", *filter(is_at_hand, same_split)]
    names.sort(key=lambda name: bool(name) and base.removeprefix("UD_") not in name)  # likely ones first
    name = remembered("second_gold", "")
    st.selectbox(
        "Second gold file",
        list(dict.fromkeys((*names, name))),
        format_func=lambda name: treebank_title(name) if name else "None",
        help="Score against another file's trees over the same words, such as SUD. You can upload one.",
        **kept("second_gold"),
    )
    return name


def _has_splits(name: str) -> bool:
    return (listing := listing_of(name)) is not None and len(listing.splits) > 1


def _opened(name: str) -> Treebank:
    with st.spinner("Reading the treebank"):
        return open_treebank(name)
