"""Overview's slices: each system's scores and error rates in each slice of the papers."""

from collections.abc import Sequence

import streamlit as st

from dashboard.cached import field_choices, fields_of
from dashboard.widgets import downloads, notices, url
from dashboard.widgets.paper_filter import Conditions, asked_conditions
from dashboard.widgets.scope import results_of
from engine.analysis.conditions import parse_condition
from engine.analysis.slices import Slice, field_title, within
from engine.labels.review_state import labels_edition
from engine.reports.error_rates import with_error_rates
from engine.reports.leaderboard import counted_results
from engine.reports.results import Results
from engine.reports.shown_metrics import scaled, with_metrics
from engine.reports.sliced import Sliced, sliced
from engine.store.datasets import Scope
from engine.writers.documents import Document

TITLE = "Slices"


def show(scope: Scope, where: Conditions, runs: tuple[str, ...], common: bool) -> None:
    fields, results = fields_of(scope), _with_errors(scope, where, runs, common, labels_edition())
    metrics = [key for key in results.columns if results.summaries[key].notna().any()] or list(results.columns)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        field = url.choice("Slice by", "slice", field_choices(scope), field_title, width=340)
        metric = url.choice("Score", "metric", metrics, results.metrics.__getitem__, width=250)
        systems = url.choices("Systems", "system", list(results.runs), placeholder="All")
        download = st.popover("Download", icon=":material/download:")
    chosen = with_metrics(results.of_systems(systems), [metric])
    found = sliced(chosen, fields, field)
    links = [slice_link(results, one, system=url.values("system")) for one, _ in found.rows]
    table = found.table(metric)._replace(title="")
    note = f"{table.note} The best is bold, ceilings aside. Click a slice to read its papers."
    notices.table(table._replace(note=note), links, True)
    with download:
        scale = downloads.pick_scale()

        def as_printed() -> Sliced:
            return sliced(scaled(chosen, scale), fields, field)

        def document(compact: bool) -> Document:
            return as_printed().document([metric], {})

        names = [*systems, field, chosen.metrics[metric], *(one.shown for one, _ in found.rows)]
        downloads.report("slices", chosen.subject, names, document, lambda: {"slices": as_printed().drawing(metric)})


def slice_link(results: Results, one: Slice, *only: str, **view: str | Sequence[str]) -> str:
    """Returns the address of Compare with only a slice's papers."""
    scope = results.scope
    conditions = within([parse_condition(text, fields_of(scope)) for text in asked_conditions()], one)
    papers = {"where": list(map(str, conditions)), "only": [*results.narrowed, *only]}
    return url.link("compare", dataset=scope.dataset, task=scope.task.name, **papers, **view)


@st.cache_resource(max_entries=4, show_spinner="Counting…", hash_funcs={Scope: repr})
def _with_errors(scope: Scope, where: Conditions, runs: tuple[str, ...], common: bool, edition: object) -> Results:
    return with_error_rates(counted_results(results_of(scope, where, runs), common))
