"""The tab that finds a construction in a treebank."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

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
from engine.export.tables import number, source_of
from engine.scoring.request import Request
from engine.scoring.scores import Scores
from engine.scoring.worker import Job
from engine.server.admission import NO_CORPUS_RUNS, run_name
from engine.treebank.normalize import normalize_treebank
from ui.controls import chosen_rules, menu, scheme_control
from ui.corpus.display import show_table
from ui.corpus.downloads import download
from ui.corpus.own_data import collect_parsed_text, imported_models, own_data_menu, require_imported
from ui.corpus.page import analyst
from ui.corpus.runs import watch
from ui.corpus.settings import NORMALIZE_HELP, language_of_treebank, sample_control, treebank_control
from ui.experiments.parts import Listed, chosen_models, score_pending, show_chart, show_notes, sorted_list
from ui.links import sentence_view
from ui.runtime import admission, policy
from ui.state import change, kept, remembered
from ui.text import errors_shown, plain
from ui.treebanks import command_name, needs_download, offer_download, open_treebank, treebank_title

SYNTAX = """
- `V -[nsubj|obj]-> S`: V is the head of S, by one of these labels. `V -> S` takes any label.
- `N [upos=NOUN|PROPN, lemma="key", Number<>Plur]`: a word's features. `form` and `xpos` work too.
- `A < B`: A stands just before B. `A << B`: anywhere before it.
- `without { … }`, after the pattern, drops the matches that also fit it.

Put `;` or a new line between clauses. Different names are different words. `%` begins a comment.
"""
AID = (
    "A match's **controls** are other pairs that stand as far apart and have the same parts of speech, but "
    "no arc between them. Only matches with controls count in the means (dashed). The difference is what "
    "distance and parts of speech do not explain, and it is real if p (Holm) is below 0.05. Brackets are its "
    "95% interval."
)
WHOLE_HELP = (
    "Use all controls, in place of five drawn for each match, and show the share of matches that the "
    "model's own tree links. Sentences that are not scored yet take much longer."
)


def find_tab(top: DeltaGenerator) -> None:
    runs = admission().active_runs()
    collect_parsed_text()
    with st.container(horizontal=True, gap="medium", key="experiment"):
        asking, answer = st.container(key="asking"), st.container(key="answer")
    with asking:
        text, pair = _pattern_controls()
        whole = remembered("whole", False)
        study = _study_controls(top)
    finding = None
    with answer, errors_shown():
        with st.container():
            watch(runs)
        pattern = parse_pattern(text)
        if study and (
            finding := _scored(Question(study, pattern, pattern.pair(pair_names(pair)), whole), runs)
        ):
            _show_result(finding)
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


def _study_controls(top: DeltaGenerator) -> Study | None:
    """None while the treebank has yet to be downloaded."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = treebank_control()
        with st.container(width=110):
            sample = sample_control()
    rules, normalize = chosen_rules(), remembered("normalize", True)
    with st.container(horizontal=True, vertical_alignment="center"):
        own_data_menu()
        if (settings := menu("Settings", icon=":material/tune:")).open:
            with settings, st.container(horizontal=True, vertical_alignment="bottom", width=440):
                scheme_control()
                st.toggle("Normalise spelling", help=NORMALIZE_HELP, **kept("normalize"))
        st.toggle("Whole sentences", help=WHOLE_HELP, **kept("whole"))
    if second := remembered("second_gold", ""):
        label = plain(f"Trees from {treebank_title(second)}")
        st.button(label, icon=":material/close:", on_click=change, kwargs={"second_gold": None})
    models = (*chosen_models(top, language_of_treebank(name)), *imported_models())
    require_imported()
    if absent := next(filter(needs_download, (name, second)), None):
        offer_download(absent)
        return None
    scheme = Scheme(rules, open_treebank(second) if second else None)
    treebank = normalize_treebank(open_treebank(name)) if normalize else open_treebank(name)
    return Study(treebank, models, selection=Selection(sample=sample), scheme=scheme)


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


def _show_result(finding: Finding) -> None:
    study = finding.study
    st.markdown(f"**{plain(tables.describe(finding))}**")
    if not finding.search.matches.empty:
        show_table(tables.readable(finding), "gold")
    if figure := distributions(finding):
        source, title = source_of(study.treebank, study.scheme.names), "The scores of matches and controls"
        show_chart(figure, "distributions", title, lambda: tables.compact(finding).latex(source))
        st.caption(AID)
    elif not finding.search.matches.empty:
        st.info("No match has a control, so there is nothing to compare with. Try a larger treebank.")
    show_notes(finding.notes)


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
            st.code(find_line(finding, command_name), "bash", wrap_lines=True)
    sorted_list(
        "matches", table, {"score": "Score", "difference": "Difference", "distance": "Distance"}, listed
    )
