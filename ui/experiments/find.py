"""The tab that finds a construction in a treebank."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

from engine.corpus.comparison import titles_of
from engine.corpus.corpus import Scheme
from engine.corpus.selection import Selection, sentence_id
from engine.corpus.study import Study
from engine.experiments.commands import find_line
from engine.experiments.find import tables
from engine.experiments.find.chart import distributions
from engine.experiments.find.constructions import constructions
from engine.experiments.find.finding import Finding, Question, look
from engine.experiments.find.pattern import pair_names, parse_pattern
from engine.experiments.outputs import finding_file
from engine.export.tables import number
from engine.models.spec import ModelSpec
from engine.scoring.request import Request
from engine.scoring.scores import Scores
from engine.scoring.worker import Job
from engine.server.admission import NO_CORPUS_RUNS, run_name
from ui.corpus.display import show_table
from ui.corpus.downloads import download
from ui.corpus.own_data import collect_parsed_text, imported_models, own_data_menu, require_imported
from ui.corpus.page import analyst
from ui.corpus.runs import offer_run, watch
from ui.corpus.settings import sample_control, treebank_control
from ui.experiments.parts import Listed, score_pending, show_chart, show_notes, sorted_list
from ui.links import sentence_view
from ui.runtime import admission, policy
from ui.state import change, remembered
from ui.text import errors_shown, plain
from ui.treebanks import command_name, needs_download, offer_download, open_treebank, treebank_title

SYNTAX = """
- `V -[nsubj|obj]-> S`: V is the head of S, by one of these labels. `V -> S` takes any label.
- `N [upos=NOUN|PROPN, lemma="key", Number<>Plur]`: a word's features. `form` and `xpos` work too.
- `A < B`: A stands just before B. `A << B`: anywhere before it.
- `without { … }`, after the pattern, drops the matches that also fit it.

Put `;` or a new line between clauses. Different names are different words.
"""
AID = (
    "A match's **controls** are the other pairs that stand as far apart and have the same parts of speech, "
    "but no arc between them. Only matches with controls count in the means (dashed). A difference above 0 "
    "is what distance and parts of speech do not explain; brackets are its 95% interval. **In tree** is the "
    "share of matches that the model's own tree links."
)
UNSHOWN = ["without_controls", "controls", "sampled"]


def find_tab(models: Sequence[ModelSpec]) -> None:
    runs = admission().active_runs()
    collect_parsed_text()
    with st.container(horizontal=True, gap="medium", key="experiment"):
        asking, answer = st.container(key="asking"), st.container(key="answer")
    with asking:
        text, pair = _pattern_controls()
        study = _study_controls(models)
    finding = None
    with answer, errors_shown():
        with st.container():
            watch(runs)
        pattern = parse_pattern(text)
        if study and (finding := _scored(Question(study, pattern, pattern.pair(pair_names(pair))), runs)):
            _show_result(finding, runs)
    if finding and not finding.search.matches.empty:
        _show_matches(finding)


def _pattern_controls() -> tuple[str, str]:
    ready = {each.title: each for each in constructions()}
    text = remembered("pattern", constructions()[0].pattern)
    pair = remembered("pair", "")
    chosen = next((each for each in ready.values() if (each.pattern, each.pair) == (text, pair)), None)
    st.session_state["_construction"] = chosen and chosen.title

    def take_ready() -> None:
        if picked := ready.get(st.session_state["_construction"]):
            _ask(picked.pattern, picked.pair)

    st.selectbox(
        "Construction", list(ready), None, key="_construction", on_change=take_ready, placeholder="Your own"
    )
    if chosen:
        st.caption(chosen.question)
    st.session_state.update(_pattern=text, _pair=pair)
    with st.form("_question", border=False):
        st.text_area("Pattern, as in Grew-match", height="content", help=SYNTAX, key="_pattern")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input("Pair to score", placeholder="The first edge's two words", key="_pair")
            st.form_submit_button(
                "Find",
                icon=":material/search:",
                type="primary",
                on_click=lambda: _ask(st.session_state["_pattern"], st.session_state["_pair"]),
            )
    return text, pair


def _ask(pattern: str, pair: str) -> None:
    change(pattern=pattern, pair=pair, matches_page=None)


def _study_controls(models: Sequence[ModelSpec]) -> Study | None:
    """None while the treebank has yet to be downloaded."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = treebank_control()
        with st.container(width=110):
            sample = sample_control()
    own_data_menu()
    if second := remembered("second_gold", ""):
        label = plain(f"Trees from {treebank_title(second)}")
        st.button(label, icon=":material/close:", on_click=change, kwargs={"second_gold": None})
    models = (*models, *imported_models())
    require_imported()
    if absent := next(filter(needs_download, (name, second)), None):
        offer_download(absent)
        return None
    scheme = Scheme(second_gold=open_treebank(second) if second else None)
    return Study(open_treebank(name), models, selection=Selection(sample=sample), scheme=scheme)


def _scored(question: Question, runs: Sequence[Job]) -> Finding | None:
    """Until the entries are computed, the sentences that are scored already stand in for all."""
    finding = look(analyst(), question)
    if not (pending := finding.pending):
        return finding
    meanwhile = " For now, only the sentences that are scored count." if finding.survey.shared else ""
    st.markdown(f"**Pairs found: {len(finding.search.matches):,}.** Some lack their scores.{meanwhile}")
    if policy().may_run_corpora:
        name = (run_name([finding.survey]), question.pattern.text, question.pair)
        score_pending(name, pending, question.study.treebank.title, runs, "Score only the entries needed")
    else:
        st.caption(NO_CORPUS_RUNS)
    return look(analyst(), replace(question, cached=True)) if finding.survey.shared else None


def _show_result(finding: Finding, runs: Sequence[Job]) -> None:
    results, survey = tables.results(finding), finding.survey
    st.markdown(f"**{plain(tables.describe(finding))}**")
    if figure := distributions(finding):
        titles = results["model"].map(titles_of(survey.study.models))
        show_table(results.assign(model=titles).drop(columns=UNSHOWN), "gold")
        show_chart(figure, "distributions", "The scores of the matches and of their controls")
        st.caption(AID)
    elif not finding.search.matches.empty:
        st.info("No match has a control, so there is nothing to compare with. Try a larger treebank.")
    show_notes(finding.notes)
    if survey.pending and not finding.question.cached and not finding.search.matches.empty:
        offer_run(
            run_name([survey]), survey.pending, survey.study.treebank.title, runs, "Score the sentences whole"
        )


def _show_matches(finding: Finding) -> None:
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
            Scores(Request(study.models[0], study.treebank.sentences[index])),
            scheme=study.scheme,
        )
        sentence = study.treebank.sentences[index]
        return Listed(sentence, (low, high), " · ".join(facts), view | {"pair": f"{low}-{high}"})

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**The matches**", width="stretch")
        download("Results", lambda: finding_file(finding, "results.csv"), "results.csv", "text/csv")
        download("Matches", lambda: finding_file(finding, "matches.csv"), "matches.csv", "text/csv")
        with st.popover("Command", icon=":material/terminal:"):
            st.code(find_line(finding.question, command_name), "bash", wrap_lines=True)
    sorted_list(
        "matches", table, {"score": "Score", "difference": "Difference", "distance": "Distance"}, listed
    )
