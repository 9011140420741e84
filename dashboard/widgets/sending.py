"""Starts a job, after saying what it will send if it asks a chat server."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from dashboard.widgets import notices
from engine.errors import UserError
from engine.jobs.queue import start_job
from engine.jobs.requests import RunSystems, ScoreSummaries
from engine.progress import quiet
from engine.remarks import collecting_warnings

Steps = Sequence[RunSystems | ScoreSummaries]


def start(title: str, steps: Steps, remote: bool) -> None:
    if not remote:
        start_job(title, steps)
        st.rerun()
    with st.spinner("Counting the requests…"), collecting_warnings() as remarks:
        outcomes = [replace(step, dry_run=True).perform(None, quiet) for step in steps]
    _confirm(title, steps, remarks, sum(outcome.stored for outcome in outcomes))


@st.dialog("Before anything is sent", width="medium")
def _confirm(title: str, steps: Steps, remarks: Sequence[str], missing: int) -> None:
    for remark in remarks:
        notices.info(remark)
    if not missing:
        notices.aside("All of this is stored already, so there is nothing to send.")
    elif st.button("Send", type="primary", icon=":material/cloud_upload:"):
        try:
            start_job(title, steps)
            st.rerun()
        except UserError as error:
            notices.error(str(error))
