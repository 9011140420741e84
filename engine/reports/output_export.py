"""Exports stored summaries with their references and scores."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import Row

from db import paper_metadata
from db import runs as stored
from engine.analysis.conditions import Where
from engine.metrics.scoring import ROUGES
from engine.store.connection import Location, connect
from engine.store.datasets import Scope, chosen_papers, find_scope, load_example
from engine.store.runs import RunInfo, shown_runs
from engine.store.scores import contested_names, shown_scores
from engine.store.texts import load_texts
from engine.writers.records import Rows, csv_lines


def export_outputs(
    dataset: str,
    task: str,
    systems: str | Sequence[str] | None = None,
    *,
    runs: Sequence[str] = (),
    split: str | None = None,
    where: Where = None,
    sample: int | None = None,
    seed: int = 0,
    source: bool = False,
    db: Location = None,
) -> Iterator[dict[str, Any]]:
    """Yields a record for each summary of each system's shown run, or of the `runs` named.

    `split`, `where` and `sample` choose papers. With `source`, a record also has the `id`, `source` and `summary` that
    `suggest` and `check` read. For example: `list(export_outputs("demo", "title", "lead", where="year>=2012"))`.
    """
    scope = find_scope(db, dataset, task)
    with connect(db) as connection:
        shown = shown_runs(connection, scope, runs, systems)
        papers = chosen_papers(connection, scope, split, sample, seed, where)
    return _records(db, scope, {run.id: run for run in shown}, papers, source)


def _records(
    db: Location, scope: Scope, shown: dict[int, RunInfo], papers: Sequence[Row], with_source: bool
) -> Iterator[dict[str, Any]]:
    with connect(db) as connection:
        contested = contested_names(connection, scope.task_id)
        for paper in papers:
            summaries = stored.summaries_of_paper(connection, paper.id, shown)
            if not summaries:
                continue
            example = load_example(connection, scope.task, paper.id).example
            references = example.references
            metadata = paper_metadata.of_paper(connection, paper.id)
            texts = load_texts(connection, [row.text_id for row in summaries.values()])
            for run in (run for run in shown.values() if run.id in summaries):
                row = summaries[run.id]
                scores = shown_scores(connection, row.id, contested)
                two_sided = [name for name, score in scores.items() if name in ROUGES or score.precision is not None]
                record = {
                    "paper": paper.name,
                    "system": run.name,
                    "text": texts[row.text_id].content,
                    "reference": references[0].content if references else None,
                    "scores": {name: score.value for name, score in scores.items()},
                    "precision": {name: scores[name].precision for name in two_sided},
                    "recall": {name: scores[name].recall for name in two_sided},
                    "signatures": {name: score.signature for name, score in scores.items()},
                    "details": {name: score.details for name, score in scores.items() if score.details},
                    "notes": {name: score.note for name, score in scores.items() if score.note},
                    "sentences": texts[row.text_id].sentences,
                    "reference_sentences": [reference.sentences for reference in references],
                    "selected": row.selected,
                    "alignment": row.alignment,
                    "read_until": row.read_until,
                    "source_cut": row.source_cut,
                    "answer_cut": row.answer_cut,
                    "usage": row.usage or {},
                    "run": run.key,
                    "dataset": scope.dataset,
                    "task": scope.task.name,
                    "split": paper.split,
                    "metadata": metadata,
                }
                if with_source:
                    record["id"] = f"{paper.name}/{run.name}"
                    record |= {"source": example.source.sentences, "summary": record["text"]}
                yield record


def as_rows(records: Iterable[dict[str, Any]]) -> Rows:
    """Flattens the records for a table: their single values, then a column for each score, count and field."""
    rows = []
    for record in records:
        row = {name: value for name, value in record.items() if not isinstance(value, dict | list | tuple)}
        row.pop("selected", None)  # a list in some rows, and null in the others
        if "source" in record:
            row["source"] = "\n".join(record["source"])
        row |= record["scores"]
        rows.append(row | {f"{kind}.{key}": one for kind in ("usage", "metadata") for key, one in record[kind].items()})
    return csv_lines(list(dict.fromkeys(name for row in rows for name in row)) or ["paper", "system", "text"], rows)
