"""Loads one paper with its summaries, for reading and labelling."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection

from db import paper_metadata, papers, reviews, runs
from db.scores import run_of_system
from engine.analysis.conditions import as_text
from engine.metrics.base import Score
from engine.metrics.columns import column
from engine.names import REFERENCE
from engine.pipeline.evaluation import Failure, Result
from engine.store.connection import Location, connect
from engine.store.datasets import Scope, load_example
from engine.store.runs import RunInfo
from engine.store.scores import contested_names, shown_scores
from engine.store.texts import load_texts
from engine.support.results import Support
from engine.systems.base import Example, Summary
from engine.text import Text


@dataclass(frozen=True)
class Entry:
    """A system's summary, or why it has none. Only a stored summary has an id."""

    system: str
    ceiling: bool
    result: Result | Failure
    summary_id: int | None = None
    titles: dict[str, str] = field(default_factory=dict)  # of a stored summary's metrics, by key


@dataclass(frozen=True)
class PaperView:
    paper: str
    title: str
    example: Example
    reference_alignment: Sequence[int | None]
    entries: list[Entry]
    superseded: bool = False  # the paper has a newer revision
    reference_scores: dict[str, Score] = field(default_factory=dict)
    metadata: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Place:
    """The summary, run and study on which a label was made. A verdict of no errors has no span."""

    summary_id: int
    paper_id: int
    task_id: int
    run: str
    study: str | None
    annotator: str
    target: str | None
    start: int | None


def load_paper_view(scope: Scope, paper_id: int, shown: Sequence[RunInfo], db: Location = None) -> PaperView:
    with connect(db) as connection:
        paper = papers.paper(connection, paper_id)
        metadata = {name: as_text(value) for name, value in paper_metadata.of_paper(connection, paper_id).items()}
        example = load_example(connection, scope.task, paper_id).example
        profile = runs.profile(connection, scope.task_id, paper_id)
        rows = runs.summaries_of_paper(connection, paper_id, [run.id for run in shown])
        failures = runs.failures_of_paper(connection, paper_id)
        texts = load_texts(connection, [row.text_id for row in rows.values()])
        contested = contested_names(connection, scope.task_id)
        own = runs.summaries_of_paper(connection, paper_id, [run_of_system(connection, scope.task_id, REFERENCE) or 0])
        reference_scores = next((_scores(connection, row.id, contested)[0] for row in own.values()), {})
        entries = []
        for run in shown:
            if (row := rows.get(run.id)) is None:
                why = f"It failed: {failures[run.id]}" if run.id in failures else "It has no summary of this paper."
                entries.append(Entry(run.name, run.ceiling, Failure(why)))
                continue
            summary = Summary(texts[row.text_id], row.selected and tuple(row.selected), row.read_until, row.note)
            scores, titles = _scores(connection, row.id, contested)
            entries.append(Entry(run.name, run.ceiling, Result(summary, tuple(row.alignment), scores), row.id, titles))
    alignment = profile.reference_alignment if profile else ()
    return PaperView(
        paper.name, paper.title, example, alignment, entries, not paper.current, reference_scores, metadata
    )


def _scores(connection: Connection, summary_id: int, contested: set[str]) -> tuple[dict[str, Score], dict[str, str]]:
    """Returns a summary's scores and their metrics' titles, by key."""
    rows = shown_scores(connection, summary_id, contested)
    scores = {key: Score(row.value, row.precision, row.recall, row.details, row.note) for key, row in rows.items()}
    return scores, {key: column(key, row.signature).title for key, row in rows.items()}


def stored_support(scores: Mapping[str, Score], text: Text, source: Text) -> Support | None:
    """Returns the stored verdicts of the metric `support`, or else of one of its kind from the settings file."""
    # Where an imported score has taken the plain name, ours is "support (computed)".
    for key in sorted(scores, key=lambda key: key.removesuffix(" (computed)") != "support"):
        if "sentences" in (details := scores[key].details or {}):
            return Support.from_stored(details, text, source)
    return None


def place_of(label: str, db: Location = None) -> Place | None:
    """Finds where a label was made, given its id in an export."""
    with connect(db) as connection:
        row = reviews.place_of(connection, label)
    return None if row is None else Place(**row._asdict())
