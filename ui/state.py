"""Settings that outlive a page change and stand in the URL, so that a link opens the same view.

Streamlit's own binding writes a choice's display text into the URL, which a rewording would break.
"""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

Value = TypeVar("Value")
_PAGE, _ARRIVED, _URL = "_page", "_arrived", "_url"


def begin_page(name: str) -> None:
    st.session_state[_ARRIVED] = st.session_state.get(_PAGE) != name or _went_back()
    st.session_state[_PAGE] = name
    st.session_state[_URL] = {}


def remembered(
    key: str, default: Value, valid: Collection[Any] | Callable[[Any], bool] | None = None
) -> Value:
    """The setting's value: a str, int, bool or list of str. Call it before the widget with `**kept(key)`.

    A value that is not `valid` (for a list, each item) gives way to the default.
    """
    state = st.session_state
    if key in st.query_params and (key not in state or (state[_ARRIVED] and key not in state[_URL])):
        state[key] = _parsed(st.query_params.get_all(key), default)
    elif key not in state[_URL] and _went_back():
        state[key] = default
    value: Any = state.get(key)
    accepts = valid if callable(valid) else lambda item: valid is None or item in valid
    if value is None:
        value = default
    elif isinstance(default, list):
        value = [item for item in value if accepts(item)]
    elif not accepts(value):
        value = default
    if key not in state or state[key] != value:
        state[key] = value
    state[_URL][key] = default
    return value


def kept(key: str) -> dict[str, Any]:
    """Arguments for a widget whose value is `remembered`."""
    return {"key": key, "persist_state": "session"}


def url_values() -> dict[str, list[str]]:
    """The page's settings that differ from their defaults."""
    state = st.session_state
    changed = {
        key: state[key] for key, default in state[_URL].items() if state.get(key) not in (default, None)
    }
    return {key: _written(value) for key, value in changed.items()}


def write_url() -> None:
    wanted = url_values()
    if wanted != {key: st.query_params.get_all(key) for key in st.query_params}:
        st.query_params.from_dict(wanted)


def _went_back() -> bool:
    """Whether this run comes from the browser's Back or Forward button, so that the URL rules."""
    return getattr(get_script_run_ctx(), "is_history_navigation", False)


def _written(value: Any) -> list[str]:
    if isinstance(value, list):
        return [str(item) for item in value] or [""]
    return [str(int(value) if isinstance(value, bool) else value)]


def _parsed(texts: list[str], default: Any) -> Any:
    if isinstance(default, list):
        return list(dict.fromkeys(filter(None, texts)))
    if isinstance(default, bool):
        return texts[-1].lower() in ("1", "true")
    try:
        return type(default)(texts[-1])
    except ValueError:
        return default
