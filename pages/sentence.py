"""One sentence: the linguists' tree against the model's, and why.

The parts stand in one wrapping row, which `assets/web/sentence.css` arranges for the window.
"""

import streamlit as st

from engine.errors import CpmiError
from engine.paths import ASSETS
from engine.tasks.sentence.options import Options
from engine.tasks.sentence.result import Result
from ui.controls import tab_bar
from ui.jobs import Jobs
from ui.model_picker import model_picker
from ui.runtime import open_model
from ui.sentence import choice, editing, exports, heatmap, notices, offer, settings, summary, why
from ui.sentence.arcs import show_arcs
from ui.sentence.tabs import TABS
from ui.text import errors_shown

PARTS = ("text-box", "toolbar", "notices", "score-row", "arcs", "explanation", "matrix", "tools")

st.html(ASSETS / "web" / "sentence.css")
with st.container(horizontal=True, key="sentence-page"):
    part = {name: st.container(key=name, horizontal=name in ("toolbar", "score-row")) for name in PARTS}


def show_controls(language: str) -> Options:
    with part["toolbar"]:
        choice.treebank_buttons()
        options = settings.chosen_options(open_model(model_picker(language)))
        settings.settings_menu(options.model)
    with part["score-row"], st.container(horizontal=True, width="content", gap="xsmall", key="chips"):
        settings.changed_settings(options.model)
        editing.undo_buttons()
    return options


def show_result(result: Result, jobs: Jobs) -> None:
    scored = result.drawable

    with part["score-row"]:
        summary.score_row(result, scored)
        status = st.container(gap=None, key="status")
    with part["notices"]:
        notices.show_notices(result, scored)
        jobs.ask()
    with part["arcs"]:
        show_arcs(result, scored)
    if scored and len(result.sentence.scored) > 1:
        with part["matrix"]:
            heatmap.heatmap_panel(result.sentence, scored[0], result.decoding, result.options.symmetrised)
        with part["explanation"], errors_shown():
            why.why_panel(result, scored[0], jobs)

    beside = None
    with part["tools"]:
        name, panel = tab_bar("tab", {name: tab.label for name, tab in TABS.items()})
        with panel, errors_shown():
            beside = TABS[name].show(result, jobs)
    with part["toolbar"]:
        exports.export_menu(result, scored, beside)
    with status:
        jobs.finish()


with part["text-box"]:
    choice.text_box()
try:
    with part["notices"]:
        chosen = choice.chosen_sentence()
except CpmiError:
    show_controls("en")  # one of them may be the way out
    raise
options = show_controls(chosen.language)
jobs = Jobs()
result = jobs.examine(chosen, options)
jobs.wait_briefly()
with part["notices"]:
    is_unsuited = offer.offer_instead(result)
if not is_unsuited:
    show_result(result, jobs)
