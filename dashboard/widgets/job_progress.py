"""Shows background work in a corner of every page."""

from html import escape

import streamlit as st

from engine.jobs.queue import cancel_job
from engine.store.jobs import Job, latest_jobs


def show() -> None:
    # Always there, so that the page below keeps its place in Streamlit's tree, and its state, when a job ends.
    with st.container(key="job", horizontal=True, vertical_alignment="center"):
        jobs = latest_jobs()
        latest = min(jobs, key=lambda job: job.status != "running", default=None)
        if latest and latest.status == "running":
            st.session_state["watched job"] = latest.id
            _follow(latest.id)
        elif latest and latest.status == "failed" and st.session_state.get("watched job") == latest.id:
            cause = escape(latest.message.partition("\n")[0])
            st.html(f'<div class="job" role="alert" title="{cause}">Failed: {cause}</div>')


def bar(job: Job) -> str:
    return f'<progress value="{job.done}" max="{job.total}"></progress>' if job.total else "<progress></progress>"


@st.fragment(run_every=2)
def _follow(job_id: int) -> None:
    job = next((job for job in latest_jobs() if job.id == job_id and job.status == "running"), None)
    if job is None:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.html(
            f'<div class="job" role="status" title="{escape(job.title)}">{escape(job.message or job.title)}'
            f"{bar(job)}</div>"
        )
        st.button("Stop", type="tertiary", on_click=cancel_job, args=[job_id])
