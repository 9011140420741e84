"""The dataset and task that a page shows, and their results."""

import streamlit as st

from dashboard.cached import NO_PAPERS, NothingYetError, results
from dashboard.widgets import notices, url
from engine.reports.results import Results
from engine.store.datasets import Scope, scopes

_OF_A_TASK = ("label", "run")
_OF_A_DATASET = (*_OF_A_TASK, "paper", "system", "split", "where", "sort", "by", "minus", "only")


def pick_scope() -> Scope:
    """Draws both pickers. The choice follows the person from page to page."""
    known = scopes()
    if not known:
        raise NothingYetError(NO_PAPERS)
    url.resume()
    datasets = list(dict.fromkeys(scope.dataset for scope in known))
    dataset = _pick("Dataset", datasets, _OF_A_DATASET, 170)
    tasks = {scope.task.name: scope for scope in known if scope.dataset == dataset}
    task = _pick("Task", list(tasks), _OF_A_TASK, 130)
    url.follow(dataset, task)
    return tasks[task]


def _pick(label: str, options: list[str], resets: tuple[str, ...], width: int) -> str:
    name = label.lower()
    asked = url.value(name)
    if asked and asked not in options and asked != st.session_state.get(name):
        notices.error(f"There is no {name} “{asked}” here.")
    st.session_state[name] = url.choice(label, name, options, resets=resets, width=width)
    return st.session_state[name]


def asked_runs() -> tuple[str, ...]:
    """Returns the keys of the runs that the address asks for in place of their systems' usual ones."""
    return tuple(url.values("run"))


@st.cache_resource(max_entries=8, show_spinner="Loading results…", hash_funcs={Scope: repr})
def results_of(scope: Scope, where: tuple[str, ...] = (), runs: tuple[str, ...] = ()) -> Results:
    return results(scope, where, runs)
