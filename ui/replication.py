"""The tabs of the Replication page."""

import pandas as pd
import streamlit as st

from engine.glossary import GLOSSARY
from engine.report.part import Part
from engine.tasks.parser_study.charts import shipped_source
from engine.tasks.parser_study.shipped import published, shipped_studies
from engine.tasks.replication import charts, languages, tables
from engine.tasks.replication.gains import model_gains
from engine.tasks.replication.languages import ENGLISH_SOURCE
from engine.tasks.replication.training_curve import training_curve
from ui.corpus.display import show_part
from ui.state import kept, remembered
from ui.text import plain

_PUBLISHED_SETTING = ENGLISH_SOURCE._replace(context=f"{languages.PUBLISHED_CONTEXT} words")
_TABLES = {
    1: "Table 1: CPMI on the Wall Street Journal",
    3: "Table 3: POS-CPMI",
    4: "Table 4: Dist",
    8: "Table 8: sentences of up to 10 words",
}


def same_data_tab() -> None:
    st.markdown(
        "Hoover et al. (2021) ran multilingual BERT on English PUD, a free treebank, and released their "
        "counts. Ours come from the same sentences, model and context. Each row is one way to turn the "
        "scores into a tree: the decoder, how a pair's two scores become one, and whether they keep "
        "their sign.",
        help="\n\n".join(GLOSSARY[term] for term in ("Decoder", "Symmetrise", "Absolute value")),
    )
    title = "Multilingual BERT on English PUD: correct arcs of 17,725"
    table = tables.decoding_table()
    _explain_statuses(table)
    show_part(Part.of("pud_decodings", title, table, _PUBLISHED_SETTING))
    st.markdown("This gives the first row:")
    st.code(tables.PUD_COMMAND, "bash", wrap_lines=True)


def english_tab() -> None:
    st.markdown(
        "Hoover et al. (2021) scored the Penn Treebank, which is licensed. Ours is English PUD, where arcs "
        "are longer and the adjacent baseline is lower, so compare **margins over that baseline**. "
        "The columns from *Sentences* on are ours.",
        help=GLOSSARY["UUAS"],
    )
    table = tables.english_tables()
    _explain_statuses(table)
    for number, title in _TABLES.items():
        rows = table[table["table"] == number].drop(columns=["table", "data"])
        show_part(Part.of(f"hoover_table_{number}", title, charts.titled(rows), ENGLISH_SOURCE))
    others = charts.titled(tables.other_models())
    show_part(Part.of("pud_other_models", "Models that these tables leave out", others, ENGLISH_SOURCE))
    st.markdown(
        "If you have the Penn Treebank as CoNLL-X, converted to Stanford Dependencies, "
        "this scores the paper's section:"
    )
    st.code(tables.PENN_COMMAND, "bash", wrap_lines=True)


def breakdown_tab() -> None:
    offered = charts.runs()
    chosen = remembered("runs", ["distilbert", "word2vec", "adjacent"], offered)
    st.multiselect("Models, on English PUD", list(offered), format_func=offered.__getitem__, **kept("runs"))
    if not chosen:
        st.info("Choose a model to see its recall by arc length and by label.")
        return
    for part in charts.breakdowns(chosen):
        show_part(part)


def gain_tab() -> None:
    show_part(model_gains())


def training_tab() -> None:
    show_part(training_curve())


def language_tab() -> None:
    table = charts.titled(tables.language_table())
    _explain_statuses(table)
    source = _PUBLISHED_SETTING._replace(treebank="each language's PUD")
    show_part(Part.of("pud_languages", "UUAS in each language", table, source, languages.CREDIT))


def parser_tab() -> None:
    table = tables.parser_table()
    _explain_statuses(table)
    title = "Which annotation scheme a parser learns better"
    show_part(Part.of("parser_study", title, table, shipped_source(shipped_studies())))
    st.caption(f"Published figures: {plain(published()['source'])}. The Schemes page has the whole study.")


def _explain_statuses(table: pd.DataFrame) -> None:
    used = (status for status in tables.STATUSES if status in set(table["status"]))
    st.caption("  \n".join(f"Status **{status}**: {tables.STATUSES[status]}" for status in used))
