"""Hands out a study's papers.

Nobody is dealt papers in advance. Whoever has finished theirs gets the next that is short of raters, so a study ends
even if somebody drops out.
"""

from dataclasses import dataclass

from sqlalchemy import Connection

from db import studies
from engine.store.connection import Location, connect
from engine.studies.invitations import Guest
from engine.studies.questionnaire import questionnaire
from engine.studies.responses import DONE, OPEN, Response, load_responses
from engine.studies.study import Study, load_papers


@dataclass(frozen=True)
class Queue:
    """A person's papers, in the order in which they got them."""

    states: list[str]
    practice: list[bool]
    papers: int  # their own and those that they may yet get, so it falls as others take some

    @property
    def next_open(self) -> int | None:
        return self.states.index(OPEN) if OPEN in self.states else None


def advance(guest: Guest, db: Location = None) -> Queue:
    """Returns the person's queue, with one more paper if they have none in hand and are not left out."""
    study, design = guest.study, guest.study.design
    with connect(db, write=True) as connection:
        _update_states(connection, study)
        while True:
            own = studies.queue_of(connection, study.id, guest.person_id)
            taken = {row.position for row in own}
            practice = [position for position in answered_practice(connection, study) if position not in taken]
            wanting = studies.wanting_raters(
                connection, study.id, guest.person_id, design.practice, design.raters, design.left_out
            )
            following, to_come = practice[0] if practice else wanting.first, len(practice) + wanting.papers
            if guest.annotator in design.left_out:
                following, to_come = None, 0
            if following is None or any(row.state == OPEN for row in own):
                break
            (paper,) = load_papers(connection, study, [following])
            # A paper is done as soon as it is given where there is nothing to ask, as when its summaries are empty.
            untouched = Response(design, paper, questionnaire(design, paper), guest.annotator, guest.person_id)
            studies.assign(connection, study.id, guest.person_id, paper.id, untouched.state)
    is_practice = [row.position <= design.practice for row in own]
    return Queue([row.state for row in own], is_practice, len(own) + to_come)


def answered_practice(connection: Connection, study: Study) -> list[int]:
    """Returns the positions of the practice papers that the owner has answered. Raters get only those."""
    if not study.design.practice:
        return []
    papers = load_papers(connection, study, range(1, study.design.practice + 1))
    responses = load_responses(connection, study, papers)
    return sorted({one.paper.position for one in responses if one.adjudication and one.state == DONE})


def _update_states(connection: Connection, study: Study) -> None:
    """Works out the state of the papers that changed since it was last done, whether by a save or by an import."""
    since, newest = studies.study_field(connection, study.id, "counted_until"), studies.newest_change(connection)
    if since == newest:
        return
    changed = None if since is None else studies.positions_changed(connection, study.id, since)
    for response in load_responses(connection, study, load_papers(connection, study, changed)):
        if not response.adjudication:
            studies.assign(connection, study.id, response.person_id, response.paper.id, response.state)
    studies.change_study(connection, study.id, counted_until=newest)
