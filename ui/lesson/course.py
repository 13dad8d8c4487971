"""The order of the slides, and the ways to move through them: buttons, keys and links."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode, urlsplit

import streamlit as st

from engine.launch import is_loopback
from engine.tasks.lesson.course import SCENES
from engine.tasks.lesson.gallery import gallery
from engine.tasks.lesson.scene import worked_scores
from engine.tasks.lesson.text import steps
from ui.components import show_component
from ui.lesson import drawing, examples
from ui.lesson.stage import Stage, linked
from ui.runtime import invitation, policy
from ui.state import change, current_link, kept, remembered, setting

FIGURES: dict[str, Callable[[Stage], None]] = {  # where a step needs more than its scene
    "draw": drawing.draw,
    "gallery": examples.show_gallery,
    "own": examples.show_own,
}


def show_step(name: str, stage: Stage) -> None:
    if name in FIGURES:
        FIGURES[name](stage)
    else:
        stage.play(SCENES[name])


def position() -> tuple[str, int]:
    """The step, and its slide from 1."""
    name = remembered("step", next(iter(steps())), steps())
    return name, remembered("slide", 1, range(1, _slide_count(name) + 1))


def neighbour(name: str, slide: int, way: int) -> dict[str, Any] | None:
    """The settings of the next slide (1) or the one before (-1), if there is one."""
    if 1 <= slide + way <= _slide_count(name):
        return {"slide": slide + way}
    names = list(steps())
    if not 0 <= (at := names.index(name) + way) < len(names):
        return None
    return {"step": names[at], "slide": 1 if way > 0 else _slide_count(names[at])}


def step_bar() -> None:
    labels = {name: f"{at} {step.label}" for at, (name, step) in enumerate(steps().items(), 1)}
    st.pills(
        "Step",
        list(labels),
        format_func=labels.__getitem__,
        required=True,
        label_visibility="collapsed",
        wrap=False,
        on_change=lambda: change(slide=1),
        **kept("step"),
    )


def move_buttons(name: str, slide: int) -> None:
    back, onward = neighbour(name, slide, -1), neighbour(name, slide, 1)
    st.button("Back", icon=":material/chevron_left:", disabled=not back, on_click=_move, args=(-1,))
    st.button(
        "Next",
        icon=":material/chevron_right:",
        icon_position="right",
        type="primary",
        disabled=not onward,
        on_click=_move,
        args=(1,),
    )


def teacher_menu() -> None:
    """Draw it last, when the slide's settings are known."""
    with st.popover("Teach", icon=":material/co_present:"):
        st.button("Present", type="primary", on_click=lambda: change(present=True))
        st.caption("Large type and no controls. The arrows, Space or a clicker step through; Esc leaves.")
        st.markdown("A link to this slide, as it is now:")
        query = urlencode({"step": setting("step")} | current_link(), doseq=True)
        st.code(f"{_lesson_address()}?{query}", None, wrap_lines=True)
        if policy().shows_invitation:
            st.caption(f"This classroom allows {policy().describe_limits()}.")


def listen_for_keys(name: str, slide: int, presenting: bool) -> None:
    """While presenting it also draws the footer, which a touch screen needs."""

    def pressed() -> None:
        match st.session_state["_keys"].get("key"):
            case "leave":
                change(present=False)
            case ("next" | "back") as way:
                _move(1 if way == "next" else -1)

    data = {
        "presenting": presenting,
        "slide": f"{name} {slide}",
        "place": f"{list(steps()).index(name) + 1} / {len(steps())}",
        "address": _way_in() if policy().shows_invitation else "",
    }
    show_component("keys", key="_keys", data=data, on_key_change=pressed)


def _move(way: int) -> None:
    change(**neighbour(setting("step"), setting("slide"), way) or {})


def _slide_count(name: str) -> int:
    if name == "grow":
        return len(worked_scores(linked).sentence.scored)
    if name == "own":
        return len(examples.own_sentences()) or 1
    return len(gallery() if name == "gallery" else steps()[name].slides)


def _way_in() -> str:
    """For those who come late. Only the teacher's screen has the code."""
    address = _lesson_address().removeprefix("http://")
    return f"{address} with the code {invitation().code}" if policy().room else address


def _lesson_address() -> str:
    """A teacher on `localhost` needs the address that the room can reach."""
    seen, host = st.context.url or "/lesson", st.get_option("server.address")
    if policy().public_url or (is_loopback(urlsplit(seen).hostname or "") and not is_loopback(host or "")):
        return invitation().address
    return seen
