"""The `precision` setting: a page offers int8 beside a wait, and shows it for as long as it is chosen."""

import streamlit as st

from engine.models.spec import EXACT, INT8
from ui.runtime import policy
from ui.state import change, is_default, remembered

INT8_HELP = (
    "8-bit arithmetic is faster. Close calls are computed again in full, so the default trees almost "
    "always stay the same. Other scores are off by about 0.01 nats."
)


def chosen_precision() -> str:
    """The server's, unless the link asks for int8. A server's only user may also ask for float32."""
    rules = policy()
    return remembered(
        "precision", rules.precision, (rules.precision, INT8, *([EXACT] if rules.has_one_user else []))
    )


def precision_control() -> str:
    precision = chosen_precision()
    if not is_default("precision"):
        st.button(
            f"Precision: {precision}",
            icon=":material/close:",
            help=f"Go back to {policy().precision}.",
            on_click=change,
            kwargs={"precision": None},
        )
    return precision
