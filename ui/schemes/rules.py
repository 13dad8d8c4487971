"""What the rules do: to one sentence, to a treebank, and to a model's margin."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import streamlit as st

from engine.corpus.corpus import Scheme
from engine.corpus.selection import Selection
from engine.corpus.study import Study
from engine.report.part import Part
from engine.report.tables import source_of
from engine.schemes.labels import count_labels, not_ud_warning
from engine.schemes.rules import RULES
from engine.schemes.transform import transform_treebank
from engine.tasks.evaluate.summary import describe
from engine.tasks.parser_study.changes import rule_changes
from engine.tasks.parser_study.charts import before_and_after, margin_part
from engine.tasks.parser_study.margins import margin_changes
from engine.treebank.normalize import normalize_treebank
from engine.treebank.sentence import ALL_SPLITS, Treebank
from engine.treebank.writer import to_conllu
from ui.controls import decoding_controls
from ui.corpus.display import show_part
from ui.corpus.downloads import download, file_stem
from ui.corpus.own_data import imported_models, require_imported
from ui.corpus.page import ORIGIN_NOTES, analyst
from ui.corpus.settings import every_control, sample_control
from ui.diagram import show_diagram
from ui.links import sentence_link, sentence_view
from ui.model_picker import models_picker
from ui.state import kept, remembered
from ui.text import plain

EXAMPLES_LISTED = 300
SHORTEST_EXAMPLE = 8  # shorter sentences show too little


_transformed = lru_cache(maxsize=8)(partial(transform_treebank, warn=False))
_changes = lru_cache(maxsize=8)(rule_changes)


@lru_cache(maxsize=8)
def _not_ud(treebank: Treebank) -> str | None:
    return not_ud_warning(count_labels(treebank.sentences), treebank.name)


def warn_unless_ud(treebank: Treebank) -> None:
    _warn([_not_ud(treebank)])


def _warn(warnings: Iterable[str | None]) -> None:
    for warning in filter(None, warnings):
        st.warning(plain(warning), icon=":material/warning:")


def sentence_tab(treebank: Treebank) -> None:
    rules = remembered("rules", ["case"], RULES)
    top = st.container(horizontal=True, vertical_alignment="bottom")
    top.pills("Rules, in the order you pick them", list(RULES), selection_mode="multi", **kept("rules"))
    for rule in rules or RULES:
        st.markdown(f"**{rule}**: {plain(RULES[rule].explanation)}")
    if not rules:
        st.info("Pick a rule to see what it does to a sentence.")
        return
    result = _transformed(treebank, tuple(rules))
    _warn(warning for warning in result.warnings if warning != _not_ud(treebank))
    before, after = treebank.sentences, result.treebank.sentences
    changed = [index for index in range(len(treebank)) if before[index] is not after[index]]
    if not changed:
        return
    changed.sort(key=lambda index: not SHORTEST_EXAMPLE <= len(before[index]) <= 2 * SHORTEST_EXAMPLE)
    listed = changed[:EXAMPLES_LISTED]
    index = remembered("example", listed[0], listed)
    top.selectbox(
        f"Sentence ({len(changed):,} of {len(treebank):,} change in {plain(treebank.title)})",
        listed,
        format_func=lambda at: f"{at + 1}. {before[at].text}",
        **kept("example"),
    )
    hint = "The highlighted arcs belong to words that got a new head."
    show_diagram(
        before_and_after(before[index], after[index], rules), "_rewritten", hint=hint, screen_share=0.45
    )
    with st.container(horizontal=True):
        sentence_link(
            "Score it under these rules", sentence_view(treebank, index, scheme=Scheme(tuple(rules)))
        )
        is_whole = treebank.split in ("", ALL_SPLITS)
        label = f"The {'whole treebank' if is_whole else f'{treebank.split} split'}, transformed"
        file_name = f"{file_stem('transformed', source_of(treebank, rules))}.conllu"
        download(label, lambda: to_conllu(after), file_name, "text/plain")


def treebank_tab(treebank: Treebank) -> None:
    st.markdown(
        "Each rule by itself. Turning an arc round changes two heads but only one undirected arc, "
        "which is what UUAS counts. Most rules make arcs shorter."
    )
    table = _changes(treebank).drop(columns="example")
    table = table[[*table.columns.drop("explanation"), "explanation"]]
    title = f"{treebank.title}, {len(treebank):,} sentences"
    show_part(Part.of("rule_changes", title, table, source_of(treebank), noun=treebank.noun))


def margin_tab(treebank: Treebank, default_models: Sequence[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        models = [*models_picker("Models", "scheme_models", default_models), *imported_models()]
        decoding = decoding_controls(models)
        with st.container(width=100):
            sample = sample_control()
        selection = Selection(sample=sample, every=every_control())
    study = Study(normalize_treebank(treebank), tuple(models), decoding, selection=selection)
    require_imported()
    survey = analyst().survey(study)
    _warn(survey.warnings)
    if survey.pending and not survey.shared:
        st.info("These models have not scored a fair sample of this treebank yet. The Corpus page scores it.")
        return
    comparison = analyst().compare(survey)
    badge = ":orange-badge[Sample] " if survey.pending or selection != Selection() else ""
    st.caption(f"{badge}{plain(describe(survey, comparison))} {ORIGIN_NOTES.get(treebank.origin, '')}")
    changes = margin_changes(analyst(), replace(study, selection=survey.selection))
    show_part(margin_part(changes, comparison))
