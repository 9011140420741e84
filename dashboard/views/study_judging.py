"""The views in which a study's owner judges papers: to try the queue, to set the practice answers, and to settle."""

from collections.abc import Callable, Sequence
from urllib.parse import quote

import streamlit as st

from dashboard.widgets import notices, reader, study_sheets, url
from engine.store.datasets import database_id
from engine.studies.adjudication import load_cases, sheet_of
from engine.studies.sheet import owners_sheet
from engine.studies.status import load_status
from engine.studies.study import Study


def preview(study: Study) -> None:
    design, papers = study.design, load_status(study).papers
    place, go = _walk("paper", [str(paper.position - design.practice) for paper in papers], [False] * len(papers))
    notices.aside("This is what an annotator sees. Try it: nothing is stored, and no paper is taken from anybody.")
    asked_of = {"annotator": "Preview", "guidelines": design.guidelines, "best": design.best, "skipped": 0}
    review = reader.Review(
        str(study.id), "", study.taxonomy, place, len(papers), 0, len(papers) - 1, go, study=asked_of
    )
    study_sheets.show(study, owners_sheet(study, papers[place].position), review)


def practice(study: Study) -> None:
    answered = load_status(study).practice
    place, go = _walk("paper", [str(number + 1) for number in range(len(answered))], answered)
    notices.aside(
        f"You have answered {sum(answered)} of the {len(answered)} practice papers. Annotators get those first, and "
        "see your answers and notes after each."
    )
    study_sheets.show(study, owners_sheet(study, place + 1), _owners_review(study, place, answered, go))


def disagreements(study: Study) -> None:
    asked = st.query_params.get("summary")
    cases = [case for case in load_cases(study) if case.disputed or case.owners_differ or str(case.item.id) == asked]
    if not cases:
        notices.info("Raters have not disagreed on any summary so far.")
        return
    settled = [case.settled for case in cases]
    place, go = _walk("summary", [str(case.item.id) for case in cases], settled)
    case = cases[place]
    notices.aside(f"The raters differ on {', '.join(case.differences)}." if case.disputed else "The raters agree.")
    names = [one.annotator for one in case.owners]
    if case.owners_differ:
        notices.error(f"{' and '.join(names)} have settled this differently. The report averages their verdicts.")
    elif names and reader.annotator() not in names:
        notices.info(f"{' and '.join(names)} settled this. A verdict under another name is averaged with that one.")
    study_sheets.show_case(study, sheet_of(study, case), case, _owners_review(study, place, settled, go))


def _walk(parameter: str, names: Sequence[str], done: Sequence[bool]) -> tuple[int, Callable[[str], None]]:
    """Returns the place of the entry in the URL, else of the first not done, and a function that goes to another."""
    undone = [place for place, is_done in enumerate(done) if not is_done]
    asked = st.query_params.get(parameter, "")
    current = names.index(asked) if asked in names else [*undone, 0][0]
    url.put(parameter, names[current])

    def go(where: str) -> None:
        following = min(undone, key=lambda place: (place <= current, place), default=current)
        target = {"next": current + 1, "previous": current - 1}.get(where, following)
        url.update({parameter: names[target % len(names)], "label": None})

    return current, go


def _owners_review(study: Study, place: int, done: Sequence[bool], go: Callable[[str], None]) -> reader.Review:
    route, elsewhere = f"/reviews?settling={quote(study.name, safe='')}", sum(done) - done[place]
    return reader.Review(database_id(), route, study.taxonomy, place, len(done), elsewhere, len(done) - 1, go)
