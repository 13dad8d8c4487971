"""Our own page elements. Each is three files in `assets/web`, whose script defines `render`."""

import json
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from engine.paths import ASSETS


def show_component(name: str, key: str, data: dict[str, Any], **callbacks: Callable[[], None]) -> None:
    _registered(name)(key=key, data=data | {"revision": _revision(key, data)}, **callbacks)


def _revision(key: str, data: dict[str, Any]) -> int:
    """A number that rises when the data changes, for `mount.js`. Unchanged data is not drawn again."""
    sent: dict[str, tuple[int | None, int]] = st.session_state.setdefault("_revisions", {})
    digest = hash(json.dumps(data))
    last_digest, last = sent.get(key, (None, 0))
    if digest != last_digest:
        # From the clock, because an open page outlives a restart of the server.
        sent[key] = digest, max(last + 1, time.time_ns() // 1_000_000)
    return sent[key][1]


@cache
def _registered(name: str) -> Any:
    html, css, script, mount = (
        (ASSETS / "web" / file).read_text(encoding="utf-8")
        for file in (f"{name}.html", f"{name}.css", f"{name}.js", "mount.js")
    )
    return st.components.v2.component(name, html=html, css=css, js=script + mount)
