"""A study's figures for print."""

from collections.abc import Sequence
from functools import partial

from engine.studies.measures import ERRORS, Measure
from engine.studies.report import Report
from engine.studies.tables import marked_types
from engine.writers import figures
from engine.writers.figures import Drawing, Panel


def study_drawings(report: Report) -> dict[str, Drawing]:
    """Draws each system's mean and interval for every measure, and for every type of error."""
    rows, judged = {system: report.cuts[system].beside(system) for system in report.estimates}, _judged(report)
    caption = str(report.subject) + (f", {judged:,} of them judged" if judged < report.subject.papers else "")
    wanted = {"systems": (report.measures, ""), "error-types": (marked_types(report), ERRORS.title)}
    return {
        name: Drawing(caption, partial(figures.intervals, rows, _panels(report, measures), unit))
        for name, (measures, unit) in wanted.items()
        if measures
    }


def _judged(report: Report) -> int:
    return max((one.n for own in report.estimates.values() for one in own.values()), default=0)


def _panels(report: Report, measures: Sequence[Measure]) -> list[Panel]:
    panels, judged = [], _judged(report)
    for measure in measures:
        found = {system: own[measure.key] for system, own in report.estimates.items() if measure.key in own}
        points = {system: (one.value, one.low, one.high) for system, one in found.items()}
        counts = {system: f"(n={one.n:,})" for system, one in found.items() if one.n < judged}
        panels.append(Panel(measure.title, points, measure.form.endswith("%"), counts))
    return panels
