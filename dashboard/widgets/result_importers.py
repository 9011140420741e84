"""The Data page's forms for summaries and scores made elsewhere: upload, see how it was understood, import."""

from collections.abc import Sequence
from html import escape
from itertools import islice
from statistics import fmean
from typing import Any

import streamlit as st

from dashboard.widgets import notices
from dashboard.widgets.importers import (
    COLUMNS,
    clear_uploads,
    column_names,
    excerpt,
    pick_columns,
    pick_scope,
    pick_split,
    read_once,
    uploader_key,
)
from engine.errors import UserError
from engine.jobs import uploads
from engine.jobs.requests import ImportOutputs, ImportScores
from engine.metrics.base import Better
from engine.names import counted, told_apart
from engine.remarks import collecting_warnings
from engine.runs.imported_outputs import has_ceiling, plan_runs
from engine.runs.imported_scores import match_scores, store_scores
from engine.runs.output_matching import MatchedOutputs, match_outputs
from engine.store.datasets import Dataset, Scope


def outputs(datasets: Sequence[Dataset], known: Sequence[Scope]) -> None:
    if not known:
        notices.aside("Add papers first.")
        return
    file = st.file_uploader("A file of summaries made elsewhere", key=uploader_key("outputs"))
    notices.aside(
        "JSON Lines or a table with id and summary, for one system or several; a summary a line, in the dataset’s "
        "order; or fairseq’s output."
    )
    with st.container(horizontal=True):
        scope = pick_scope(known, "outputs")
        split = pick_split(datasets, scope, "outputs")
        typed = st.text_input("System’s name", placeholder="as in the file", width=190).strip()
    with st.container(horizontal=True):
        append = st.checkbox("Add to the system’s run", help="For a shard: more papers from the same model.")
        is_ceiling = st.checkbox("It is a ceiling", help="It saw the reference, so it is never called the winner.")
        undoing = st.container()
    if not file:
        return
    matched, remarks = _read_outputs(file, scope, split)
    matched = _chosen_systems(matched, typed)
    ceiling: bool | None = is_ceiling or None
    if not is_ceiling and has_ceiling(matched) and undoing.checkbox("It is no longer a ceiling"):
        ceiling = False
    if all(matched.by_system):
        with collecting_warnings() as displaced:
            plan_runs(matched, append, ceiling)
        remarks = [*remarks, *displaced]
    pressed = st.button("Import summaries", type="primary", disabled=not matched.by_system)
    st.html(_outputs_preview(file.name, matched, remarks))
    if pressed:
        plan_runs(matched, append, ceiling)
        uploads.start_storing(
            f"Importing {', '.join(matched.by_system)} into {scope.dataset}",
            matched,
            lambda parsed: ImportOutputs(dataset=scope.dataset, parsed=parsed, append=append, ceiling=ceiling),
        )
        clear_uploads()


def _read_outputs(file: Any, scope: Scope, split: str | None) -> tuple[MatchedOutputs, list[str]]:
    """Draws the choice of columns, which opens by itself when a refusal asks for it."""
    names = read_once(column_names, [file])
    fields = {"id": "Paper", "summary": "Summary", "system": "System"}
    chosen = {field: st.session_state.get(f"outputs-{field}") for field in fields}
    is_needed = False
    try:
        return read_once(_match_outputs, [file], scope, split, {f: name for f, name in chosen.items() if name in names})
    except UserError as error:
        is_needed = COLUMNS in str(error)
        raise
    finally:
        if names:
            with st.expander(COLUMNS, expanded=is_needed or any(chosen.values())):
                pick_columns(fields, names, "outputs")


def _match_outputs(
    files: Sequence[uploads.Upload], scope: Scope, split: str | None, columns: dict[str, str]
) -> tuple[MatchedOutputs, list[str]]:
    with collecting_warnings() as remarks, uploads.saved(files) as (path,):
        return match_outputs(path, scope, None, split, columns), remarks


def _chosen_systems(matched: MatchedOutputs, typed: str) -> MatchedOutputs:
    """Lets the person choose among a file's systems, and name one that is alone."""
    names = list(matched.by_system)
    if len(names) > 1:
        first = [typed] if typed in names else names
        names = st.multiselect("Systems to import", names, first, format_func=told_apart(names).__getitem__)
    if typed and len(names) > 1:
        raise UserError("One name cannot serve several systems. Choose one, or leave “System’s name” empty.")
    return matched.named({name: typed or name for name in names})


def _outputs_preview(name: str, matched: MatchedOutputs, remarks: Sequence[str]) -> str:
    rows = []
    for system, texts in matched.by_system.items():
        for paper_id, text in islice(texts.items(), 3 if len(matched.by_system) == 1 else 1):
            paper = matched.papers[paper_id]
            term = system if len(matched.by_system) > 1 else paper.name
            rows.append(f"<dt>{escape(term)}</dt><dd>{escape(paper.title)}<p>{excerpt(text)}</p></dd>")
    count = counted(sum(map(len, matched.by_system.values())), "summary", "summaries")
    return notices.entry(name, count, f"{notices.remarks(remarks)}<dl>{''.join(rows)}</dl>")


def scores(known: Sequence[Scope]) -> None:
    if not known:
        notices.aside("Add papers and run systems first.")
        return
    file = st.file_uploader("A file of scores computed elsewhere", key=uploader_key("scores"))
    notices.aside("JSON Lines or a table with paper, system, and a column for each metric, such as BLEURT.")
    with st.container(horizontal=True):
        scope = pick_scope(known, "scores")
        system = st.text_input("System", placeholder="as in the file", width=150).strip() or None
        metrics = [name] if (name := st.text_input("Metric", placeholder="all in the file", width=150).strip()) else []
        directions: list[Better] = ["higher", "lower", "neither"]
        better = st.selectbox("Better when", directions, index=None, placeholder="higher", width=130)
    if not file:
        return
    matched, remarks = read_once(_match_scores, [file], scope, system, metrics)
    rows = "".join(
        f"<dt>{escape(name)}</dt><dd>{counted(len(values), 'score')}, mean {fmean(values.values()):.4g}</dd>"
        for name, values in matched.items()
    )
    st.html(notices.entry(file.name, counted(len(matched), "metric"), f"{notices.remarks(remarks)}<dl>{rows}</dl>"))
    if st.button("Import scores", type="primary"):
        title = f"Importing scores into {scope.dataset}"
        uploads.start_storing(
            title, (scope, matched), lambda parsed: ImportScores(dataset=scope.dataset, parsed=parsed, better=better)
        )
        clear_uploads()


def _match_scores(
    files: Sequence[uploads.Upload], scope: Scope, system: str | None, metrics: Sequence[str]
) -> tuple[dict[str, dict[int, float]], list[str]]:
    with collecting_warnings() as remarks, uploads.saved(files) as (path,):
        matched = match_scores(path, scope, system, metrics)
        store_scores(scope, matched, dry_run=True, db=None)
        return matched, remarks
