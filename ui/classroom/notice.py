"""Telling students that a sentence is set."""

from ui.components import show_component
from ui.runtime import visitor
from ui.server.board import BOARD

ASK_EVERY_S = 6


def show_notice() -> None:
    data = {"notice": BOARD.notice(), "heard": BOARD.heard_by(visitor()), "seconds": ASK_EVERY_S}
    show_component("notice", "_notice", data)
