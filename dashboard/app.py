"""The script that Streamlit runs: the navigation, and the frame around every page."""

from urllib.parse import urljoin

import streamlit as st

from dashboard.cached import NothingYetError
from dashboard.routes.access import GATE
from dashboard.routes.assets import FOLDER
from dashboard.views import citances, compare, data, judgements, labels, overview, paste, positions, studies
from dashboard.widgets import embedded, job_progress, notices, url
from engine.errors import UserError

_PAGES = [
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
    st.set_page_config(page_icon=FOLDER / "page/icon.svg", layout="wide")
    st.logo(str(FOLDER / "page/logo.svg"))
    st.html(FOLDER / "page/page.css")
    with (frame := st.container(key="frame")):
        embedded.frame()
    pages = {path: st.Page(show, title=title, url_path=path) for show, title, path in _PAGES}
    with st.container(key="page"):
        try:
            _show_page(list(pages.values()))
        except NothingYetError as error:
            notices.info(str(error))
            with st.container(horizontal=True):
                st.page_link(pages["data"], label="Add papers or run systems", icon=":material/upload:")
                st.page_link(pages["paste"], label="Try one paper", icon=":material/content_paste:")
        except UserError as error:
            notices.error(str(error))
    with frame:
        url.write_filled()


def _show_page(pages: list[st.Page]) -> None:
    visitor = GATE.visitor(st.context.cookies)
    if not visitor.owner:
        raise UserError("This browser has no valid link. Open yours again, or ask for a new one.")
    if visitor.guests:
        pages.append(st.Page(urljoin(st.context.url or GATE.url, "/annotate"), title="Annotate"))
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · Sumscope")
    job_progress.show()
    with url.remembering(page.url_path):
        page.run()


main()
