"""The analyses of one comparison, each with the few controls of its own."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from engine.analyses import drill, overlap, views
from engine.analyses.views import View, titled
from engine.analyses.views_across import NEEDS_TWO, checkpoint_view
from engine.corpus.comparison import Comparison
from ui.corpus.display import show_view
from ui.corpus.downloads import table_downloads
from ui.corpus.sentences import show_sentences
from ui.model_picker import MAX_MODELS
from ui.runtime import policy
from ui.state import kept, remembered

Tabs = dict[str, Callable[[], None]]


def tab(
    make: Callable[[Comparison], View], comparison: Comparison, open_table: bool = False
) -> Callable[[], None]:
    return lambda: show_view(make(comparison), comparison, open_table)


def analysis_tabs(comparison: Comparison) -> Tabs:
    return {
        "Accuracy": tab(views.accuracy_view, comparison, open_table=True),
        "Length": tab(views.length_view, comparison),
        "Label": partial(_labels, comparison),
        "Histogram": tab(views.histogram_view, comparison),
        "Perplexity": tab(views.perplexity_view, comparison),
        "Decoding": partial(_grid, comparison),
        "Wrong links": tab(views.tag_view, comparison),
        "Distance": tab(views.distance_view, comparison),
    }


def all_sentences(comparison: Comparison) -> None:
    name = _one_of(comparison, "Model", comparison.chosen, "_listed")
    show_sentences(drill.whole(comparison, name), "_all")


def disagreements(comparison: Comparison) -> None:
    if len(comparison.chosen) < 2:
        st.info(NEEDS_TWO, icon=":material/info:")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = _one_of(comparison, "Where does", comparison.chosen, "_first")
        second = _one_of(
            comparison, "differ most from", [n for n in comparison.names if n != first], "_second"
        )
        table = overlap.disagreements(comparison, first, second)
        table_downloads("disagreements", table, titled(table, comparison), comparison.corpus.noun)
    show_sentences(drill.unshared(comparison, first, second), "_differ")


def checkpoints(comparison: Comparison, models_key: str) -> None:
    def take_list() -> None:
        if names := [line.strip() for line in st.session_state["_checkpoints"].splitlines() if line.strip()]:
            st.session_state[models_key] = list(dict.fromkeys(names))

    if not policy().classroom:
        with st.popover("Enter a list of checkpoints", icon=":material/list:"):
            example = "EleutherAI/pythia-70m@step1000\nEleutherAI/pythia-70m@step10000\nruns/checkpoint-500"
            label = f"Folders or Hugging Face revisions, one a line, up to {MAX_MODELS}"
            st.text_area(label, placeholder=example, key="_checkpoints", width=420)
            st.button("Compare these", on_click=take_list, type="primary")
    show_view(checkpoint_view(comparison), comparison)


def _labels(comparison: Comparison) -> None:
    far_only = remembered("far", False)
    st.toggle("Leave out arcs between neighbours", **kept("far"))
    show_view(views.label_view(comparison, far_only), comparison)


def _grid(comparison: Comparison) -> None:
    """One model at a time, as each has sixteen trees a sentence to decode."""
    names = comparison.scoring_models
    chosen = (_one_of(comparison, "Model", names, "_gridded"),) if names else ()
    show_view(views.grid_view(comparison, chosen), comparison)


def _one_of(comparison: Comparison, label: str, names: Sequence[str], key: str) -> str:
    if len(names) == 1:
        return names[0]
    return st.selectbox(label, names, format_func=comparison.titles.__getitem__, key=key, width=240)
