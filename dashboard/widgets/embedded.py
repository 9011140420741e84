"""Mounts the browser's code in a Streamlit page."""

import secrets
from collections.abc import Callable, Mapping
from functools import cache
from html import escape
from typing import Any

import streamlit as st

from dashboard.routes.assets import ASSETS, READER_STYLES, styles

_FORGOTTEN = "drafts-forgotten"
_STYLES = {"page/frame": styles("sync"), "reader/embedded": READER_STYLES}
_STYLES["citances/citances"] = READER_STYLES + styles("citances")


def mount(module: str, key: str, data: Mapping[str, Any] | None = None, **callbacks: Callable[[], None]) -> Any:
    """Calls the default export of web/MODULE.js, and again whenever `data` changes."""
    return _component(module)(key=key, data=data, **callbacks)


def frame() -> None:
    """Mounts what every page has."""
    # A mark in the page, unlike a component's data, is sure to be there before the fields that follow.
    st.html(f'<span data-forget="{escape(st.session_state.get(_FORGOTTEN, ""))}"></span>')
    st.session_state["narrow"] = mount("page/frame", "connection", on_narrow_change=lambda: None).narrow


def is_narrow() -> bool:
    """Returns whether the window is about as narrow as a phone's."""
    return bool(st.session_state["narrow"])


def forget_drafts(prefix: str = "") -> None:
    """Makes the browser drop the text that it keeps for fields whose keys start with "draft-" and this prefix."""
    st.session_state[_FORGOTTEN] = f"{prefix} {secrets.token_hex(8)}"


@cache
def _component(module: str) -> Callable[..., Any]:
    """It has no shadow root, which would hide selections."""
    entry = f"""
        const module = await import(`${{location.origin}}{ASSETS}/{module}.js`);
        export default module.default;
    """
    return st.components.v2.component(module.replace("/", "-"), js=entry, css=_STYLES.get(module), isolate_styles=False)
