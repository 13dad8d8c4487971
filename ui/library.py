"""The list of a visitor's uploads."""

from collections.abc import Callable, Mapping

import streamlit as st

from engine.errors import CpmiError
from ui.runtime import library
from ui.server.library import Upload
from ui.text import plain, show_error


def upload_list(openers: Mapping[str, Callable[[Upload], None]]) -> None:
    """Every upload, with Remove. `openers` has a callback for each kind that this page can open."""
    if refusal := st.session_state.pop("_not_removed", ""):
        show_error(refusal)
    for upload in library().uploads():
        size = f"{upload.size / 1e6:,.1f} MB" if upload.size >= 10**6 else f"{-(-upload.size // 1000)} kB"
        with st.container(
            horizontal=True, vertical_alignment="center", gap="small", key=f"upload-{upload.id}"
        ):
            facts = plain(f"{upload.kind}, {size}, {upload.added[:10]}")
            st.markdown(f"{plain(upload.title)}  \n:gray[:small[{facts}]]", width="stretch")
            if opener := openers.get(upload.kind):
                st.button("Open", f"_open {upload.id}", type="tertiary", on_click=opener, args=(upload,))
            st.button("Remove", f"_remove {upload.id}", type="tertiary", on_click=_remove, args=(upload,))
    st.caption(library().terms)


def _remove(upload: Upload) -> None:
    try:
        library().remove(upload)
    except CpmiError as error:
        st.session_state["_not_removed"] = str(error)
