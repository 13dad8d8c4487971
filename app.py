"""The dashboard's entry point: `cpmi`, or `streamlit run app.py` in a checkout."""

import streamlit as st
from starlette.middleware import Middleware

from ui.server.board import NOTICE_ROUTE
from ui.server.gate import Gate
from ui.server.start import lifespan
from ui.server.static import StaticFiles
from ui.shell import run_page, show_fault


def main() -> None:
    run_page()


app = st.App(
    main,
    lifespan=lifespan,
    routes=[NOTICE_ROUTE],
    middleware=[Middleware(Gate), Middleware(StaticFiles)],
    on_script_error=show_fault,
)
