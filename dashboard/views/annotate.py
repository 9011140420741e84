"""An annotator's blind queue, and the feedback on their practice papers."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from dashboard.components import FOLDER
from dashboard.widgets import notices, reader, study_sheets, url
from engine.studies import blind
from engine.studies.assignment import Queue, advance
from engine.studies.invitations import Guest
from engine.studies.practice import Comparison, feedback
from engine.studies.responses import DONE, OPEN, SKIPPED


def show(guest: Guest) -> None:
    queue = advance(guest)
    places = {str(place + 1): place for place in range(len(queue.states))}
    practised = places.get(st.query_params.get("feedback", ""))
    if practised is not None and (comparisons := feedback(guest, practised)):
        _feedback(comparisons)
        return
    position = places.get(st.query_params.get("paper", ""), queue.next_open)
    if position is None:
        _finished(queue)
        return
    url.update({"paper": str(position + 1), "feedback": None})

    def go(where: str) -> None:
        step = {"next": 1, "previous": -1}.get(where)
        wants_feedback = queue.practice[position] and where != "previous"
        paper = str(max(1, position + 1 + step)) if step else None
        url.update({"paper": paper, "feedback": str(position + 1) if wants_feedback else None})

    study, others = guest.study, queue.states[:position] + queue.states[position + 1 :]
    asked_of = {
        "annotator": guest.annotator,
        "guidelines": study.design.guidelines,
        "best": study.design.best,
        "fresh": queue.states == [OPEN],
        "skipped": others.count(SKIPPED),
    }
    progress = (others.count(DONE), queue.papers - 1 - others.count(SKIPPED))
    key = blind.invitation_key(guest)
    review = reader.Review(key, "/annotations", study.taxonomy, position, queue.papers, *progress, go, study=asked_of)
    study_sheets.show(study, blind.sheet_at(guest, position), review)


def _feedback(comparisons: Sequence[Comparison]) -> None:
    def lines(said: Sequence[str]) -> str:
        return f"<dd>{'<br>'.join(map(escape, said))}</dd>"

    st.html(FOLDER / "page/data.css")
    same = sum(one.agrees for one in comparisons)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"You agree with the study's owner on {same} of {len(comparisons)}", anchor=False)
        st.button("Continue", type="primary", on_click=url.put, args=["feedback", None])
    notices.aside("This was practice, and counts in no figure.")
    for one in comparisons:
        details = (
            f'<p dir="auto">{escape(one.text)}</p>'
            f"<dl><dt>You</dt>{lines(one.own)}<dt>The owner</dt>{lines(one.owners)}</dl>"
        )
        verdict, status = ("✓ The same", "done") if one.agrees else ("✗ Different", "failed")
        st.html(notices.entry(one.subject, verdict, details, status))


def _finished(queue: Queue) -> None:
    if not queue.states:
        notices.info("Every paper of this study has its raters, so there is nothing for you to do. Thank you.")
        return
    counted = [state for state, practice in zip(queue.states, queue.practice, strict=True) if not practice]
    st.subheader("Your queue is finished. Thank you.", anchor=False)
    notices.aside(f"Papers done: {counted.count(DONE):,}. Papers skipped: {counted.count(SKIPPED):,}. All is saved.")
    with st.container(horizontal=True):
        st.button("Look through them again", on_click=url.put, args=["paper", "1"])
        if SKIPPED in queue.states:
            st.button("Go to the first skipped", on_click=url.put, args=["paper", str(queue.states.index(SKIPPED) + 1)])
