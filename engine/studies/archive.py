"""A study as one zip file, with all that its report is computed from and no invitation."""

import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import Connection, Row

from db import papers, runs, studies
from db.listing import Filter
from engine.citances.cited_papers import load_cited_paper
from engine.labels.export import Record, matching_labels
from engine.store.connection import Location, connect
from engine.store.texts import load_texts
from engine.studies.population import METRIC, other_scores
from engine.studies.study import Study, StudyPaper, load_papers
from engine.text.paper import reference_part
from engine.writers.records import json_lines

FORMAT = 3

LISTS = ("papers", "summaries", "reviews", "labels")
LATER_LISTS = ("answers", "timings")  # which format 1 lacks
_OF_RUN = ("system", "revision", "settings", "weights", "ceiling", "version")
OF_SUMMARY = ("selected", "alignment", "read_until", "note", "usage", "source_cut", "answer_cut")
OF_REVIEW = ("adjudication", "status", "ratings", "best")
_OF_SCORE = ("name", "signature", "value", "precision", "recall")
_OF_PAPER = ("id", "title", "abstract", "body", "references", "citances", "metadata")


def export_study(study: Study, db: Location = None) -> bytes:
    """Returns the archive's bytes. Its lists name a summary by its paper and by the system's name in the report."""
    scope = study.scope
    with connect(db) as connection:
        pinned = load_papers(connection, study)
        names = {item.id: {"paper": paper.name, "system": item.system} for paper in pinned for item in paper.items}
        run_ids = {item.run_id for item in pinned[0].items}
        run_rows = [row for row in runs.runs_of(connection, scope.task_id) if row.id in run_ids]
        scores = sorted(studies.scores_of(connection, study.id), key=lambda score: score.metric_id)
        reviews = {row.id: row for row in studies.reviews_of(connection, study.id)}
        lists = {
            "papers": [_paper(connection, paper.id) for paper in pinned],
            "summaries": _summaries(connection, pinned, scores),
            "reviews": [
                names[row.summary_id] | _picked(row, ("annotator", *OF_REVIEW)) | {"time": row.updated_at.isoformat()}
                for row in reviews.values()
            ],
            "labels": matching_labels(Filter(study=study.name), db=db),
            "answers": [
                names[reviews[row.review_id].summary_id]
                | _picked(reviews[row.review_id], ("annotator", "adjudication"))
                | _picked(row, ("question", "sentence"))
                | {"other": row.other_id and names[row.other_id]["system"], "value": row.value["answer"]}
                | {"time": row.updated_at.isoformat()}
                for row in sorted(studies.answers_of(connection, study.id), key=lambda row: row.id)
            ],
            "timings": [
                names[row.summary_id] | _picked(row, ("annotator", "sentence", "seconds"))
                for row in studies.timings_of(connection, study.id)
            ],
        }
        signatures = sorted({score.signature for score in scores if score.name == METRIC})
        sampled = [paper for paper in pinned if not paper.practice]
        others = {signature: other_scores(connection, study, sampled, signature) for signature in signatures}
    head = {"format": FORMAT, "name": study.name, "created": study.created.isoformat(), "dataset": scope.dataset}
    head |= {
        "task": asdict(scope.task),
        "design": asdict(study.design),
        "runs": [_picked(run, _OF_RUN) for run in run_rows],
        "other_scores": others,
    }
    members = {"study.json": json.dumps(head, indent=2, ensure_ascii=False) + "\n"}
    members |= {f"{name}.jsonl": "".join(json_lines(records)) for name, records in lists.items()}
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _picked(row: Any, names: tuple[str, ...]) -> Record:
    return {name: getattr(row, name) for name in names}


def _summaries(connection: Connection, pinned: Sequence[StudyPaper], scores: Sequence[Row]) -> list[Record]:
    scored = defaultdict(list)
    for score in scores:
        scored[score.summary_id].append(_picked(score, _OF_SCORE))
    records = []
    for paper in pinned:
        rows = runs.summaries_of_paper(connection, paper.id, [item.run_id for item in paper.items])
        texts = load_texts(connection, [row.text_id for row in rows.values()])
        systems = {item.id: item.system for item in paper.items}
        for item in paper.items:
            row = rows[item.run_id]
            names = {"paper": paper.name, "system": item.system, "judged_as": systems[item.judged_id]}
            text = {"text": asdict(texts[row.text_id]), "asked_sentences": item.sentences}
            records.append(names | text | _picked(row, OF_SUMMARY) | {"scores": scored[item.id]})
    return records


def _paper(connection: Connection, paper_id: int) -> Record:
    prefix = reference_part("")
    ids = {name: own for name, own in papers.part_ids(connection, paper_id).items() if name.startswith(prefix)}
    texts = load_texts(connection, [one for own in ids.values() for one in own])
    references = {name.removeprefix(prefix): tuple(texts[one] for one in own) for name, own in ids.items()}
    fields = asdict(replace(load_cited_paper(connection, paper_id).paper, references=references))
    return {name: fields[name] for name in _OF_PAPER} | {"split": papers.paper(connection, paper_id).split}
