"""Overview's head-to-head: two systems' differences, and the slices and papers in which they differ most."""

from collections.abc import Sequence

import streamlit as st

from dashboard.cached import fields_of
from dashboard.views.slices import slice_link
from dashboard.widgets import downloads, notices, url
from dashboard.widgets.paper_filter import Conditions
from dashboard.widgets.scope import results_of
from engine.names import told_apart
from engine.reports.browsing import SCORED
from engine.reports.head_to_head import HeadToHead, head_to_head
from engine.reports.head_to_head_tables import (
    head_to_head_document,
    head_to_head_drawings,
    metrics_table,
    papers_tables,
    slices_table,
)
from engine.reports.leaderboard import counted_results
from engine.reports.shown_metrics import scaled
from engine.store.datasets import Scope

TITLE = "Head to head"


def show(scope: Scope, where: Conditions, runs: tuple[str, ...], common: bool, ranked: Sequence[str]) -> None:
    """Starts with the first two of the `ranked` systems."""
    if len(ranked) < 2:
        notices.info("A head-to-head takes two systems. Choose “Run systems” or “Add summaries” on the Data page.")
        return
    results, fields = counted_results(results_of(scope, where, runs), common), fields_of(scope)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        short = told_apart(ranked).__getitem__
        a = url.choice("System", "a", ranked, short, width=230)
        b = url.choice("Against", "b", [name for name in ranked if name != a], short, width=230)
        found = _compared(scope, where, runs, common, a, b, url.value("metric") or None)
        default = _compared(scope, where, runs, common, a, b, None).metric
        metrics = list(dict.fromkeys([default, *found.gaps]))
        url.choice("Pick slices and papers by", "metric", metrics, results.metrics.__getitem__, width=230)
        st.space("stretch")
        with st.popover("Download", icon=":material/download:"):
            scale = downloads.pick_scale()

            def as_printed() -> HeadToHead:
                return head_to_head(scaled(results, scale), fields, a, b, found.metric)

            downloads.report(
                "head-to-head",
                found.subject,
                [a, b, results.metrics[found.metric], *(one.field + one.slice.shown for one in found.slices)],
                lambda compact: head_to_head_document(as_printed()),
                lambda: head_to_head_drawings(as_printed()),
            )
    notices.table(metrics_table(found)._replace(title=""))
    view = {"show": [a, b], "diff": "yes", "sort": found.metric, "by": a, "minus": b}
    only = [SCORED] if found.gaps[found.metric].n < len(results.papers) else []
    notices.table(slices_table(found), [slice_link(results, one.slice, *only, **view) for one in found.slices])
    ends = ("lowest", "highest") if results.columns[found.metric].better == "lower" else ("highest", "lowest")
    for table, papers, end in zip(papers_tables(found, 110), (found.won, found.lost), ends, strict=True):
        task = {"dataset": scope.dataset, "task": scope.task.name, "only": [*results.narrowed, *only]}
        if papers:
            notices.table(table, [url.link("compare", **task, paper=one.paper, order=end, **view) for one in papers])
    notices.aside("Click a slice or a paper to read the two summaries side by side, with their differences marked.")


@st.cache_resource(max_entries=8, show_spinner="Comparing…", hash_funcs={Scope: repr})
def _compared(
    scope: Scope, where: Conditions, runs: tuple[str, ...], common: bool, a: str, b: str, metric: str | None
) -> HeadToHead:
    return head_to_head(counted_results(results_of(scope, where, runs), common), fields_of(scope), a, b, metric)
