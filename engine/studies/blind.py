"""All that passes between a study and an annotator's browser. No system, score, stored id or other person is in it.

A summary goes by a handle made of its paper's position in the study and its place in this person's shuffled order.
A request therefore names the papers that it needs, and no other is read.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import Connection

from db import runs, studies
from engine.hashing import digest
from engine.labels.editing import Change, apply_changes_in
from engine.labels.review_state import review_state_in
from engine.store.connection import Location, connect
from engine.store.texts import load_texts
from engine.studies.design import Design
from engine.studies.invitations import Guest
from engine.studies.sheet import Sheet, load_sheet, shuffled
from engine.studies.study import StudyPaper, load_papers

MAX_SECONDS = 3600  # of active time between two changes

_HANDLES_A_PAPER = 100


def paper_at(connection: Connection, guest: Guest, place: int) -> StudyPaper:
    """Returns the paper at a place, from 0, in the person's queue."""
    position = studies.queue_of(connection, guest.study.id, guest.person_id)[place].position
    return load_papers(connection, guest.study, [position])[0]


def sheet_at(guest: Guest, place: int, db: Location = None) -> Sheet:
    with connect(db) as connection:
        paper = paper_at(connection, guest, place)
        return load_sheet(connection, guest.study, paper, _handles(guest, [paper]))


def invitation_key(guest: Guest) -> str:
    """Tells this person's unsent changes from any others that a browser holds."""
    return digest([guest.study.created.isoformat(), guest.study.name, guest.annotator])[:12]


def exchange(guest: Guest, changes: Sequence[Change], shown: Sequence[int], db: Location = None) -> dict[str, Any]:
    """Stores the person's changes, and returns their own reviews of the summaries shown.

    A change may carry `seconds`: the active time that the person spent on the paper since their last change.
    """
    design, scope, context = guest.study.design, guest.study.scope, guest.study.context()
    named = [*shown, *(change.get("summary") for change in changes)]
    positions = {handle // _HANDLES_A_PAPER for handle in named if type(handle) is int and 0 <= handle < 2**31}
    with connect(db, write=bool(changes)) as connection:
        own = [row.position for row in studies.queue_of(connection, guest.study.id, guest.person_id, positions)]
        handles = _handles(guest, load_papers(connection, guest.study, own))
        ids = {handle: summary_id for summary_id, handle in handles.items()}
        unblinded = [_unblinded(change, guest, ids) for change in changes]
        refused = apply_changes_in(connection, unblinded, context, {scope.task_id: scope.task}, design.shown)
        for change in changes:
            _store_time(connection, change)
        on_screen = [ids[handle] for handle in shown if handle in ids]
        state = review_state_in(connection, on_screen, context, guest.annotator)
        _quote_as_shown(connection, design, state["labels"])
    # A refusal's reason may quote the stored text.
    return {"refused": dict.fromkeys(refused, "The change was refused. Reload the page.")} | _blinded(state, handles)


def _handles(guest: Guest, papers: Iterable[StudyPaper]) -> dict[int, int]:
    """Returns the handles of these papers' summaries by their ids, in the order in which the person sees them."""
    return {
        summary_id: paper.position * _HANDLES_A_PAPER + index
        for paper in papers
        for index, summary_id in enumerate(shuffled(guest.study, paper, guest.annotator))
    }


def _unblinded(change: Change, guest: Guest, ids: Mapping[int, int]) -> Change:
    """Puts stored ids in place of handles. One that is not this person's becomes 0, which no summary has."""
    handles = {name: change[name] for name in ("summary", "other") if change.get(name) is not None}
    summaries = {name: ids.get(handle, 0) if type(handle) is int else 0 for name, handle in handles.items()}
    return {**change, **summaries, "annotator": guest.annotator}


def _store_time(connection: Connection, change: Change) -> None:
    key, seconds, sentence = change.get("id"), change.get("seconds"), change.get("sentence")
    if not (isinstance(key, str) and key.isascii() and key.isprintable() and isinstance(seconds, int | float)):
        return
    if seconds > 0 and (review_id := studies.review_of_change(connection, key)):  # a refused change has no review
        sentence = sentence if type(sentence) is int and 0 <= sentence < 2**31 else None
        studies.add_timing(connection, key, review_id, sentence, min(float(MAX_SECONDS), seconds))


def _quote_as_shown(connection: Connection, design: Design, labels: Iterable[dict[str, Any]]) -> None:
    @cache
    def seen(summary_id: int) -> str:
        summary = runs.summary(connection, summary_id)
        assert summary is not None  # it has a label
        return design.shown(load_texts(connection, [summary.text_id])[summary.text_id]).content

    for label in (one for one in labels if one["target"] == "summary"):
        label["quote"] = seen(label["summary"])[label["start"] : label["end"]]


def _blinded(state: dict[str, Any], handles: Mapping[int, int]) -> dict[str, Any]:
    for entry in (*state["labels"], *state["reviews"]):
        entry["summary"] = handles[entry["summary"]]
    for review in state["reviews"]:
        for answer in review["answers"]:
            answer["other"] = answer["other"] and handles[answer["other"]]
        review["answers"].sort(key=lambda one: (one["question"], one["sentence"] or 0, one["other"] or 0))
    state["reviews"].sort(key=lambda entry: entry["summary"])  # the database's order may follow the systems'
    return state
