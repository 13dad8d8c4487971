"""The dashboard's entry point: `cpmi`, or `streamlit run app.py` in a checkout."""

import streamlit as st
from starlette.middleware import Middleware

from ui.server import BrowserCookie, VisitorsOnly, lifespan
from ui.shell import run_page, show_fault


def main() -> None:
    run_page()


middleware = [Middleware(VisitorsOnly), Middleware(BrowserCookie)]
app = st.App(main, lifespan=lifespan, middleware=middleware, on_script_error=show_fault)
