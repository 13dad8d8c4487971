"""The 20 parallel treebanks: ours beside the published counts."""

from functools import partial

import streamlit as st

from engine.corpus.parallel import in_translation
from engine.corpus.selection import Selection
from engine.corpus.study import Study
from engine.report.report import signature_of
from engine.scoring.request import Settings
from engine.tasks.replication.gains import language_gains
from engine.tasks.replication.language_chart import Setting, language_part
from engine.tasks.replication.languages import (
    CREDIT,
    ENGLISH_PUD,
    PUBLISHED_CONTEXT,
    SAMPLE_STEP,
    published,
    treebank_name,
)
from engine.trees.decoding import DEFAULT_DECODING
from ui.corpus import languages
from ui.corpus.display import show_part, show_tabs
from ui.corpus.page import analyst
from ui.corpus.runs import watch
from ui.corpus.settings import reading_controls, sample_control, sidebar
from ui.precision import precision_control
from ui.runtime import admission
from ui.treebanks import open_treebank

runs = admission().active_runs()
with sidebar():
    spec = languages.model_control()
    measured = languages.languages_control(list(published(DEFAULT_DECODING)["language"]))
    sample = sample_control(f"One sentence in {SAMPLE_STEP}")
    precision = precision_control()
    decoding, context = reading_controls([spec], PUBLISHED_CONTEXT)
selection = Selection(sample=sample) if sample else Selection(every=SAMPLE_STEP)
setting = Setting(spec, decoding, Settings(context, precision=precision), selection)
top = st.container(horizontal=True, vertical_alignment="center")
top.subheader("Is it the same in other languages?", anchor=False, width="stretch")
here = languages.at_hand(measured)
with st.container():
    watch(runs)


def english() -> Study:
    return Study(open_treebank(ENGLISH_PUD), (spec,), decoding, setting.settings, selection)


def study_of(language: str) -> Study:
    return in_translation(english(), open_treebank(treebank_name(language)))


def all_languages() -> None:
    progress, meanwhile = st.container(), st.empty()
    if here and not st.session_state.get("_languages_read"):  # reading 20 treebanks takes some seconds
        meanwhile.plotly_chart(language_part({}, setting).figure(), config={"displayModeBar": False})
    with progress:
        surveys = languages.survey_all(here, study_of)
        st.session_state["_languages_read"] = True
        languages.offer_scoring(surveys, runs, "The PUD treebanks")
    ready = {name: each for name, each in surveys.items() if each.shared and not each.pending}
    comparisons = {name: analyst().compare(each) for name, each in ready.items()}
    options = languages.options_for(english(), ready) if ready else None
    signature = signature_of(options, [spec.for_record()]) if options else ""
    part = language_part(comparisons, setting, signature)
    meanwhile.empty()
    show_part(part)
    st.caption(CREDIT)
    with top:
        languages.export_menu(part, options)


one_sentence = partial(languages.parallel_sentence, here, study_of, runs)
show_tabs(
    "across",
    {
        "All languages": all_languages,
        "One sentence across languages": one_sentence,
        "Gain over simple cues": lambda: show_part(language_gains()),
    },
)
