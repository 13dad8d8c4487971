"""The view: all of a page's settings as one value, which is its link.

Arriving on a page, by a link or by Back, replaces the whole view. After that only the visitor changes it, and
each change is one entry in the browser's history. `st.session_state[key]` is just a widget's copy.

Streamlit's own binding writes a choice's display text into the URL, which a rewording would break.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

Value = TypeVar("Value")
Link = dict[str, list[str]]
_VIEW = "_view"


@dataclass
class _Setting:
    default: Any
    accepts: Callable[[Any], bool]
    copied: Any = None  # what its widget was last given

    def read(self, texts: list[str] | None) -> Any:
        value = _parsed(texts, self.default) if texts else self.default
        if isinstance(value, list):
            return list(filter(self.accepts, value))
        return value if self.accepts(value) else self.default


@dataclass
class _View:
    page: str
    link: Link
    sent: list[Link]  # the links that the browser may hold, oldest first: it can lag behind a quick visitor
    settings: dict[str, _Setting] = field(default_factory=dict)
    is_new: bool = True


def remembered(
    key: str, default: Value, valid: Collection[Any] | Callable[[Any], bool] | None = None
) -> Value:
    """Declare a setting and return its value. Call it before the widget with `**kept(key)`.

    It is a str, int, bool, list of str or tuple of numbers. A value that is not `valid` (for a list, each
    item) gives way to the default.
    """
    view, state = _view(), st.session_state
    if _was_touched(key) or view.link != view.sent[-1]:  # a fragment's run has no `begin_page`
        _take_changes()
    accepts = valid if callable(valid) else lambda item: valid is None or item in valid
    declared = view.settings[key] = _Setting(default, accepts)
    declared.copied = value = declared.read(view.link.get(key))
    if key not in state or state[key] != value:
        state[key] = value
    return value


def kept(key: str) -> dict[str, Any]:
    """Arguments for a widget whose value is `remembered`."""
    return {"key": key, "persist_state": "session"}


def setting(key: str) -> Any:
    """The value of a declared setting. In its own widget's callback, that is still the old value."""
    view = _view()
    return view.settings[key].read(view.link.get(key))


def is_default(key: str) -> bool:
    return setting(key) == _view().settings[key].default


def change(**values: Any) -> None:
    """For callbacks. None puts a setting back to its default."""
    view = _view()
    for key, value in values.items():
        declared = view.settings.get(key)
        if value is None or (declared and value == declared.default):
            view.link.pop(key, None)
        else:
            view.link[key] = _written(value)
        if declared:
            declared.copied = st.session_state.get(key)  # so that this outranks the widget


def link_of(values: Mapping[str, Any]) -> Link:
    return {key: _written(value) for key, value in values.items() if value is not None}


def current_link() -> Link:
    return dict(_view().link)


def begin_page(name: str) -> None:
    view: _View | None = st.session_state.get(_VIEW)
    link = _browsers_link()
    went_back = getattr(get_script_run_ctx(), "is_history_navigation", False)
    if view and view.page == name and link in view.sent and not went_back:
        view.is_new = False
        del view.sent[: view.sent.index(link)]
        _take_changes()
        return
    for key in view.settings if view else ():
        st.session_state.pop(key, None)
    st.session_state[_VIEW] = _View(name, dict(link), [link])


def end_page() -> None:
    """A link that came with a value not on offer loses it. A sound one is left as it is written."""
    view = _view()
    if view.is_new:
        for key, declared in view.settings.items():
            if key in view.link and (value := setting(key)) != _parsed(view.link[key], declared.default):
                change(**{key: value})
    _take_changes()


def _view() -> _View:
    if _VIEW not in st.session_state:
        begin_page("")
    return st.session_state[_VIEW]


def _browsers_link() -> Link:
    return {key: st.query_params.get_all(key) for key in st.query_params}


def _was_touched(key: str) -> bool:
    declared = _view().settings.get(key)
    return declared is not None and st.session_state.get(key, declared.copied) != declared.copied


def _take_changes() -> None:
    """From the widgets to the view, and from the view to the address bar."""
    view = _view()
    change(**{key: st.session_state[key] for key in view.settings if _was_touched(key)})
    if view.link != view.sent[-1]:
        view.sent.append(dict(view.link))
    if view.link != _browsers_link():
        st.query_params.from_dict(view.link)


def _written(value: Any) -> list[str]:
    if isinstance(value, list | tuple):
        return [str(item) for item in value] or [""]
    return [str(int(value) if isinstance(value, bool) else value)]


def _parsed(texts: list[str], default: Any) -> Any:
    if isinstance(default, list):
        return list(dict.fromkeys(filter(None, texts)))
    if isinstance(default, bool):
        return texts[-1].lower() in ("1", "true")
    try:
        if isinstance(default, tuple):
            return tuple(type(part)(text) for part, text in zip(default, texts, strict=True))
        return type(default)(texts[-1])
    except ValueError:
        return default
