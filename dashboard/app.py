"""The frame around every page."""

from functools import partial

import streamlit as st

from dashboard import components
from dashboard.routes.access import GATE, RESTARTED, REVOKED, Visitor
from dashboard.views import annotate, citances, compare, data, judgements, labels, overview, paste, positions, studies
from dashboard.widgets import frame, job_progress, notices, url
from dashboard.widgets.scope import NothingYetError
from engine.errors import UserError

_OWNERS = [
    (overview.show, "Overview", "overview"),
    (compare.show, "Compare", "compare"),
    (positions.show, "Positions", "positions"),
    (citances.show, "Citances", "citances"),
    (paste.show, "Paste a paper", "paste"),
    (labels.show, "Labels", "labels"),
    (judgements.show, "Judgements", "judgements"),
    (studies.show, "Studies", "studies"),
    (data.show, "Data", "data"),
]


def main() -> None:
    st.set_page_config(page_icon=components.FOLDER / "page/icon.svg", layout="wide")
    st.logo(str(components.FOLDER / "page/logo.svg"))
    st.html(components.FOLDER / "page/page.css")
    frame.show()
    try:
        _show_page()
    except NothingYetError as error:
        notices.info(str(error))
        with st.container(horizontal=True):
            st.page_link(st.session_state["pages"]["data"], label="Add papers or run systems", icon=":material/upload:")
            st.page_link(st.session_state["pages"]["paste"], label="Try one paper", icon=":material/content_paste:")
    except UserError as error:
        notices.error(str(error))


def _show_page() -> None:
    visitor = GATE.visitor(st.context.cookies)
    if not visitor:
        raise UserError("This browser has no valid link. Open yours again, or ask for a new one.")
    pages = {path: st.Page(show, title=title, url_path=path) for show, title, path in _OWNERS if visitor.owner}
    if visitor.guests:
        pages["annotate"] = st.Page(partial(_annotate, visitor), title="Annotate", url_path="annotate")
    st.session_state["pages"] = pages
    page = st.navigation(list(pages.values()), position="top")
    st.set_page_config(page_title=f"{page.title} · Sumscope")
    if page.title != "Annotate":  # a job's progress names systems
        job_progress.show()
    with url.remembering(page.url_path):
        page.run()


def _annotate(visitor: Visitor) -> None:
    """Shows the queue that the URL names, since a browser may hold invitations to several studies."""
    key = st.query_params.get("invitation") or st.session_state.get("invitation") or list(visitor.guests)[-1]
    if not visitor.owner and GATE.was_owner(st.context.cookies):
        notices.info(RESTARTED)
    if key not in visitor.guests:
        raise UserError(REVOKED)
    st.session_state["invitation"] = key
    if "invitation" not in st.query_params:
        url.put("invitation", key)
    annotate.show(visitor.guests[key])
