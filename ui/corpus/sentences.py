"""The sentences behind a number: searchable, drawn, and a click away from the Sentence page."""

from typing import Any

import streamlit as st

from engine.report.tables import number, to_csv
from engine.tasks.evaluate.analyses.common.captions import counted_on
from engine.tasks.evaluate.analyses.common.focus import Focus
from engine.tasks.methods import count
from ui.corpus.downloads import download
from ui.diagram import show_diagram
from ui.links import sentence_link, sentence_view
from ui.state import change, kept, remembered
from ui.text import plain

A_PAGE = 4
ANY_UUAS = (0.0, 1.0)
ORDERS = {
    "highest": ("Highest UUAS", "uuas", False),
    "lowest": ("Lowest UUAS", "uuas", True),
    "shortest": ("Shortest", "words", True),
}
LIST_SETTINGS = ("search", "label", "uuas", "order", "page")


def show_sentences(focus: Focus, key: str) -> None:
    """The list's link parameters begin with `key`."""
    word, label, uuas, order = ("", "", ANY_UUAS, "") if focus.sent_id else _search_controls(focus, key)
    table = focus.sentences(word, label, uuas)
    if table.empty:
        searched = word or label or uuas != ANY_UUAS
        st.info("No sentence fits this search." if searched else "No sentence has such an arc.")
        return
    if order in ORDERS:
        _, column, ascending = ORDERS[order]
        table = table.sort_values(column, ascending=ascending, kind="stable")
    with st.container(horizontal=True, vertical_alignment="center"):
        note = "" if focus.arcs is None else "; the arcs in question are highlighted"
        st.caption(f"{len(table):,} {'sentences' if len(table) > 1 else 'sentence'}{note}.")
        pages = -(-len(table) // A_PAGE)
        page = remembered(f"{key}_page", 1, range(1, pages + 1))
        if pages > 1:
            st.pagination(pages, **kept(f"{key}_page"))
        source = counted_on(focus.comparison)
        download("CSV", lambda: to_csv(table, source), f"{key}-sentences.csv", "text/csv")
    for place, row in enumerate(table.index[(page - 1) * A_PAGE : page * A_PAGE]):
        scores = table.loc[row]
        facts = f"UUAS {number(scores['uuas'])} · margin over adjacent {number(scores['margin'], True)}"
        if len(focus.models) > 1 and focus.arcs is not None:
            facts = f"{count(scores['arcs_in_question'], 'arc')} in question"
        if scores["words"] < 2:
            facts = "no score, as an arc needs two words"
        sentence_card(focus, row, f"**{plain(scores['sent_id'])}** · {facts}", f"_{key} {place}")


def sentence_card(focus: Focus, row: int, heading: str, key: str) -> None:
    comparison = focus.comparison
    corpus, index = comparison.corpus, int(comparison.indices[row])
    first, *others = (comparison.ledgers[name].scores[index] for name in focus.models)
    view = sentence_view(corpus.source, index, first, comparison.decoding, corpus.scheme, others)
    with st.container(border=True, gap=None):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(heading, width="stretch")
            sentence_link("Open on the Sentence page", view)
        show_diagram(
            focus.diagram(row), f"{key} arcs", screen_share=0.2 + 0.2 * len(focus.models), max_zoom=1.1
        )


def _search_controls(focus: Focus, key: str) -> tuple[str, str, tuple[float, float], str]:
    labels = ["", *focus.comparison.corpus.labels.categories]
    orders = {"": "As in the file" if focus.arcs is None else "Most arcs in question"}
    orders |= {name: title for name, (title, _, _) in ORDERS.items()}
    chosen = (
        remembered(f"{key}_search", ""),
        remembered(f"{key}_label", "", labels),
        remembered(f"{key}_uuas", ANY_UUAS, lambda ends: 0 <= ends[0] <= ends[1] <= 1),
        remembered(f"{key}_order", "", orders),
    )

    def control(name: str) -> dict[str, Any]:
        return kept(f"{key}_{name}") | {"on_change": lambda: change(**{f"{key}_page": None})}

    with st.container(horizontal=True, gap="medium"):
        st.text_input(
            "Word or sentence id",
            placeholder="A phrase works too",
            icon=":material/search:",
            **control("search"),
        )
        st.selectbox("Label", labels, format_func=lambda label: label or "Any", **control("label"))
        st.slider("UUAS", *ANY_UUAS, step=0.05, **control("uuas"))
        st.selectbox("Order", list(orders), format_func=orders.__getitem__, **control("order"))
    return chosen
