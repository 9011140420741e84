"""Loads a stored study, and the papers and summaries that it pins."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, Row

from db import studies
from engine.labels.context import LabellingContext
from engine.labels.taxonomy import Taxonomy
from engine.store.connection import Location, connect
from engine.store.datasets import Scope, scopes_in
from engine.store.studies import study_row
from engine.studies.design import Design


@dataclass(frozen=True)
class Study:
    id: int
    name: str
    scope: Scope
    design: Design
    created: datetime

    @property
    def taxonomy(self) -> Taxonomy:
        return {kind.name: kind for kind in self.design.types}

    def context(self, adjudication: bool = False) -> LabellingContext:
        return LabellingContext.of_study(self.id, asdict(self.design), adjudication)


class Item(NamedTuple):
    """A pinned summary. People judge `judged_id`, which is another system's if that one wrote the same."""

    id: int
    run_id: int
    judged_id: int
    system: str  # with the run's key, where the study has several runs of one system
    sentences: tuple[int, ...]  # those that can be asked about


@dataclass(frozen=True)
class StudyPaper:
    """A paper of a study, with its summaries in the order of their systems' names."""

    id: int
    name: str
    position: int  # from 1, in the order in which papers are handed out
    practice: bool
    items: tuple[Item, ...]

    @property
    def judged(self) -> list[Item]:
        """The summaries that people see: one of each wording."""
        return [item for item in self.items if item.id == item.judged_id]


def list_studies(db: Location = None) -> list[Study]:
    with connect(db) as connection:
        rows = studies.all_studies(connection)
        return studies_from(connection, rows)


def find_study(name: str, db: Location = None) -> Study:
    row = study_row(name, db)
    with connect(db) as connection:
        return studies_from(connection, [row])[0]


def studies_from(connection: Connection, rows: Sequence[Row]) -> list[Study]:
    by_task = {scope.task_id: scope for scope in scopes_in(connection)} if rows else {}
    return [Study(row.id, row.name, by_task[row.task_id], Design.from_json(row.design), row.created_at) for row in rows]


def load_papers(connection: Connection, study: Study, positions: Collection[int] | None = None) -> list[StudyPaper]:
    """Returns the papers at these positions, or all, in the study's order."""
    placed = defaultdict(list)
    for row in studies.items_of(connection, study.id, positions):
        placed[row.position].append(row)
    return [_paper(rows, position <= study.design.practice) for position, rows in sorted(placed.items())]


def system_name(system: str, run_key: str, runs: Counter[str]) -> str:
    """Returns the name under which a study reports a run. `runs` counts the study's runs of each system."""
    return f"{system}@{run_key}" if runs[system] > 1 else system


def _paper(rows: Sequence[Row], practice: bool) -> StudyPaper:
    runs = Counter(row.system for row in rows)
    items = [
        Item(row.id, row.run_id, row.judged_id, system_name(row.system, row.run, runs), _sentences(row)) for row in rows
    ]
    first = rows[0]
    return StudyPaper(
        first.paper_id, first.paper, first.position, practice, tuple(sorted(items, key=lambda item: item.system))
    )


def _sentences(item: Row) -> tuple[int, ...]:
    return tuple(range(len(item.spans)) if item.sentences is None else item.sentences)
