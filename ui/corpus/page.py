"""The top of the Corpus and Models pages: from the controls to a comparison."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from engine.analyses.outputs import report
from engine.analyses.summary import describe
from engine.corpus.comparison import Comparison
from engine.corpus.fairness import bias_of
from engine.corpus.reproduce import command_line
from engine.corpus.study import Analyst, Survey, left_out_note
from engine.errors import CpmiError
from engine.scoring.cost import duration
from engine.scoring.worker import Job
from engine.server.estimates import corpus_seconds
from engine.server.uploads import upload_of
from engine.treebank.sentence import Origin
from engine.treebank.writer import to_conllu
from ui.corpus.downloads import download
from ui.corpus.own_data import collect_parsed_text, imported_models, require_imported
from ui.corpus.quicker import offer_runs
from ui.corpus.runs import watch
from ui.corpus.settings import study_controls
from ui.model_picker import models_picker
from ui.runtime import admission, library, service
from ui.state import change
from ui.text import plain, public
from ui.treebanks import command_name

ORIGIN_NOTES = {
    Origin.MODEL_LABELLED: "A language model wrote these trees, so they are a reference, not gold.",
    Origin.PREDICTED: "A parser predicted these trees, so they are a reference, not gold.",
}


@st.cache_resource(show_spinner=False)
def analyst() -> Analyst:
    return Analyst(service())


def open_comparison(models_key: str, default_models: Sequence[str], question: str) -> Comparison | None:
    """Draw the controls and the state of the scoring. None, with the reason shown, if there is no result."""
    runs = admission().active_runs()
    collect_parsed_text()
    top = st.container(horizontal=True, vertical_alignment="center")
    top.subheader(question, anchor=False, width="stretch")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        models = [*models_picker("Models", models_key, default_models), *imported_models()]
    status = st.container(gap="xsmall")
    with st.container():
        watch(runs)
    if (study := study_controls(models)) is None:
        return None
    require_imported()
    with status:
        try:
            survey = analyst().survey(study)
            _show_coverage(survey, runs)
            if survey.pending and not survey.shared:
                st.info("The charts appear as soon as every chosen model has scored a sentence.")
                return None
            comparison = analyst().compare(survey)
        except CpmiError as error:
            st.info(plain(public(error)), icon=":material/info:")
            return None
        _show_summary(survey, comparison)
    with top:
        _export_menu(survey, comparison)
    return comparison


def reproduction(survey: Survey) -> str:
    """Uploads go by their file names. With sentences still to score, the line runs no model either."""
    study = survey.study
    if second := study.scheme.second_gold:
        second = replace(second, name=command_name(second)[0])
        study = replace(study, scheme=replace(study.scheme, second_gold=second))
    uploads = ((spec, upload_of(library(), spec)) for spec in study.models)
    models = tuple(replace(spec, name=upload.file_name) if upload else spec for spec, upload in uploads)
    return command_line(replace(study, models=models), *command_name(study.treebank), bool(survey.pending))


def show_bias(survey: Survey) -> None:
    """If the counted sentences are no fair sample, say so, and offer one that is."""
    if (bias := bias_of(survey)) is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(plain(bias.note), icon=":material/warning:")
        if bias.fair:
            settings = {"sample": bias.fair.sample or 0, "every": bias.fair.every or 1}
            st.button(f"Use {bias.offer}", on_click=change, kwargs=settings)


def _show_coverage(survey: Survey, runs: Sequence[Job]) -> None:
    if not survey.pending:
        return
    counts = []
    for each in survey.coverage:
        seconds = corpus_seconds(service(), list(each.pending.values()))
        more = f" ({duration(seconds)} more)" if each.pending else ""
        counts.append(f"{each.ledger.spec.title} {len(each.scored):,} of {len(survey.chosen):,}{more}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Sentences scored:** {plain(' · '.join(counts))}", width="stretch")
        offer_runs(analyst(), [survey], survey.study.treebank.title, runs)


def _show_summary(survey: Survey, comparison: Comparison) -> None:
    selection = survey.study.selection
    is_sample = survey.pending or len(survey.chosen) == selection.sample or selection.every
    is_narrowed = any(len(each.scored) > len(survey.shared) for each in survey.coverage)
    notes = (
        describe(survey, comparison),
        "Only sentences that every model has scored count." if is_narrowed else "",
        left_out_note(survey.left_out),
        survey.unknown_note,
        ORIGIN_NOTES.get(comparison.corpus.treebank.origin, ""),
    )
    badge = ":orange-badge[Sample] " if is_sample else ""
    st.caption(badge + plain(" ".join(filter(None, notes))))
    show_bias(survey)
    for warning in survey.warnings:
        st.warning(plain(warning), icon=":material/warning:")


def _export_menu(survey: Survey, comparison: Comparison) -> None:
    command, treebank = reproduction(survey), survey.study.treebank
    with st.popover("Export", icon=":material/ios_share:"):
        st.markdown("This command gives the same numbers. Add `--out DIR` for every table and the matrices.")
        st.code(command, "bash", wrap_lines=True)
        if survey.pending:
            st.caption("`--cached` counts only what is scored, so its result grows as more sentences are.")
        download(
            "Report of all analyses (HTML)",
            lambda: report(survey, comparison, command),
            "report.html",
            "text/html",
        )
        if treebank.origin is Origin.PREDICTED:
            name = command_name(treebank)[0]
            download(
                f"{plain(name)}, for that command", lambda: to_conllu(treebank.sentences), name, "text/plain"
            )
