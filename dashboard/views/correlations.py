"""The metrics against people, beside the leaderboard: a table of correlations, a test, and a scatter plot."""

from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard.palette import REFERENCE as REFERENCE_LOOK
from dashboard.palette import looks
from dashboard.widgets import charts, downloads, notices, url
from dashboard.widgets.paper_filter import Conditions
from dashboard.widgets.scope import results_of
from engine.labels.measures import Measure
from engine.labels.review_state import labels_edition
from engine.names import REFERENCE
from engine.reports.correlations import LEVELS, Correlations, correlations, metric_tests
from engine.reports.judged import Judged, judged_outside_studies
from engine.reports.leaderboard import counted_results
from engine.statistics.correlation import Difference
from engine.store.datasets import Scope
from engine.studies.correlate import judged_in_study
from engine.studies.study import Study, list_studies

TITLE = "Metrics against people"

_cached = st.cache_resource(max_entries=8, show_spinner="Correlating…", hash_funcs={Scope: repr, Study: repr})

Source = tuple[Scope, Conditions, tuple[str, ...], bool, Study | None, object]  # what `_judged` takes


def show(scope: Scope, where: Conditions, runs: tuple[str, ...], common: bool) -> None:
    studies = {study.name: study for study in list_studies() if study.scope.task_id == scope.task_id}
    outside: Source = (scope, where, runs, common, None, labels_edition())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        options = ["", *studies] if _judged(*outside).measures or not studies else list(studies)
        name = ""
        if studies:
            name = url.choice("Judged in", "judged", options, lambda one: one or "No study", ["human"], width=200)
        source: Source = (scope, (), (), False, studies[name], outside[-1]) if name else outside
        judged = _judged(*source)
        if not judged.measures:
            notices.info(
                "Nobody has judged these summaries yet. Label some in Compare, run a study, or import answers on the "
                f"Judgements page. {judged.remark}"
            )
            return
        titles = {key: measure.title for key, measure in judged.measures.items()}
        human = url.choice("People's score", "human", list(titles), titles.__getitem__, width=270)
        level = url.choice("Level", "level", list(LEVELS), lambda one: LEVELS[one].title, width=250)
        found = _correlations(source, human, level)
        names = {key: one.column.title for key, one in found.metrics.items()}
        plotted = url.choice("Metric to plot", "plot", list(names), names.__getitem__, width=200)
        others = ["", *(key for key in names if key != plotted)]
        rival = url.choice("Test it against", "rival", others, lambda key: names.get(key, "None"), width=200)
        download = st.popover("Download", icon=":material/download:")
    if name and (where or common):
        notices.aside("A study has its own papers, so the filter does not apply here.")
    if rival:
        found = replace(found, tests=_tests(source, human, level, (plotted, rival)))
    document = found.document()
    with download:
        downloads.tables("correlations", document.subject, document.tables, document.signatures)
    left, right = st.columns([11, 9], gap="medium")
    with left:
        for table in document.tables:
            notices.table(table)
    with right:
        _plot(judged, found.measure, plotted)


@_cached
def _judged(
    scope: Scope, where: Conditions, runs: tuple[str, ...], common: bool, study: Study | None, edition: object
) -> Judged:
    if study:
        return judged_in_study(study)
    results = results_of(scope, where, runs)
    return judged_outside_studies(counted_results(results, common) if common else results)


@_cached
def _correlations(source: Source, human: str, level: str) -> Correlations:
    judged = _judged(*source)
    return correlations(judged, judged.measures[human], level)


@_cached
def _tests(source: Source, human: str, level: str, pair: tuple[str, str]) -> dict[tuple[str, str], Difference]:
    judged = _judged(*source)
    return metric_tests(judged, judged.measures[human], level, pair)


def _plot(judged: Judged, measure: Measure, metric: str) -> None:
    points = pd.DataFrame({"metric": judged.scores[metric], "human": judged.human[measure.key]}).dropna().reset_index()
    figure = _scatter(points, judged.columns[metric].title, measure)
    event = charts.draw(figure, 420, key="against-people", on_select="rerun", selection_mode="points")
    is_sample = len(points) and points["system"].value_counts().max() > charts.MOST_POINTS
    sample = f" A system has {charts.MOST_POINTS} marks at most, drawn at random." if is_sample else ""
    notices.aside(f"Each mark is a summary; click one to read it. Equal scores of people are spread a little.{sample}")
    for point in event.selection.points:
        system, paper = point["customdata"][:2]
        run = judged.pinned.get(system)
        # A study's hidden reference is no system: Compare shows it beside them all.
        which = {} if system == REFERENCE else {"system": system.removesuffix(f"@{run}"), "run": run}
        url.go("compare", {"dataset": judged.subject.dataset, "task": judged.subject.task, "paper": paper, **which})


def _scatter(points: pd.DataFrame, metric_title: str, measure: Measure) -> go.Figure:
    figure, random = go.Figure(), np.random.default_rng(0)
    look = looks(name for name in points["system"].unique() if name != REFERENCE) | {REFERENCE: REFERENCE_LOOK}
    spread = 0.012 * np.ptp(points["human"]) if len(points) else 0
    for system, own in points.groupby("system", sort=False):
        shown = own.sample(min(len(own), charts.MOST_POINTS), random_state=0)
        figure.add_scatter(
            x=shown["metric"],
            y=shown["human"] + random.uniform(-spread, spread, len(shown)),
            mode="markers",
            name=charts.plain(str(system)),
            marker={
                "color": look[system].colour,
                "symbol": look[system].symbol,
                "size": 9,
                "opacity": 0.8,
                "line": {"width": 2 * look[system].symbol.endswith("open")},
            },
            customdata=shown[["system", "paper", "human"]].to_numpy().tolist(),
            text=list(map(charts.plain, shown["paper"])),
            hovertemplate=f"%{{text}}<br>metric %{{x:.3~f}}, people %{{customdata[2]:{measure.form}}}<extra></extra>",
        )
    return figure.update_layout(
        xaxis={"title": charts.plain(metric_title), "showgrid": True, "zeroline": False},
        yaxis={
            "title": charts.plain(measure.title),
            "tickformat": ".0%" if "%" in measure.form else "~g",
            "zeroline": False,
        },
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        showlegend=True,
        hovermode="closest",
    )
