"""Compare's list: a task's papers, each with its source, its reference and the systems' summaries."""

from collections.abc import Sequence
from dataclasses import replace

from starlette.datastructures import QueryParams
from starlette.requests import Request

from dashboard import cached, followed
from dashboard.routes import compare_toolbar as toolbar
from dashboard.routes import sheets
from dashboard.routes.access import annotator_name
from dashboard.routes.controls import Controls
from dashboard.routes.payloads import Action, Address, Message, Notice, Page, Progress
from dashboard.routes.sheets import OpenPaper, Shown
from engine.errors import UserError
from engine.labels.context import task_taxonomy
from engine.labels.review_state import review_state, reviewed_by
from engine.reports.browsing import next_unreviewed, review_queue
from engine.reports.paper_view import Place, load_paper_view, place_of
from engine.store.connection import DatabaseError
from engine.store.datasets import Scope, database_id, scopes
from engine.store.runs import RunInfo

_UNFILTERED: Address = {name: [] for name in (*toolbar.NARROWING, "label")}


def shown(request: Request) -> Shown:
    controls = Controls(asked := request.query_params)
    groups = {toolbar.FIND: (*toolbar.NARROWING, "sort"), toolbar.SYSTEMS: ("system", "run")}
    emphasised = [group for group, names in groups.items() if any(map(asked.get, names))]
    page = Page(address={"go": []}, controls=controls.listed, notices=[], emphasised=emphasised)
    try:
        return Shown(page, _fill(page, controls, annotator_name(request.cookies)))
    except DatabaseError:
        raise
    except cached.NothingYetError as error:
        page["message"] = Message(text=str(error), actions=[Action(label="Add papers or run systems", to="data")])
    except UserError as error:
        page["message"] = Message(text=str(error), actions=[Action(label="Start afresh", to=_UNFILTERED | {"run": []})])
    return Shown(page)


def _fill(page: Page, controls: Controls, annotator: str) -> OpenPaper:
    asked = controls.asked
    place = _place_of(asked["label"]) if "label" in asked else None
    scope = _pick_scope(page, controls, place)
    followed.note(tab := asked.get("tab", ""), page["address"])  # even if the task has no results yet
    conditions = toolbar.pick_conditions(controls, scope)
    # A label's link opens the very run and revision that were judged.
    source = (scope, (), (place.run,)) if place else (scope, conditions, tuple(asked.getlist("run")))
    results = cached.results(*source)
    followed.note(tab, {name: asked.getlist(name) for name in asked} | page["address"])
    systems, suggesting = toolbar.pick_systems(controls, source)
    papers, page["preferred"], phrase = toolbar.find_papers(controls, source, systems)
    if papers.empty and not place:
        raise UserError("No paper matches. Change the search or the filter under “Find”.")
    if place:
        page["sought"] = sheets.sought(asked["label"], place)
    elif narrowed := _narrowing(conditions, asked):
        page["notices"].append(Notice(text=narrowed, action=Action(label="Show every paper", to=_UNFILTERED)))

    order, name = papers.index.tolist(), asked.get("paper")
    named = results.papers.index[results.papers["name"] == name].tolist()
    if name and not (named or place):
        problem = f"There is no paper “{name}” in this dataset and task, so this is the first."
        page["notices"].append(Notice(text=problem, error=True))
    current = place.paper_id if place else [*named, *order][0]
    queue = review_queue(results, order, systems, reviewed_by(annotator))
    if "go" in asked:
        current = next_unreviewed(queue, order, current) or current
    paper, name = _opened(scope, current, [results.runs[system] for system in systems], suggesting, phrase)
    position = order.index(current) if current in order else None
    toolbar.offer_papers(controls, papers, position or 0, name)

    page["address"]["paper"] = [name]
    page["terms"] = sheets.terms(database_id(), "/reviews", task_taxonomy(scope.task_id))
    page["stored"] = review_state(paper.summaries)
    others = queue.loc[queue["paper_id"] != current, "reviewed"]
    done, total = int(others.sum()), len(others)
    page["progress"] = Progress(
        position=position, papers=len(order), done=done, total=total, skipped=0, unit="reviewed"
    )
    names = papers["name"].tolist()
    page["moves"] = {"next": _to(names, position, 1), "previous": _to(names, position, -1)}
    page["moves"]["onward"] = {"go": ["onward"], "label": []}
    page["ahead"] = [_to(names, position, step) for step in (1, 2, -1)]
    return paper


def _place_of(label: str) -> Place:
    if (place := place_of(label)) is None:
        raise UserError("This link's label is not in this database.")
    return place


def _pick_scope(page: Page, controls: Controls, place: Place | None) -> Scope:
    if not (known := scopes()):
        raise cached.NothingYetError(cached.NO_PAPERS)
    if place:
        own = next(scope for scope in known if scope.task_id == place.task_id)
        controls.asked = QueryParams([*controls.asked.multi_items(), ("dataset", own.dataset), ("task", own.task.name)])
    scope = toolbar.pick_scope(controls, known)
    page["address"] |= {"dataset": [scope.dataset], "task": [scope.task.name]}
    if (dataset := controls.asked.get("dataset", scope.dataset)) != scope.dataset:
        page["notices"].append(Notice(text=f"There is no dataset “{dataset}” here.", error=True))
    elif (task := controls.asked.get("task", scope.task.name)) != scope.task.name:
        page["notices"].append(Notice(text=f"{dataset} has no task “{task}”.", error=True))
    return scope


def _narrowing(conditions: Sequence[str], asked: QueryParams) -> str:
    """Names the slice or the search that the list holds."""
    parts = [f"with {', '.join(conditions)}"] if conditions else []
    parts += [f"that {toolbar.ONLY[kind]}" for kind in asked.getlist("only") if kind in toolbar.ONLY]
    words = {"q": "whose title or id has", "having": "labelled", "mark": "that say" * (asked.get("in") != "none")}
    parts += [f"{wording} “{asked[name]}”" for name, wording in words.items() if wording and asked.get(name)]
    return f"Only papers {'; '.join(parts)}." if parts else ""


def _to(names: Sequence[str], position: int | None, step: int) -> Address:
    """From a paper that is not in the list, every step leads to the first."""
    return {"paper": [names[0 if position is None else (position + step) % len(names)]] if names else [], "label": []}


@cached.remembered(64)
def _opened(
    scope: Scope, paper_id: int, runs: Sequence[RunInfo], suggesting: bool, phrase: str
) -> tuple[OpenPaper, str]:
    view = load_paper_view(scope, paper_id, runs)
    paper = sheets.compared(view, f"{scope.task_id}-{paper_id}", suggesting, phrase)
    return replace(paper, dataset_id=scope.dataset_id), view.paper
