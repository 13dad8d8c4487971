"""The Languages page's parts: the PUD treebanks at hand, and one sentence across them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import streamlit as st

from engine.corpus.parallel import only_translation, parallel_sentences
from engine.corpus.selection import Selection
from engine.corpus.study import Study, Survey
from engine.jobs.job import Job
from engine.models.catalogue import CATALOGUE
from engine.models.defaults import MULTILINGUAL_MODEL
from engine.models.spec import ModelSpec
from engine.report.html_page import to_report
from engine.report.part import Part
from engine.tasks.evaluate.analyses.common.focus import focus_on
from engine.tasks.evaluate.options import Options
from engine.tasks.replication.languages import CREDIT, ENGLISH_PUD, treebank_name
from engine.tasks.sentence.trees import diagram_of
from ui.corpus.downloads import download
from ui.corpus.page import analyst
from ui.corpus.quicker import offer_runs
from ui.corpus.sentences import sentence_card
from ui.diagram import show_diagram
from ui.runtime import open_model, policy
from ui.state import kept, remembered
from ui.text import plain
from ui.treebanks import download_treebanks, is_at_hand, listings, open_treebank

FIRST_SHOWN = ("English", "German", "Korean")
FIRST_SENTENCE = "w01080129"  # the same whatever is chosen, since a link leaves a default out


def model_control() -> ModelSpec:
    rules = policy()
    multilingual = [row.name for row in CATALOGUE.values() if row.language_count and not row.is_parser]
    if rules.may_name_models:
        names, default = multilingual, MULTILINGUAL_MODEL
    else:
        names = sorted(rules.listed_models, key=lambda name: (name not in multilingual, name != "adjacent"))
        default = names[0]
    name = remembered("language_model", default, rules.offers)
    st.selectbox(
        "Model",
        list(dict.fromkeys((*names, name))),
        format_func=lambda name: CATALOGUE[name].title if name in CATALOGUE else name,
        accept_new_options=rules.may_name_models,
        **kept("language_model"),
    )
    return open_model(name)


def languages_control(languages: Sequence[str]) -> Sequence[str]:
    chosen = remembered("measured", list[str](), languages)
    st.multiselect("Languages to measure", languages, placeholder="All", **kept("measured"))
    return chosen or languages


def at_hand(languages: Sequence[str]) -> list[str]:
    """The languages whose treebank is here. All need the English one too, which picks the sentences."""
    needed = dict.fromkeys((ENGLISH_PUD, *map(treebank_name, languages)))
    missing = [name for name in needed if not is_at_hand(name)]
    if missing:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Treebanks missing here, to see sentences or try other settings: {len(missing)}.")
            if policy().may_download:
                licences = ", ".join(sorted({listings()[name].licence for name in missing}))
                if st.button(f"Download them ({licences})", icon=":material/download:"):
                    download_treebanks(missing)
    return [language for language in languages if not {ENGLISH_PUD, treebank_name(language)} & {*missing}]


def survey_all(languages: Sequence[str], study_of: Callable[[str], Study]) -> dict[str, Survey]:
    bar, surveys = st.empty(), {}
    for done, language in enumerate(languages):
        bar.progress(done / len(languages), f"Looking up {language}")
        surveys[language] = analyst().survey(study_of(language))
    bar.empty()
    return surveys


def offer_scoring(surveys: Mapping[str, Survey], runs: Sequence[Job], title: str) -> None:
    if waiting := sum(bool(survey.pending) for survey in surveys.values()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**Languages scored:** {len(surveys) - waiting} of {len(surveys)}", width="stretch")
            offer_runs(analyst(), list(surveys.values()), title, runs)


def export_menu(part: Part, options: Options | None) -> None:
    command, signature = options.command() if options else "", part.source.signature
    notes = [f"Counted on {part.source}.", CREDIT, signature and f"Signature: {signature}"]
    with st.popover("Export", icon=":material/ios_share:"):
        download("Report (HTML)", lambda: to_report(notes, command, [part]), "languages.html", "text/html")
        if command:
            st.markdown("This command gives our numbers.")
            st.code(command, "bash", wrap_lines=True)


def options_for(english: Study, counted: Iterable[str]) -> Options:
    """Those of the evaluation that gives these languages' numbers."""
    versus = [name for name in map(treebank_name, counted) if name != ENGLISH_PUD]
    settings: dict[str, Any] = {"context": english.settings.context, "precision": english.settings.precision}
    chosen: dict[str, Any] = asdict(english.decoding) | asdict(english.selection) | settings
    return Options(
        treebank=ENGLISH_PUD, models=english.models, versus=tuple(versus), normalize=False, **chosen
    )


def parallel_sentence(here: Sequence[str], study_of: Callable[[str], Study], runs: Sequence[Job]) -> None:
    if not here:
        st.info("The sentences need the treebanks, and none is on this machine yet.", icon=":material/info:")
        return
    with st.container(horizontal=True):
        shown = remembered("shown", sorted(here, key=lambda name: name not in FIRST_SHOWN)[:3], here)
        st.multiselect("Languages", here, width=420, **kept("shown"))
        if not shown:
            st.info("Choose a language.")
            return
        whole = survey_all(shown, lambda name: replace(study_of(name), selection=Selection()))
        english = parallel_sentences(open_treebank(ENGLISH_PUD), list(whole.values()))
        texts = {name: f"{name}: {each.text}" for name, each in english.items()}
        shared_id = remembered("parallel", FIRST_SENTENCE, texts)
        st.selectbox("Sentence", list(texts), format_func=texts.__getitem__, **kept("parallel"))
    surveys = {name: analyst().survey(only_translation(study_of(name), shared_id)) for name in shown}
    offer_scoring(surveys, runs, "One sentence")
    for language, survey in surveys.items():
        if survey.shared:
            focus = focus_on(analyst().compare(survey), survey.study.models[0].name)
            sentence_card(focus, 0, f"**{language}**", f"_parallel {language}")
        else:
            with st.container(border=True):
                st.markdown(f"**{language}** · {plain(', '.join(survey.left_out))}")
                sentence = survey.study.treebank.sentences[survey.chosen[0]]
                show_diagram(diagram_of(sentence, []), f"_gold {language}", max_zoom=1.1)
