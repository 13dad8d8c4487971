"""What surrounds every page: navigation, styles, and one place where errors become messages."""

from contextlib import nullcontext

import streamlit as st

from engine.errors import CpmiError
from engine.paths import ASSETS
from ui import state
from ui.classroom.notice import show_notice
from ui.components import show_component
from ui.runtime import policy, service, warm_up
from ui.server.turns import in_turn
from ui.text import show_error

PAGES = {
    "sentence": "Sentence",
    "corpus": "Corpus",
    "models": "Models",
    "experiments": "Experiments",
    "languages": "Languages",
    "schemes": "Schemes",
    "replication": "Replication",
    "lesson": "Lesson",
}
TEACHERS_PAGES = {"classroom": "Class"}
TREEBANK_PAGES = ("corpus", "models", "experiments", "schemes")  # the menu takes the chosen treebank along


def run_page() -> None:
    st.set_page_config(page_icon=str(ASSETS / "web" / "icon.svg"), layout="wide")
    rules = policy()
    titles = PAGES | TEACHERS_PAGES if rules.room else PAGES
    pages = [
        st.Page(f"pages/{name}.py", title=title, default=name == "sentence") for name, title in titles.items()
    ]
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · CPMI Explorer")
    st.logo(str(ASSETS / "web" / "logo.svg"), size="large")
    st.html(ASSETS / "web" / "page.css")
    state.begin_page(page.title)
    try:
        with in_turn() if rules.classroom and page.title == PAGES["sentence"] else nullcontext():
            page.run()
    except CpmiError as error:
        show_error(error)
    state.end_page()
    show_component("menu", "_menu", {"withTreebank": TREEBANK_PAGES})
    if rules.answers_teacher:
        show_notice()
    if service().cache.trouble:
        st.warning("The cache cannot be written, so new scores last only until the server stops.")
    warm_up()


def show_fault(error: Exception) -> bool:
    """Streamlit has logged the traceback; the page shows no path or code."""
    if isinstance(error, CpmiError):
        show_error(error)
    else:
        st.error(f"Something went wrong ({type(error).__name__}). The server's log has the details.")
    return True
