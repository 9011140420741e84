"""Lets a page show a system's other runs in place of, or beside, the one that it shows by default."""

import streamlit as st

from dashboard.widgets import notices, url
from engine.store.datasets import Scope
from engine.store.runs import ListedRun, alternative_runs


def pick_runs(scope: Scope, folded: bool = True) -> None:
    """Draws the picker if any system has several runs. The choice is the address's `run`.

    It is `folded` behind a button, unless the page has put it behind one of its own.
    """
    runs = {run.key: run for run in _alternatives(scope)}
    if not runs:
        return
    chosen = [key for key in st.query_params.get_all("run") if key in runs]
    with st.popover(f"Runs ({len(chosen)})" if chosen else "Runs") if folded else st.container():
        url.choices(
            "Runs",
            "run",
            list(runs),
            ["system", "show", "label"],
            format_func=lambda key: runs[key].described,
            width=520,
            placeholder="each system’s newest full run",
        )
        notices.aside("A run that you choose takes its system’s place. Choose two of one system to see both.")


@st.cache_resource(max_entries=8, show_spinner=False, hash_funcs={Scope: repr})
def _alternatives(scope: Scope) -> list[ListedRun]:
    return alternative_runs(scope)
