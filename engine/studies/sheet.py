"""Loads what somebody who judges a paper is shown of it. No system, score or other person is in it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from sqlalchemy import Connection

from db import papers, runs
from engine.hashing import digest
from engine.store.connection import Location, connect
from engine.store.datasets import load_example
from engine.store.texts import load_texts
from engine.studies.questionnaire import Asked, questionnaire
from engine.studies.study import Study, StudyPaper, load_papers
from engine.text import Text
from engine.text.structure import Structure


@dataclass(frozen=True)
class Blinded:
    handle: int
    text: Text
    alignment: Sequence[int | None]
    layout: Structure | None  # an extract has none: its stars and dashes are the paper's own


@dataclass(frozen=True)
class Sheet:
    """`asked` names summaries by their handles, and follows the order in which they are shown."""

    title: str
    source: Text
    references: tuple[Text, ...]
    summaries: list[Blinded]
    asked: list[Asked]
    practice: bool


def letter(place: int) -> str:
    """Returns the name under which the summary at this place on a sheet is shown."""
    return f"Summary {ascii_uppercase[place]}"


def shuffled(study: Study, paper: StudyPaper, annotator: str) -> list[int]:
    """Returns the ids of the paper's summaries in the order in which this person sees them."""
    order = {item.id: digest([study.design.seed, annotator, (paper.name, item.system)]) for item in paper.judged}
    return sorted(order, key=order.__getitem__)


def load_sheet(connection: Connection, study: Study, paper: StudyPaper, handles: Mapping[int, int]) -> Sheet:
    """Returns the paper with the summaries that `handles` gives a handle by their id, in its order."""
    design = study.design
    example = load_example(connection, study.scope.task, paper.id).example
    by_run = runs.summaries_of_paper(connection, paper.id, [item.run_id for item in paper.judged])
    rows = {row.id: row for row in by_run.values()}
    texts = load_texts(connection, [row.text_id for row in rows.values()])
    summaries = []
    for summary_id, handle in handles.items():
        row = rows[summary_id]
        layout = design.layout(texts[row.text_id]) if design.plain_text or row.selected is None else None
        summaries.append(Blinded(handle, design.shown(texts[row.text_id]), row.alignment, layout))
    gives_reference_away = design.reference != "shown" and study.scope.task.reference == "title"
    return Sheet(
        "" if gives_reference_away else papers.paper(connection, paper.id).title,
        example.source,
        example.references if design.reference == "shown" else (),
        summaries,
        _by_handle(questionnaire(design, paper), handles),
        paper.practice,
    )


def _by_handle(asked: Sequence[Asked], handles: Mapping[int, int]) -> list[Asked]:
    """Renames the summaries, and leaves no trace of their stored order, which follows the systems."""
    places = {summary_id: place for place, summary_id in enumerate(handles)}
    own = [one for one in asked if one.summary_id in places]
    singles = sorted((one for one in own if one.other_id is None), key=lambda one: places[one.summary_id])
    pairs = sorted(
        (sorted([places[one.summary_id], places[one.other_id]]), one.question) for one in own if one.other_id in places
    )
    shown = list(handles.values())
    return [
        *(one._replace(summary_id=handles[one.summary_id]) for one in singles),
        *(Asked(question, shown[first], None, shown[second]) for (first, second), question in pairs),
    ]


def owners_sheet(study: Study, position: int, db: Location = None) -> Sheet:
    """Returns the paper at a position as a rater would see it, but under the summaries' stored ids."""
    with connect(db) as connection:
        (paper,) = load_papers(connection, study, [position])
        return load_sheet(connection, study, paper, {one: one for one in shuffled(study, paper, "")})
