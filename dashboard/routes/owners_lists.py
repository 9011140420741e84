"""The lists in which a study's owner judges papers: to try the queue, to set the practice answers, and to settle."""

from collections.abc import Sequence
from urllib.parse import quote

from starlette.requests import Request

from dashboard.cached import remembered
from dashboard.routes import sheets, study_sheets
from dashboard.routes.access import annotator_name
from dashboard.routes.payloads import Address, Message, Notice, Page, Progress
from dashboard.routes.sheets import OpenPaper, Shown
from engine.labels.review_state import labels_edition, review_state
from engine.reports.paper_view import place_of
from engine.store.datasets import database_id
from engine.studies.adjudication import Case, load_cases, sheet_of
from engine.studies.sheet import owners_sheet
from engine.studies.status import Status, load_status
from engine.studies.study import Study, find_study


def shown(request: Request) -> Shown:
    view = {"Preview": _preview, "Practice": _practice}.get(request.query_params.get("view", ""), _disagreements)
    return view(request, find_study(request.query_params.get("study", "")))


def _preview(request: Request, study: Study) -> Shown:
    count = len(_status(study, labels_edition()).papers)
    place, page = _walk(request, "paper", range(1, count + 1), [False] * count, "papers done")
    page["terms"] = study_sheets.terms(study, str(study.id), "", "Preview")
    page["notices"] = [Notice(text="This is what an annotator sees. Try it: nothing is stored.")]
    return Shown(page, study_sheets.blinded(study, owners_sheet(study, study.design.practice + place + 1), place + 1))


def _practice(request: Request, study: Study) -> Shown:
    if not (answered := _status(study, labels_edition()).practice):
        return Shown(Page(address={}, message=Message(text="This study has no practice papers.")))
    place, page = _walk(request, "paper", range(1, len(answered) + 1), answered, "papers done")
    says = "Annotators get a practice paper once you have finished it, and see your answers and notes afterwards."
    page["notices"] = [Notice(text=says)]
    return _for_owner(study, page, study_sheets.blinded(study, owners_sheet(study, place + 1), place + 1))


def _disagreements(request: Request, study: Study) -> Shown:
    asked, label = request.query_params.get("summary"), request.query_params.get("label", "")
    every = _cases(study, labels_edition())
    if not (cases := [one for one in every if one.disputed or one.owners_differ or str(one.item.id) == asked]):
        return Shown(Page(address={}, message=Message(text="Raters have not disagreed on any summary so far.")))
    place, page = _walk(request, "summary", [one.item.id for one in cases], [one.settled for one in cases], "settled")
    case = cases[place]
    says = f"The raters differ on {', '.join(case.differences)}." if case.disputed else "The raters agree."
    names = [one.annotator for one in case.owners]
    if case.owners_differ:
        says += f" {' and '.join(names)} have settled this differently. The report averages their verdicts."
    elif names and annotator_name(request.cookies) not in names:
        says += f" {' and '.join(names)} settled this. A verdict under another name is averaged with that one."
    page["notices"] = [Notice(text=says, error=case.owners_differ)]
    if label and (sought := place_of(label)):
        page["sought"] = sheets.sought(label, sought)
    return _for_owner(study, page, study_sheets.to_settle(study, sheet_of(study, case), case))


def _walk(request: Request, name: str, numbers: Sequence[int], done: Sequence[bool], unit: str) -> tuple[int, Page]:
    """Returns the place of the entry that the parameter names, else of the first not done, and the ways on from it."""

    def to(place: int) -> Address:
        return {name: [str(numbers[place % len(numbers)])]}

    undone = [place for place, is_done in enumerate(done) if not is_done]
    places = {str(number): place for place, number in enumerate(numbers)}
    asked = places.get(request.query_params.get(name, ""), [*undone, 0][0])
    at = (
        min(undone, key=lambda place: (place <= asked, place), default=asked) if "go" in request.query_params else asked
    )
    moves = {"next": to(at + 1), "previous": to(at - 1), "onward": {"go": ["onward"]}}
    moves = {move: change | {"label": [], "show": [], "enlarged": []} for move, change in moves.items()}
    count, others = len(done), sum(done) - done[at]
    progress = Progress(position=at, papers=count, done=others, total=count - 1, skipped=0, unit=unit)
    return at, Page(address=to(at) | {"go": []}, moves=moves, ahead=[moves["next"]], progress=progress)


def _for_owner(study: Study, page: Page, paper: OpenPaper) -> Shown:
    terms = study_sheets.terms(study, database_id(), f"/reviews?settling={quote(study.name, safe='')}")
    stored = review_state(paper.summaries, study.context(adjudication=True))
    return Shown({**page, "terms": terms, "stored": stored}, paper)


@remembered(4)
def _status(study: Study, edition: object) -> Status:
    return load_status(study)


@remembered(4)
def _cases(study: Study, edition: object) -> list[Case]:
    return load_cases(study)
