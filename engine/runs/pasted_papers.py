"""Stores a paper that was summarised live, with the very summaries that were shown."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from db import runs
from engine.citances.linking import link_papers
from engine.pipeline.planning import plan
from engine.progress import Outcome, quiet
from engine.runs.runner import Run, fill
from engine.runs.scoring import renew_default_scores
from engine.store.connection import Location, connect
from engine.store.datasets import chosen_papers, find_scope
from engine.store.identity import fingerprint
from engine.store.paper_import import store_papers
from engine.store.runs import shown_runs
from engine.systems.base import Summary, System
from engine.text import Paper, Text
from engine.text.limits import check_limits
from engine.text.paper import IdKind
from engine.text.tasks import TASKS, tasks_of

Made = Mapping[tuple[str, str], Summary]  # by task and system
Edited = Mapping[tuple[str, str], System]  # likewise, the systems whose prompt was typed


class Kept(NamedTuple):
    paper: str  # its id, which ends in a hash of its text: keeping one paper never replaces another
    unshown: dict[str, list[str]]  # by task, the keys of its summaries' runs that a fuller run stands before


def fitted_to(paper: Paper, task: str) -> Paper:
    """Returns the paper as it must be stored to have this task.

    Live, a body stands in for a missing abstract and the reverse. A stored task takes no stand-in, so the text moves.
    """
    source = TASKS[task].source if task in TASKS else None
    if source == "abstract" and not paper.abstract:
        return replace(paper, abstract=paper.body, body=Text())
    if source == "body" and not paper.body:
        return replace(paper, abstract=Text(), body=paper.abstract)
    return paper


def keep_for(
    task: str, paper: Paper, dataset: str, made: Made, db: Location = None, edited: Edited | None = None
) -> Kept:
    """Keeps the paper for this task, and for every other of which summaries were `made`.

    A lone text that was summarised as a body and as an abstract is stored twice, since it cannot be its own reference.
    """
    forms = [fitted_to(paper, name) for name in (task, *(name for name, _ in made))]
    distinct = {fingerprint(form): form for form in sorted(forms, key=lambda form: form is not paper)}
    return {key: keep(form, dataset, made, db, edited) for key, form in distinct.items()}[fingerprint(forms[0])]


def keep(paper: Paper, dataset: str, made: Made, db: Location = None, edited: Edited | None = None) -> Kept:
    """Stores the summaries that were `made`, and runs this machine's systems for the others."""
    paper = replace(paper, id=f"{paper.id}-{fingerprint(paper)[:6]}", id_kind=IdKind.GIVEN)
    check_limits(paper)
    store_papers([paper], Outcome(), dataset, db=db)
    unshown = {}
    for task in tasks_of(paper):
        scope = find_scope(db, dataset, task.name)
        with connect(db) as connection:
            rows = [row for row in chosen_papers(connection, scope) if row.name == paper.id and row.has_source]
        wanted = []
        own = {system: summary for (name, system), summary in made.items() if name == task.name and scope.task == task}
        plans = plan(scope.task, None, {}, "auto", report=lambda problem: None, remote=own)
        if typed := [one for (name, system), one in (edited or {}).items() if name == task.name and system in own]:
            plans += plan(scope.task, typed, {}, "auto", report=lambda problem: None)
        for one in plans:
            summary = own.get(one.system.name)
            wanted.append(replace(Run.of(one), maker={row.id: summary for row in rows}) if summary else Run.of(one))
        fill(db, scope, wanted, rows, Outcome(), jobs=1, progress=quiet)
        renew_default_scores(db, scope, Outcome())
        with connect(db) as connection:
            shown = {run.key for run in shown_runs(connection, scope)}
            stored = {row.key for row in runs.runs_of(connection, scope.task_id)}
        unshown[task.name] = [key for one in wanted if (key := one.key(scope)) in stored - shown]
        if scope.task.name == "citation":
            link_papers(db, scope, [], rows, Outcome())
    return Kept(paper.id, unshown)
