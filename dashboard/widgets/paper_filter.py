"""Lets a page narrow the papers by split, metadata and measured fields. The choice follows from page to page."""

from typing import Literal

import streamlit as st

from dashboard.cached import conditions_of, field_choices, splits_of
from dashboard.widgets import notices, url
from engine.analysis.slices import field_title
from engine.store.datasets import Scope

Conditions = tuple[str, ...]


def pick_papers(scope: Scope) -> Conditions:
    """Draws the pickers, and returns the conditions that the papers must meet, the split among them."""
    splits, split = splits_of(scope), ""
    if len(splits) > 1:
        split = url.choice("Split", "split", ["", *splits], lambda one: one or "all", ["paper"], width=130)
    asked = asked_conditions()
    button = f"Filter ({len(asked)})" if asked else "Filter"
    emphasis: Literal["primary", "secondary"] = "primary" if asked else "secondary"
    with st.popover(button, icon=":material/filter_list:", type=emphasis, key="filter"):
        _pick_conditions(scope, asked)
    return (f"split={split}", *asked) if split else asked


def asked_conditions() -> Conditions:
    return tuple(dict.fromkeys(filter(None, url.values("where"))))


def _pick_conditions(scope: Scope, asked: Conditions) -> None:
    choices = [name for name in field_choices(scope) if name != "split"]
    field = st.selectbox("Filter by", choices, format_func=field_title, key=f"filter-by-{scope.task_id}", width=380)
    offered = conditions_of(scope, field) if field else {}
    url.choices(
        "Only papers with",
        "where",
        list(dict.fromkeys([*offered, *asked])),
        ["paper"],
        format_func=lambda condition: condition if condition in asked else offered.get(condition, condition),
        placeholder="Choose values, or type year>=2015",
        accept_new_options=True,
        width=380,
    )
    notices.aside("Of one field's values, any will do.")
