"""A study's report, and the plan of a larger study that it allows."""

import io
import zipfile
from collections.abc import Sequence
from functools import partial

import streamlit as st

from dashboard.palette import looks
from dashboard.widgets import charts, downloads, notices, url
from engine.errors import UserError
from engine.labels.review_state import labels_edition
from engine.studies.figures import study_drawings
from engine.studies.measures import headline_measures
from engine.studies.planning import plan_study
from engine.studies.report import Report, study_report
from engine.studies.study import Study
from engine.studies.tables import FORMATS, lead, report_tables
from engine.studies.work import load_work
from engine.writers.figures import figure_files

_FILES = {
    "booktabs": ("LaTeX for a paper", "-booktabs.tex"),
    "latex": ("a LaTeX document", ".tex"),
    "markdown": ("Markdown", ".md"),
    "csv": ("CSV", ".csv"),
}
_PANELS_A_ROW = 4


def show(study: Study) -> None:
    report = _report(study, labels_edition())
    notices.aside(lead(report))
    for first in range(0, len(report.measures), _PANELS_A_ROW):
        measures = report.measures[first : first + _PANELS_A_ROW]
        charts.draw(*charts.estimates(report.estimates, measures, looks(report.estimates)))
    for table in report_tables(report):
        notices.table(table)
    st.space("small")


def plan(study: Study) -> None:
    titles = {measure.key: measure.title for measure in headline_measures(study)}
    notices.aside("Takes this study as a pilot, and says how many papers it would take to tell two systems apart.")
    with st.container(horizontal=True):
        measure = url.choice("Measure", "measure", list(titles), titles.__getitem__, width=340)
        typed = url.text("The difference to detect", "difference", placeholder="0.1", width=200) or "0.1"
        power = url.choice("Power", "power", ["0.8", "0.9", "0.95"], lambda one: f"{float(one):.0%}", width=110)
    try:
        difference = float(typed.replace(",", ".").rstrip(" %")) / (100 if "%" in typed else 1)
    except ValueError as error:
        raise UserError("The difference to detect is a number, such as 0.1 or 10%.") from error
    notices.table(plan_study(study, difference, measure, float(power)).table())


@st.cache_resource(max_entries=4, show_spinner="Counting…", hash_funcs={Study: repr})
def _report(study: Study, edition: object) -> Report:
    return study_report(study)


def exports(study: Study) -> None:
    work = load_work(study)
    if not work.counted:
        return
    for form, (title, suffix) in _FILES.items():
        downloads.button(f"The report as {title}", "report", suffix, partial(_written, study, form), work.subject)
    names = [*(item.system for item in work.papers[0].items), *(one.title for one in headline_measures(study))]
    refusal = downloads.font_refusal(work.subject, [*names, *study.taxonomy])
    forms = ["svg"] if refusal else ["pdf", "svg"]
    title = f"Its figures as {' and '.join(map(str.upper, forms))}"
    downloads.button(title, "figures", ".zip", partial(_figures, study, forms), work.subject)
    if refusal:
        notices.aside(refusal)


def _written(study: Study, form: str) -> list[str]:
    return list(FORMATS[form](study_report(study)))


def _figures(study: Study, forms: Sequence[str]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in figure_files(study_drawings(study_report(study)), forms):
            archive.writestr(name, content)
    return file.getvalue()
