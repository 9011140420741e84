"""The component on every page: it sends unsaved changes, reports a lost connection, and drops old drafts."""

import secrets
from collections.abc import Callable
from functools import cache
from html import escape
from typing import Any

import streamlit as st
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from dashboard.components import component

_FORGOTTEN = "drafts-forgotten"


def show() -> None:
    """Mounts frame.js, and answers its request for a run after a break in the connection."""
    with st.container(key="frame"):
        resumed = escape(str(_frame()(key="connection", on_resumed_change=lambda: None).resumed))
        # Marks in the page, unlike a component's data, are sure to be there before the elements that follow.
        st.html(f'<span data-resumed="{resumed}" data-forget="{escape(st.session_state.get(_FORGOTTEN, ""))}"></span>')


def forget_drafts(prefix: str = "") -> None:
    """Makes the browser drop the text that it keeps for fields whose keys start with "draft-" and this prefix."""
    st.session_state[_FORGOTTEN] = f"{prefix} {secrets.token_hex(8)}"


class WithoutErrorDialogs:
    """Middleware that turns off Streamlit's "Connection error" dialog, which takes the focus from whoever is typing.

    Streamlit has no option for this, but its page reads the switch from the host's configuration.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].endswith("/_stcore/host-config"):
            return await self.app(scope, receive, send)
        config = {"allowedOrigins": [], "useExternalAuthToken": False, "metricsUrl": "", "blockErrorDialogs": True}
        await JSONResponse(config, headers={"Cache-Control": "no-cache"})(scope, receive, send)


@cache
def _frame() -> Callable[..., Any]:
    return component("page/frame", hold_actions=False)
