"""Lets a page show a system's other runs in place of, or beside, the one that it shows by default."""

import streamlit as st

from dashboard.cached import other_runs
from dashboard.widgets import notices, url
from engine.store.datasets import Scope


def pick_runs(scope: Scope) -> None:
    """Draws the picker if any system has several runs. The choice is the address's `run`."""
    if not (runs := other_runs(scope)):
        return
    chosen = [key for key in url.values("run") if key in runs]
    with st.popover(f"Runs ({len(chosen)})" if chosen else "Runs"):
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
