"""Compare's toolbar: which task is read, which of its papers, in what order, and with which systems."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from dashboard import cached
from dashboard.routes.controls import Controls
from engine.analysis.slices import field_title
from engine.labels.context import task_taxonomy
from engine.labels.review_state import papers_labelled
from engine.labels.taxonomy import NO_ERRORS
from engine.names import told_apart
from engine.reports.browsing import SCORED, Order, best_first, browse
from engine.reports.results import REFERENCED, SHARED, Results
from engine.reports.text_search import PLACES, papers_saying
from engine.store.datasets import Scope

FIND, SYSTEMS = "Find and sort", "Systems"
NARROWING = ("q", "having", "split", "where", "mark", "only")
ONLY = {REFERENCED: "have a reference", SHARED: "all systems share", SCORED: "have the score sorted by"}

_LISTED = 150  # papers on either side of the current one, in the picker
_AFRESH = ("paper", "label")
_OF_A_TASK = ("label", "run")
_OF_A_DATASET = (*_OF_A_TASK, "paper", "system", "split", "where", "field", "sort", "by", "minus", "only")
_PLACES = {
    "any": "Those that say it anywhere",
    "source": "Those whose source says it",
    "reference": "Those whose reference says it",
    "summaries": "Those where a listed system says it",
    "none": "Every paper",
}

Source = tuple[Scope, tuple[str, ...], tuple[str, ...]]  # what `cached.results` takes


class Found(NamedTuple):
    papers: pd.DataFrame
    leading: list[str]  # the systems by whose scores they are sorted
    phrase: str  # to mark


def pick_scope(controls: Controls, known: Sequence[Scope]) -> Scope:
    dataset = controls.choice("Dataset", "dataset", told_apart({one.dataset: 0 for one in known}), _OF_A_DATASET)
    tasks = {scope.task.name: scope for scope in known if scope.dataset == dataset}
    return tasks[controls.choice("Task", "task", told_apart(tasks), _OF_A_TASK)]


def pick_conditions(controls: Controls, scope: Scope) -> tuple[str, ...]:
    """Returns the conditions that the papers must meet, the split among them."""
    controls.group, splits = FIND, {one: one for one in cached.splits_of(scope)}
    split = controls.choice("Split", "split", {"": "all"} | splits, _AFRESH) if len(splits) > 1 else ""
    fields = {name: field_title(name) for name in cached.field_choices(scope) if name != "split"}
    field = controls.choice("Filter by", "field", {"": "Choose a field"} | fields, ())
    asked = list(dict.fromkeys(filter(None, controls.asked.getlist("where"))))
    offered = cached.conditions_of(scope, field) if field else {}
    controls.choices("Only papers with", "where", offered | {one: one for one in asked if one not in offered}, _AFRESH)
    controls.add("addition", "Or type a condition", "where", asked, _AFRESH, "year>=2015")
    return (f"split={split}", *asked) if split else tuple(asked)


def pick_systems(controls: Controls, source: Source) -> tuple[list[str], bool]:
    """Returns the systems to show, the best first, and whether errors are suggested."""
    controls.group, ranked = SYSTEMS, _ranked(source)
    chosen = controls.choices("Only these systems", "system", told_apart(ranked))
    runs = {key: run.described for key, run in cached.other_runs(source[0]).items()}
    controls.choices("Runs in place of their systems' newest", "run", runs, ["system", "show", "label"])
    hidden = controls.choices("Suggestions", "unsuggested", {"yes": "Hide suggested errors"})
    return [name for name in ranked if name in chosen or not chosen], not hidden


def find_papers(controls: Controls, source: Source, systems: Sequence[str]) -> Found:
    controls.group, results, filters = FIND, cached.results(*source), len(controls.listed)
    query = controls.text("Search", "q", _AFRESH, "Words of the title, or an id")
    phrase = controls.text("Find in the text", "mark", _AFRESH, "A word or a phrase, which is marked").strip()
    place = controls.choice("Papers to show", "in", _PLACES, _AFRESH) if phrase else "none"
    types = {"": "Any paper"} | {name: name for name in (*task_taxonomy(source[0].task_id), NO_ERRORS)}
    having = controls.choice("With the label", "having", types, _AFRESH)
    order = _pick_order(controls, results)
    papers = _browsed(source, query, order, controls.choices("Only papers that", "only", ONLY, _AFRESH))
    controls.listed[:] = controls.listed[filters:] + controls.listed[:filters]  # the search stands above the filter
    if having:
        papers = papers[papers.index.isin(papers_labelled(having, (run.id for run in results.runs.values())))]
    if place != "none":
        run_ids = [results.runs[name].id for name in systems]
        papers = papers[papers.index.isin(_saying(source[0], phrase, run_ids, PLACES if place == "any" else [place]))]
    return Found(papers, [name for name in (order.system, order.minus) if name] if order else [], phrase)


def _pick_order(controls: Controls, results: Results) -> Order | None:
    if not (metric := controls.choice("Sort by", "sort", {"": "The dataset's order"} | results.metrics, _AFRESH)):
        return None
    short, resets = told_apart(results.runs), [*_AFRESH, "show"]
    system = controls.choice("Of", "by", short, resets)
    others = {"": "No other"} | {name: shown for name, shown in short.items() if name != system}
    minus = controls.choice("Minus that of", "minus", others, resets)
    end = controls.choice("Order", "order", {"lowest": "Lowest first", "highest": "Highest first"}, _AFRESH)
    return Order(metric, system, minus or None, end == "highest")


def offer_papers(controls: Controls, papers: pd.DataFrame, position: int, name: str) -> None:
    titles = {}
    for row in papers.iloc[max(0, position - _LISTED) : position + _LISTED].to_dict("records"):
        value = f"{row['key']:.3g}  ·  " if pd.notna(row.get("key")) else ""
        titles[row["name"]] = f"{value}{row['title'][:150]}  ·  {row['name']}" if row["title"] else value + row["name"]
    titles.setdefault(name, name)
    controls.group = ""
    controls.add("choice", "Paper", "paper", [name], ["label"], options=titles)


@cached.remembered(8)
def _ranked(source: Source) -> list[str]:
    return best_first(cached.results(*source))


@cached.remembered(16)
def _browsed(source: Source, query: str, order: Order | None, only: Sequence[str]) -> pd.DataFrame:
    return browse(cached.results(*source), query, order, only)


@cached.remembered(16)
def _saying(scope: Scope, phrase: str, run_ids: Sequence[int], places: Sequence[str]) -> set[int]:
    return papers_saying(scope, phrase, run_ids, places)
