"""The sentences behind a number: searchable, drawn, and a click away from the Sentence page."""

from dataclasses import astuple

import streamlit as st

from engine.analyses.common.focus import Focus
from engine.export.tables import number, to_csv
from ui.corpus.downloads import download
from ui.diagram import show_diagram
from ui.links import open_sentence
from ui.text import plain

CLICKED = "_clicked"  # in the session while the sentences behind a chart are open
A_PAGE = 4
ORDERS = {"Highest UUAS": ("uuas", False), "Lowest UUAS": ("uuas", True), "Shortest": ("words", True)}


def show_sentences(focus: Focus, key: str) -> None:
    labels = list(focus.comparison.corpus.labels.categories)
    word, label, uuas, order = "", None, (0.0, 1.0), ""
    if not focus.sent_id:
        first_order = "As in the file" if focus.arcs is None else "Most arcs in question"
        with st.container(horizontal=True, gap="medium"):
            word = st.text_input("Word or sentence id", key=f"{key} word", icon=":material/search:")
            label = st.selectbox("Label", labels, None, key=f"{key} label", placeholder="Any")
            uuas = st.slider("UUAS", 0.0, 1.0, (0.0, 1.0), 0.05, key=f"{key} uuas")
            order = st.selectbox("Order", (first_order, *ORDERS), key=f"{key} order")
    table = focus.sentences(word, label or "", uuas)
    if table.empty:
        searched = word or label or uuas != (0, 1)
        st.info("No sentence fits this search." if searched else "No sentence has such an arc.")
        return
    if order in ORDERS:
        table = table.sort_values(ORDERS[order][0], ascending=ORDERS[order][1], kind="stable")
    with st.container(horizontal=True, vertical_alignment="center"):
        note = "" if focus.arcs is None else "; the arcs in question are highlighted"
        st.caption(f"{len(table):,} {'sentences' if len(table) > 1 else 'sentence'}{note}.")
        page = 1
        if len(table) > A_PAGE:
            page = st.pagination(
                -(-len(table) // A_PAGE), key=f"{key} page {hash((word, label, uuas, order, len(table)))}"
            )
        download("CSV", lambda: to_csv(table), f"{key.strip('_')}-sentences.csv", "text/csv")
    for place, row in enumerate(table.index[(page - 1) * A_PAGE : page * A_PAGE]):
        scores = table.loc[row]
        facts = f"UUAS {number(scores['uuas'])} · margin over adjacent {number(scores['margin'], True)}"
        if len(focus.models) > 1 and focus.arcs is not None:
            facts = f"{scores['arcs_in_question']} arcs are in only one tree"
        if scores["words"] < 2:
            facts = "no score, as an arc needs two words"
        sentence_card(focus, row, f"**{plain(scores['sent_id'])}** · {facts}", f"{key} {place}")


def sentence_card(focus: Focus, row: int, heading: str, key: str) -> None:
    comparison = focus.comparison
    with st.container(border=True, gap=None):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(heading, width="stretch")
            # The page's decoding controls may only be set before they are drawn, so in a callback.
            decoder, symmetrize, absolute = astuple(comparison.decoding)
            opens = st.button(
                "Open on the Sentence page",
                f"{key} open",
                icon=":material/open_in_new:",
                type="tertiary",
                on_click=st.session_state.update,
                kwargs={"decoder": decoder, "symmetrize": symmetrize, "abs": absolute},
            )
        show_diagram(
            focus.diagram(row), f"{key} arcs", screen_share=0.2 + 0.2 * len(focus.models), max_zoom=1.1
        )
    if opens:
        st.session_state.pop(CLICKED, None)
        source, index = comparison.corpus.source, comparison.indices[row]
        request = comparison.ledgers[focus.models[0]].scores[index].request
        model = str(request.spec.weights) if request.spec.is_imported else request.spec.name
        trees = comparison.corpus.scheme.second_gold or source
        open_sentence(trees.name, source.sentences[index], model, request.settings.context)
