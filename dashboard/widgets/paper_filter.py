"""Lets a page narrow the papers by split, metadata and measured fields. The choice follows from page to page."""

from typing import Literal

import streamlit as st

from dashboard.widgets import notices, url
from engine.analysis.slices import dividing_fields, field_title, slices_of
from engine.names import counted
from engine.store.datasets import Scope, paper_fields
from engine.store.fields import Fields

Conditions = tuple[str, ...]

_cached = st.cache_resource(max_entries=8, show_spinner=False, hash_funcs={Scope: repr})


def pick_papers(scope: Scope, folded: bool = True) -> Conditions:
    """Draws the pickers, and returns the conditions that the papers must meet, the split among them.

    The filter is `folded` behind a button, unless the page has put it behind one of its own.
    """
    splits, split = sorted(set(fields_of(scope)["split"].values())), ""
    if len(splits) > 1:
        split = url.choice("Split", "split", ["", *splits], lambda one: one or "all", ["paper"], width=130)
    asked = asked_conditions()
    button = f"Filter ({len(asked)})" if asked else "Filter"
    emphasis: Literal["primary", "secondary"] = "primary" if asked else "secondary"
    with st.popover(button, icon=":material/filter_list:", type=emphasis, key="filter") if folded else st.container():
        _pick_conditions(scope, asked)
    return (f"split={split}", *asked) if split else asked


def asked_conditions() -> Conditions:
    return tuple(dict.fromkeys(filter(None, st.query_params.get_all("where"))))


@_cached
def fields_of(scope: Scope) -> Fields:
    return paper_fields(scope)


@_cached
def field_choices(scope: Scope) -> list[str]:
    """Lists the fields that make slices, the measured ones first."""
    fields = fields_of(scope)
    return dividing_fields(fields, fields["split"].keys()) or list(fields)


def _pick_conditions(scope: Scope, asked: Conditions) -> None:
    choices = [name for name in field_choices(scope) if name != "split"]
    field = st.selectbox("Filter by", choices, format_func=field_title, key=f"filter-by-{scope.task_id}", width=380)
    offered = _offered(scope, field) if field else {}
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


@_cached
def _offered(scope: Scope, field: str) -> dict[str, str]:
    """Returns the condition of each of a field's slices, with its wording."""
    fields = fields_of(scope)
    slices = slices_of(field, fields[field], fields["split"].keys())
    return {
        str(one.conditions[0]): f"{one.shown}  ·  {counted(len(one.papers), 'paper')}"
        for one in slices
        if one.conditions[0].sign == "="
    }
