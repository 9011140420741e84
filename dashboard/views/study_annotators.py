"""A study's annotators: how far they are, their links, and whether they count."""

from threading import Lock
from urllib.parse import urljoin

import streamlit as st

from dashboard.widgets import notices
from engine.errors import UserError
from engine.studies.invitations import guest_with, invite, namesake_warning, revoke
from engine.studies.management import leave_out
from engine.studies.status import Status, load_status
from engine.studies.study import Study

_INVITING = Lock()  # a second submission starts its run before the first has ended


def show(study: Study) -> None:
    left, right = st.columns([3, 2], gap="large")
    with right:
        _invite(study)
        status = load_status(study)
        _manage(study, status)
    with left:
        notices.table(status.table())
        if not status.raters:
            notices.info("Nobody is invited yet. Make a link for each annotator.")
        if status.practice_unanswered:
            notices.info(
                f"Practice papers without your answers: {status.practice_unanswered}. Annotators get one only once "
                "you have answered it, under Practice."
            )


def _invite(study: Study) -> None:
    """The newest link stays on the page while the session lasts, and asking for it again does not replace it."""
    st.subheader("Invite", anchor=False)
    newest: dict[int, str] = st.session_state.setdefault("newest-invitations", {})
    with st.form("invite", border=False, clear_on_submit=True):
        name = " ".join(st.text_input("The annotator's name").split())
        asked = st.form_submit_button("Make their link", type="primary")
    try:
        with _INVITING:
            guest = guest_with(newest.get(study.id, ""))
            if asked and not (guest and name in ("", guest.annotator)):
                newest[study.id] = invite(study, name)
    except UserError as error:
        notices.error(str(error))
    if guest := guest_with(token := newest.get(study.id, "")):
        notices.aside(f"Send this to {guest.annotator}. It is not stored, and replaces any link that they had.")
        st.code(urljoin(st.context.url or "", f"/join/{token}"), language=None, wrap_lines=True)
        if warning := namesake_warning(guest.annotator):
            notices.error(warning)
    notices.aside(
        "A link opens that person's blind queue and nothing else. To annotate too, invite yourself. Colleagues "
        "reach this machine through an SSH tunnel or an HTTPS proxy: see docs/studies.md."
    )


def _manage(study: Study, status: Status) -> None:
    raters = {rater.name: rater for rater in status.raters}
    if not raters:
        return
    st.subheader("Revoke or leave out", anchor=False)
    rater = raters.get(st.selectbox("Annotator", raters, index=None, placeholder="Choose an annotator") or "")
    name, is_out = (rater.name, rater.left_out) if rater else ("", False)

    def toggle() -> None:
        leave_out(study, [name], not is_out)

    with st.container(horizontal=True):
        st.button(
            "Revoke the link", disabled=not rater or rater.invitation != "open", on_click=revoke, args=[study, name]
        )
        label = "Count in the report again" if is_out else "Leave out of the report"
        st.button(label, disabled=not rater, on_click=toggle)
    notices.aside("Neither deletes anything. The papers of somebody who is left out go to other raters.")
