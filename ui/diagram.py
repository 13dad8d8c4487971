"""The arc diagram on a page: the engine's SVG, with hovering, clicking and the keyboard."""

from collections.abc import Callable
from functools import lru_cache

import streamlit as st

from engine.report.diagram import Diagram
from engine.report.svg import to_svg
from engine.treebank.sentence import ROOT, Edge
from ui.components import show_component

_svg = lru_cache(256)(to_svg)  # a class looks at the same few


def show_diagram(
    diagram: Diagram,
    key: str,
    on_arc: Callable[[Edge], None] | None = None,
    on_link: Callable[[int, int], None] | None = None,
    link_prompt: str = "Now click its head.",
    offer_root: bool = False,
    hint: str = "",
    screen_share: float = 0.5,
    max_zoom: float = 1.7,
    max_height: int | None = None,
) -> None:
    """`on_arc` gets a clicked arc. `on_link` gets two words clicked in turn, or a word and ROOT.

    The diagram grows up to `max_zoom`, while it stays within `screen_share` of the window's height.
    With a `max_height` in pixels it also shrinks to keep to that, as far as its labels allow.
    """
    words = range(len(diagram.words))

    def clicked(event: str, handle: Callable[[int, int], None] | None, seconds: range) -> None:
        match st.session_state[key].get(event):  # it comes from the browser, so it is checked
            case [int(first), int(second)] if (
                handle and first in words and second in seconds and first != second
            ):
                handle(first, second)

    show_component(
        "diagram",
        key=key,
        data={
            "svg": _svg(diagram),
            "arcs": on_arc is not None,
            "prompt": link_prompt if on_link else "",
            "root": ROOT if offer_root else None,
            "hint": hint,
            "share": screen_share,
            "zoom": max_zoom,
            "height": max_height,
        },
        on_arc_change=lambda: clicked("arc", on_arc and (lambda a, b: on_arc((min(a, b), max(a, b)))), words),
        on_link_change=lambda: clicked("link", on_link, range(ROOT if offer_root else 0, len(words))),
    )
