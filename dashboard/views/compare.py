"""One paper at a time: its source, its reference and the systems' summaries, to read and to label."""

from collections.abc import Sequence
from typing import Literal

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.components import FOLDER
from dashboard.routes import sheets
from dashboard.widgets import notices, reader, url
from dashboard.widgets.paper_filter import pick_papers
from dashboard.widgets.run_picker import pick_runs
from dashboard.widgets.scope import asked_runs, pick_scope, results_of
from engine.errors import UserError
from engine.labels.context import task_taxonomy
from engine.labels.review_state import papers_labelled, reviewed_by
from engine.labels.taxonomy import NO_ERRORS
from engine.names import told_apart
from engine.reports.browsing import SCORED, Order, best_first, browse, next_unreviewed, review_queue
from engine.reports.paper_view import Place, load_paper_view, place_of
from engine.reports.results import REFERENCED, SHARED, Results
from engine.reports.text_search import PLACES, papers_saying
from engine.store.datasets import Scope, database_id, scopes

_LISTED = 150  # papers on either side of the current one, in the picker
_MOVES = ("paper", "label")  # what a new search or order starts afresh
_PLACES = {
    "any": "Those that say it anywhere",
    "source": "Those whose source says it",
    "reference": "Those whose reference says it",
    "summaries": "Those where a listed system says it",
    "none": "Every paper",
}
_ONLY = {REFERENCED: "have a reference", SHARED: "all systems share", SCORED: "have the score sorted by"}


def show() -> None:
    place = _follow_label_link()
    st.html(FOLDER / "reader/compare.css")
    remarks = st.container()  # above the toolbar, which shares its row with the paper's title
    with st.container(key="beside-title"), st.container(horizontal=True, key="toolbar", gap="xsmall"):
        scope = pick_scope(compact=True)
        picker = st.container(width=88, key="paper-picker")
        with _finder():
            finders = st.container()  # above the filter, on whose outcome they depend
            conditions = () if place else pick_papers(scope, folded=False)
            results = results_of(scope, conditions, (place.run,) if place else asked_runs())
            with finders:
                papers, leading, phrase = _find(results)
        with st.popover("Systems", icon=":material/tune:", type=_emphasis("system", "run")):
            systems = url.choices("Systems to show", "system", list(results.runs), placeholder="All", width=380)
            pick_runs(scope, folded=False)
            suggesting = not url.switch("Hide suggested errors", "unsuggested")
    if papers.empty and not place:
        notices.info("No paper matches. Change the search or the filter under “Find and sort”.")
        return
    order = papers.index.tolist()
    with remarks:
        current = place.paper_id if place else _asked_paper(results, order)
    comparison = load_paper_view(
        scope, current, [results.runs[name] for name in best_first(results) if name in systems]
    )
    url.put("paper", comparison.paper)
    with picker:
        _pick_paper(papers, current, comparison.paper)

    queue = _queue(results, order, systems)
    position = order.index(current) if current in order else None

    def go(where: str) -> None:
        if where == "unreviewed":
            target = next_unreviewed(_queue(results, order, systems), order, current)
        else:
            step = 1 if where == "next" else -1
            target = order[0 if position is None else (position + step) % len(order)] if order else None
        if target is not None:
            url.put("paper", papers.at[target, "name"])

    elsewhere = queue[queue["paper_id"] != current]
    progress = int(elsewhere["reviewed"].sum()), len(elsewhere)
    review = reader.Review(database_id(), "/reviews", task_taxonomy(scope.task_id), position, len(order), *progress, go)
    drawn = sheets.compared(comparison, suggesting) | {"metadata": comparison.metadata}
    reader.show(sheets.with_hits(drawn, phrase), review, leading)


def _follow_label_link() -> Place | None:
    """A label's link opens the very run and revision that were judged."""
    if "label" not in st.query_params:
        return None
    place = place_of(st.query_params["label"])
    if place is None:
        raise UserError("This link's label is not in this database. Open Compare from the menu to browse the papers.")
    if place.study:
        url.go(
            "studies",
            study=place.study,
            view="Disagreements",
            summary=str(place.summary_id),
            label=st.query_params["label"],
        )
    scope = next(scope for scope in scopes() if scope.task_id == place.task_id)
    url.update({"dataset": scope.dataset, "task": scope.task.name})
    return place


def _emphasis(*parameters: str) -> Literal["primary", "secondary"]:
    return "primary" if any(st.query_params.get(name) for name in parameters) else "secondary"


def _finder() -> DeltaGenerator:
    emphasis = _emphasis("q", "having", "sort", "split", "where", "mark", "only")
    return st.popover("Find and sort", icon=":material/search:", type=emphasis, key="find")


def _find(results: Results) -> tuple[pd.DataFrame, list[str], str]:
    """Returns the papers to browse, the systems by whose scores they are sorted, and the phrase to mark."""
    query = url.text("Search", "q", _MOVES, placeholder="Words of the title, or an id", width=380)
    phrase, saying = _search_text(results)
    types = ["", *task_taxonomy(results.scope.task_id), NO_ERRORS]
    having = url.choice("With the label", "having", types, lambda name: name or "Any paper", _MOVES)
    metric = url.choice(
        "Sort by", "sort", ["", *results.metrics], lambda name: results.metrics.get(name, "The dataset's order"), _MOVES
    )
    order, leading = None, []
    if metric:
        with st.container(horizontal=True):
            system = url.choice("Of", "by", list(results.runs), resets=[*_MOVES, "show"])
            others = ["", *(name for name in results.runs if name != system)]
            short = {"": "No other"} | told_apart(results.runs)
            minus = url.choice("Minus that of", "minus", others, short.__getitem__, [*_MOVES, "show"])
        direction = url.choice("Order", "order", ["lowest", "highest"], lambda end: f"{end.capitalize()} first", _MOVES)
        order = Order(metric, system, minus or None, direction == "highest")
        leading = [system, minus] if minus else [system]
    url.choices(
        "Only papers that", "only", list(_ONLY), _MOVES, format_func=_ONLY.__getitem__, placeholder="Any", width=380
    )
    only = [kind for kind in st.query_params.get_all("only") if kind in _ONLY]
    among = papers_labelled(having, (run.id for run in results.runs.values())) if having else None
    if saying is not None:
        among = saying if among is None else among & saying
    return browse(results, query, among, order, only), leading, phrase


def _search_text(results: Results) -> tuple[str, set[int] | None]:
    """Returns a phrase, and the papers that say it if only those are wanted."""
    phrase = url.text("Find in the text", "mark", _MOVES, placeholder="A word or a phrase, which is marked", width=380)
    if not phrase.strip():
        return "", None
    place = url.choice("Papers to show", "in", list(_PLACES), _PLACES.__getitem__, _MOVES, width=380)
    if place == "none":
        return phrase, None
    listed = [run for name, run in results.runs.items() if name in st.query_params.get_all("system")]
    run_ids = tuple(run.id for run in listed or results.runs.values())
    return phrase, _saying(results.scope, phrase, run_ids, PLACES if place == "any" else (place,))


@st.cache_resource(max_entries=16, show_spinner="Searching…", hash_funcs={Scope: repr})
def _saying(scope: Scope, phrase: str, run_ids: tuple[int, ...], places: tuple[str, ...]) -> set[int]:
    return papers_saying(scope, phrase, run_ids, places)


def _asked_paper(results: Results, order: Sequence[int]) -> int:
    name = st.query_params.get("paper")
    found = results.papers.index[results.papers["name"] == name]
    if name and found.empty:
        notices.error(f"There is no paper “{name}” in this dataset and task, so this is the first.")
    return int(found[0]) if len(found) else order[0]


def _pick_paper(papers: pd.DataFrame, current: int, name: str) -> None:
    middle = papers.index.tolist().index(current) if current in papers.index else 0
    titles = {}
    for row in papers.iloc[max(0, middle - _LISTED) : middle + _LISTED].to_dict("records"):
        value = f"{row['key']:.3g}  ·  " if pd.notna(row.get("key")) else ""
        titles[row["name"]] = f"{value}{row['title']}  ·  {row['name']}" if row["title"] else value + row["name"]
    titles.setdefault(name, name)
    url.choice("Paper", "paper", list(titles), titles.__getitem__, resets=["label"])


def _queue(results: Results, order: Sequence[int], systems: Sequence[str]) -> pd.DataFrame:
    return review_queue(results, order, systems, reviewed_by(reader.annotator()))
