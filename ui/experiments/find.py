"""The tab that finds a construction in a treebank."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.corpus.comparison import titles_of
from engine.corpus.selection import sentence_id
from engine.jobs.job import Job
from engine.jobs.scoring import run_name
from engine.report.report import Report
from engine.report.tables import number
from engine.scoring.request import Request
from engine.scoring.scores import Scores
from engine.tasks.find import tables, task
from engine.tasks.find.constructions import constructions
from engine.tasks.find.finding import Finding, Question, look
from engine.tasks.find.options import Options
from ui.controls import chosen_rules, scheme_control
from ui.corpus.display import show_table
from ui.corpus.own_data import collect_finished, imported_models, own_data_menu, require_imported
from ui.corpus.page import analyst
from ui.corpus.runs import watch
from ui.corpus.settings import (
    DATA_OPTIONS,
    data_options,
    language_of_treebank,
    sample_control,
    treebank_control,
)
from ui.experiments.parts import (
    Listed,
    chosen_models,
    score_pending,
    show_chart,
    show_files,
    show_notes,
    sorted_list,
)
from ui.links import sentence_view
from ui.options import linked, more_options
from ui.precision import chosen_precision
from ui.runtime import admission, policy
from ui.server.admission import NO_CORPUS_RUNS
from ui.state import change, kept, remembered
from ui.text import errors_shown, plain
from ui.treebanks import treebank_title

SYNTAX = """
- `V -[nsubj|obj]-> S`: V is the head of S, by one of these labels. `V -> S` takes any label.
- `N [upos=NOUN|PROPN, lemma="key", Number<>Plur]`: a word's features. `form` and `xpos` work too.
- `A < B`: A stands just before B. `A << B`: anywhere before it.
- `without { … }`, after the pattern, drops the matches that also fit it.

Put `;` or a new line between clauses. Different names are different words. `%` begins a comment.
"""
WHOLE_HELP = (
    "Use all controls, in place of five drawn for each match, and show the share of matches that the "
    "model's own tree links. Sentences that are not scored yet take much longer."
)


def find_tab(top: DeltaGenerator) -> None:
    runs = admission().active_runs()
    collect_finished()
    with st.container(horizontal=True, gap="medium", key="experiment"):
        asking, answer = st.container(key="asking"), st.container(key="answer")
    with asking:
        options = _study_controls(top, *_pattern_controls())
    report = None
    with answer, errors_shown():
        with st.container():
            watch(runs)
        if options and (finding := _scored(task.question_of(options, analyst()), runs)):
            _show_result(report := task.report(options, finding))
    if report and not report.basis.search.matches.empty:
        _show_matches(report)


def _pattern_controls() -> tuple[str, str]:
    ready = {each.title: each for each in constructions()}
    text = remembered("pattern", constructions()[0].pattern)
    pair = remembered("pair", "")
    chosen = next((each for each in ready.values() if (each.pattern, each.pair) == (text, pair)), None)
    st.session_state["_construction"] = chosen and chosen.title

    def take_ready() -> None:
        if picked := ready.get(st.session_state["_construction"]):
            change(pattern=picked.pattern, pair=picked.pair, matches_page=None)

    st.selectbox(
        "Construction", list(ready), None, key="_construction", on_change=take_ready, placeholder="Your own"
    )
    if chosen:
        st.caption(chosen.question)
    # No form: leaving a box sends it, so another control never puts the earlier pattern back.
    first_page: dict[str, Any] = {"on_change": lambda: change(matches_page=None)}
    st.text_area("Pattern, as in Grew-match", height="content", help=SYNTAX, **kept("pattern") | first_page)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Pair to score", placeholder="The first edge's two words", **kept("pair") | first_page)
        st.button("Find", icon=":material/search:", type="primary")
    return text, pair


def _study_controls(top: DeltaGenerator, pattern: str, pair: str) -> Options | None:
    """None while the treebank has yet to be downloaded."""
    given: dict[str, Any] = {"pattern": pattern, "pair": pair, "whole": remembered("whole", False)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = treebank_control()
        with st.container(width=110):
            given |= {"sample": sample_control(), "precision": chosen_precision()}
    with st.container(horizontal=True, vertical_alignment="center"):
        own_data_menu()
        st.toggle("Whole sentences", help=WHOLE_HELP, **kept("whole"))
    rules = chosen_rules()
    more_options(Options, {*given, *DATA_OPTIONS, "models"}, scheme_control)
    if second := remembered("second_gold", ""):
        label = plain(f"Trees from {treebank_title(second)}")
        st.button(label, icon=":material/close:", on_click=change, kwargs={"second_gold": None})
    models = (*chosen_models(top, language_of_treebank(name)), *imported_models())
    require_imported()
    data = data_options(name, rules, second)
    return linked(Options, **given, **data, models=models) if data else None


def _scored(question: Question, runs: Sequence[Job]) -> Finding | None:
    """Until the entries are computed, a fair sample that is scored already stands in for all."""
    finding = look(analyst(), question)
    if not (pending := finding.pending):
        return finding
    meanwhile = " For now, a fair sample of the sentences counts." if finding.survey.shared else ""
    st.markdown(f"**Pairs found: {len(finding.search.matches):,}.** Some scores are lacking.{meanwhile}")
    if policy().may_run_corpora:
        name, title = run_name([finding.survey]), question.study.treebank.title
        if question.whole:
            score_pending(name, pending, title, runs, "Score the sentences whole")
        else:
            name = (name, question.pattern.text, question.pair)
            score_pending(name, pending, title, runs, "Score only the entries needed")
    else:
        st.caption(NO_CORPUS_RUNS)
    return look(analyst(), replace(question, cached=True)) if finding.survey.shared else None


def _show_result(report: Report[Finding]) -> None:
    finding, results = report.basis, report.parts["results"]
    st.markdown(f"**{plain(report.description)}**")
    if not finding.search.matches.empty:
        show_table(tables.readable(finding), "gold")
    if results.chart:
        show_chart(report, results, "distributions")
        st.caption(f"{results.aid} The dashed lines are the means.")
    elif not finding.search.matches.empty:
        st.info("No match has a control, so there is nothing to compare with. Try a larger treebank.")
    show_notes(finding.notes)


def _show_matches(report: Report[Finding]) -> None:
    finding = report.basis
    found, study, titles = finding.search, finding.question.study, titles_of(finding.question.study.models)
    scored = {
        titles[each.spec.name]: pd.DataFrame(tables.match_scores(found, each)) for each in finding.readings
    }
    table = next(iter(scored.values())).assign(distance=found.matches["high"] - found.matches["low"])

    def listed(row: int) -> Listed:
        [(index, low, high)] = found.places(found.matches.loc[[row]])
        facts = [sentence_id(study.treebank, index), f"distance {table['distance'][row]}"]
        for title, own in scored.items():
            linked = ", in its tree" if own["in_tree"].fillna(False)[row] else ""
            facts.append(
                f"{title} {number(own['score'][row])}, controls {number(own['control'][row])}{linked}"
            )
        view = sentence_view(
            study.treebank,
            index,
            Scores(Request(study.models[0], study.treebank.sentences[index], study.settings)),
            study.decoding,
            study.scheme,
        )
        sentence = study.treebank.sentences[index]
        return Listed(sentence, (low, high), " · ".join(facts), view | {"pair": f"{low}-{high}"})

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**The matches**", width="stretch")
        show_files(report)
    sorted_list(
        "matches", table, {"score": "Score", "difference": "Difference", "distance": "Distance"}, listed
    )
