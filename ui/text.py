"""Users' words on a page. Streamlit reads nearly every string as Markdown, so they pass through `plain`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from engine.errors import CpmiError
from engine.report.text import markdown_text
from ui.runtime import policy

# Emoji codes, arrows, dashes and links are replaced after escapes are read; a word joiner breaks them up.
_REPLACED_LATER = re.compile(r":(?=\S)|-(?=[->])|[<>~](?=[-=])|(?<=www)(?=\.)|@")
_SERVER_PATH = re.compile(r"(?<![\w.:/<])(?:[A-Za-z]:)?(?:[/\\][^\s/\\]+)+[/\\](?=[^\s/\\])")


def plain(text: object) -> str:
    """Markdown that shows exactly this text."""
    return markdown_text(_REPLACED_LATER.sub("\\g<0>\u2060", " ".join(str(text).splitlines())))


def show_error(error: CpmiError | str) -> None:
    st.error(plain(public(error)), icon=":material/error:")


def public(message: object) -> str:
    """In a classroom, without the server's folders."""
    text = str(message)
    if policy().may_see_paths:
        return text
    for folder in policy().private_folders():
        text = text.replace(folder, "/…")
    return _SERVER_PATH.sub("", text)


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show bad input here, and let the rest of the page go on."""
    try:
        yield
    except CpmiError as error:
        show_error(error)
