"""The dataset and task that a page shows, and their results."""

import streamlit as st

from dashboard.widgets import notices, url
from engine.errors import UserError
from engine.reports.results import Results, load_results
from engine.store.datasets import Scope, scopes

NO_PAPERS = "There are no papers here yet. Add yours, paste one, or load samples with the command “sumscope demo”."
_OF_A_TASK = ("label", "run")
_OF_A_DATASET = (*_OF_A_TASK, "paper", "system", "split", "where", "sort", "by", "minus", "only")


class NothingYetError(UserError):
    """A page has nothing to show until something is added on the Data page. That is nobody's mistake."""


def pick_scope(compact: bool = False) -> Scope:
    """Draws both pickers, without their labels if `compact`. The choice follows the reader from page to page."""
    known = scopes()
    if not known:
        raise NothingYetError(NO_PAPERS)
    url.resume()
    datasets = list(dict.fromkeys(scope.dataset for scope in known))
    dataset = _pick("Dataset", datasets, _OF_A_DATASET, 130 if compact else 170, compact)
    tasks = {scope.task.name: scope for scope in known if scope.dataset == dataset}
    task = _pick("Task", list(tasks), _OF_A_TASK, 110 if compact else 130, compact)
    url.follow(dataset, task)
    return tasks[task]


def _pick(label: str, options: list[str], resets: tuple[str, ...], width: int, compact: bool) -> str:
    name = label.lower()
    asked = st.query_params.get(name)
    if asked and asked not in options and asked != st.session_state.get(name):
        notices.error(f"There is no {name} “{asked}” here.")
    visibility = "collapsed" if compact else "visible"
    st.session_state[name] = url.choice(label, name, options, resets=resets, width=width, label_visibility=visibility)
    return st.session_state[name]


def asked_runs() -> tuple[str, ...]:
    """Returns the keys of the runs that the address asks for in place of their systems' usual ones."""
    return tuple(st.query_params.get_all("run"))


def results_of(scope: Scope, where: tuple[str, ...] = (), runs: tuple[str, ...] = ()) -> Results:
    """A run that is asked for by name may have summarised only papers' earlier revisions."""
    results = _load(scope, where, runs)
    if results.summaries.empty and not runs:
        raise NothingYetError("No system has summarised these papers yet. Choose “Run systems” on the Data page.")
    return results


@st.cache_resource(max_entries=8, show_spinner="Loading results…", hash_funcs={Scope: repr})
def _load(scope: Scope, where: tuple[str, ...], runs: tuple[str, ...]) -> Results:
    return load_results(scope, runs, where=where)
