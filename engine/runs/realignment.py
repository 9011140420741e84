"""Aligns again what was stored when headings and chatter counted as sentences."""

from collections import defaultdict
from typing import Any

from sqlalchemy import Connection, Row

from db import papers, runs
from engine.analysis.alignment import Alignment, align
from engine.metrics.scoring import signatures
from engine.names import REFERENCE
from engine.pipeline.evaluation import profile
from engine.store.connection import Location, connect
from engine.store.datasets import Scope, load_examples
from engine.store.texts import load_texts
from engine.text import Text
from engine.text.structure import structure_of

_PAPERS_AT_ONCE = 64


def renew_alignments(db: Location, scope: Scope) -> None:
    """Repeat goes by the statements too, so a summary that has it under today's signature is up to date."""
    by_paper = defaultdict(list)
    with connect(db) as connection:
        for row in runs.summaries_lacking(connection, scope.task_id, signatures()["repeat"], REFERENCE):
            by_paper[row.paper_id].append(row)
    stale = list(by_paper.items())
    for start in range(0, len(stale), _PAPERS_AT_ONCE):
        with connect(db) as connection:
            alignments, profiles = _renewed(connection, scope, dict(stale[start : start + _PAPERS_AT_ONCE]))
        if alignments or profiles:
            with connect(db, write=True) as connection:
                runs.replace_alignments(connection, scope.task_id, alignments, profiles)
                papers.touch(connection, scope.dataset_id)


def _renewed(
    connection: Connection, scope: Scope, by_paper: dict[int, list[Row]]
) -> tuple[dict[int, Alignment], dict[int, dict[str, Any]]]:
    examples = {key: one.example for key, one in load_examples(connection, scope.task, list(by_paper)).items()}
    written = [row for own in by_paper.values() for row in own if row.selected is None]
    texts = load_texts(connection, [row.text_id for row in written])
    alignments = {
        row.id: align(texts[row.text_id], examples[row.paper_id].source, row.read_until)
        for row in written
        if _has_layout(texts[row.text_id])
    }
    return alignments, {key: profile(one) for key, one in examples.items() if any(map(_has_layout, one.references[:1]))}


def _has_layout(text: Text) -> bool:
    return structure_of(text).prose.sentences != text.sentences
