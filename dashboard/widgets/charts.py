"""The dashboard's plotly figures."""

import math
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from plotly.subplots import make_subplots

from dashboard.palette import Look
from dashboard.widgets.embedded import is_narrow
from engine.names import told_apart
from engine.studies.measures import Measure
from engine.studies.report import Estimates

Looks = Mapping[str, Look]

MOST_POINTS = 400  # for each system
_BOX = ("lowerfence", "q1", "median", "q3", "upperfence")
_BLUES = [[0, "rgba(47,134,214,0.04)"], [1, "rgba(47,134,214,0.6)"]]


def draw(figure: go.Figure, height: int, **options: Any) -> Any:
    figure.update_layout(height=height, margin={"l": 0, "r": 8, "t": 28, "b": 0}, dragmode=False)
    return st.plotly_chart(figure, config={"displayModeBar": False}, **options)


def plain(text: str) -> str:
    """Plotly reads tags in any text."""
    return escape(text, quote=False)


def _labels(looks: Looks) -> dict[str, str]:
    return {
        system: f'<span style="color:{looks[system].colour}">{looks[system].glyph}</span> {plain(short)}'
        for system, short in told_apart(looks).items()
    }


def distribution(scores: pd.DataFrame, looks: Looks, metric_title: str) -> go.Figure:
    """`scores` has system, value, name and title. Each point carries its paper's id."""
    figure = go.Figure()
    for row, (system, look) in enumerate(looks.items()):
        own = scores[scores["system"] == system].sort_values("value")
        shown = own.iloc[np.unique(np.linspace(0, len(own) - 1, min(len(own), MOST_POINTS)).round().astype(int))]
        line = {"color": look.colour, "width": 1.5}
        marks = zip(_BOX, own["value"].quantile([0, 0.25, 0.5, 0.75, 1]), strict=True)
        box = {name: [value] for name, value in marks} | {"y": [row], "orientation": "h", "width": 0.7}
        figure.add_box(**box, line=line, fillcolor="rgba(0,0,0,0)", hoverinfo="skip")
        figure.add_scatter(
            x=shown["value"],
            y=row + np.random.default_rng(0).uniform(-0.28, 0.28, len(shown)),
            mode="markers",
            marker={"color": look.colour, "symbol": look.symbol, "size": 7, "opacity": 0.6},
            customdata=shown[["name"]].to_numpy().tolist(),
            text=[plain((title or name)[:90]) for name, title in zip(shown["name"], shown["title"], strict=True)],
            hovertemplate="%{x:.3~f}  %{text}<extra></extra>",
        )
    names = list(_labels(looks).values())
    figure.update_yaxes(
        tickvals=list(range(len(looks))), ticktext=names, autorange="reversed", showgrid=False, zeroline=False
    )
    return figure.update_layout(
        showlegend=False, xaxis={"title": plain(metric_title), "showgrid": True}, hovermode="closest"
    )


def histograms(
    shares: Mapping[str, np.ndarray], looks: Looks, width: float, bins: Sequence[str], percent: bool, same_scale: bool
) -> tuple[go.Figure, int]:
    """A small histogram for each system, and the height that they need."""
    rows = math.ceil(len(shares) / (2 if is_narrow() else 6))
    columns = math.ceil(len(shares) / rows)
    labels = _labels(looks)
    titles = [labels[system] for system in shares]
    figure = make_subplots(
        rows, columns, subplot_titles=titles, horizontal_spacing=0.2 / columns, vertical_spacing=0.33 / rows
    )
    for index, (system, values) in enumerate(shares.items()):
        bars = go.Bar(
            x=(np.arange(len(values)) + 0.5) * width,
            y=values,
            marker_color=looks[system].colour,
            customdata=bins,
            hovertemplate="%{customdata}: %{y:.1%}<extra></extra>",
        )
        figure.add_trace(bars, index // columns + 1, index % columns + 1)
    figure.update_annotations(font_size=14)
    figure.update_xaxes(tickformat=".0%" if percent else "d", nticks=4, tickangle=0)
    figure.update_yaxes(tickformat=".0%", nticks=4, matches="y" if same_scale else None)
    return figure.update_layout(showlegend=False, bargap=0.08), 185 * rows


def grid(table: pd.DataFrame, looks: Looks, form: str, top: float | None = None) -> go.Figure:
    """A heat map with its numbers written in. Rows are systems; columns may be too."""
    labels = _labels(looks)
    rows = [labels[str(system)] for system in table.index]
    columns = [labels.get(name, plain(str(name))) for name in table.columns]
    cells = table.map(lambda value: "" if pd.isna(value) else format(value, form))
    heat = go.Heatmap(
        z=table.to_numpy(float), text=cells.to_numpy(), texttemplate="%{text}", hoverinfo="skip", colorscale=_BLUES
    )
    ink = st.get_option(f"theme.{st.context.theme.type or 'light'}.textColor")
    figure = go.Figure(
        heat.update(showscale=False, xgap=2, ygap=2, zmin=0, zmax=top, textfont={"size": 13, "color": ink})
    )
    figure.update_xaxes(
        tickvals=list(range(len(columns))), ticktext=columns, side="top", showgrid=False, zeroline=False
    )
    return figure.update_yaxes(
        tickvals=list(range(len(rows))), ticktext=rows, autorange="reversed", showgrid=False, zeroline=False
    )


def counts_by_type(counts: pd.DataFrame, looks: Looks) -> go.Figure:
    """`counts` has a row for each type and a column for each system. Each bar carries its system's shape."""
    figure = go.Figure()
    for system in counts.columns:
        look = looks[system]
        figure.add_bar(
            x=list(map(plain, counts.index)),
            y=counts[system],
            name=f"{look.glyph} {plain(system)}",
            marker_color=look.colour,
            text=[look.glyph if count else "" for count in counts[system]],
            textposition="outside",
            textfont_color=look.colour,
            cliponaxis=False,
            hovertemplate="%{y}",
        )
    figure.update_yaxes(title="labels", tickformat="d", dtick=1 if counts.to_numpy().max() < 6 else None)
    places = max(len(counts), 6)  # one bar alone would be as wide as the page
    figure.update_xaxes(type="category", range=[-0.5, places - 0.5])
    return figure.update_layout(legend={"orientation": "h", "y": 1.2}, showlegend=True, bargap=0.3)


def estimates(found: Estimates, measures: Sequence[Measure], looks: Looks) -> tuple[go.Figure, int]:
    """A panel for each measure, with each system's mean and its interval; and the height that they need."""
    titles = [plain(measure.title) for measure in measures]
    figure = make_subplots(1, len(measures), shared_yaxes=True, subplot_titles=titles, horizontal_spacing=0.03)
    for column, measure in enumerate(measures, 1):
        for row, (system, own) in enumerate(found.items()):
            if one := own.get(measure.key):
                look = looks[system]
                point = go.Scatter(
                    x=[one.value], y=[row], marker={"color": look.colour, "symbol": look.symbol, "size": 10}
                )
                if one.low is not None and one.high is not None:
                    point.error_x = {"array": [one.high - one.value], "arrayminus": [one.value - one.low], "width": 0}
                figure.add_trace(point.update(hovertemplate=f"%{{x:{measure.form}}}<extra></extra>"), 1, column)
        figure.update_xaxes(tickformat=".0%" if "%" in measure.form else "~g", nticks=5, showgrid=True, col=column)
    labels = _labels(looks)
    names = [labels[system] for system in found]
    figure.update_yaxes(
        tickvals=list(range(len(names))), ticktext=names, range=[len(names) - 0.5, -0.5], zeroline=False
    )
    return figure.update_annotations(font_size=14).update_layout(showlegend=False), 70 + 30 * len(names)
