"""Widgets whose state lives in the URL, so that every view can be sent to a colleague."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from engine.errors import UserError
from engine.names import told_apart

Value = str | Sequence[str] | None

# The parameters that say which results are meant. They follow a person from page to page.
FOLLOWED = ("dataset", "task", "split", "where", "run")


def current() -> dict[str, list[str]]:
    """Returns every parameter of the address, each with all its values."""
    return {name: st.query_params.get_all(name) for name in st.query_params}


def link(page: str, **parameters: Value) -> str:
    """Returns a page's address. A link to this view's dataset and task keeps the view's filter and runs too."""
    return f"{page}?{urlencode(_carried(parameters), doseq=True)}"


def go(page: str, **parameters: Value) -> None:
    """Opens the address that `link` gives, without loading the dashboard again."""
    st.switch_page(st.session_state["pages"][page], query_params=_carried(parameters))


def _carried(parameters: Mapping[str, Value]) -> dict[str, str | Sequence[str]]:
    same = all(name in parameters and parameters[name] == st.query_params.get(name) for name in ("dataset", "task"))
    followed = _followed(current()) if same else {}
    return {name: value for name, value in {**followed, **parameters}.items() if value}


def _followed(parameters: Mapping[str, list[str]]) -> dict[str, list[str]]:
    return {name: parameters[name] for name in FOLLOWED if name in parameters}


def put(name: str, value: Value) -> None:
    """Sets one parameter, or drops it if the value is empty."""
    update({name: value})


def update(values: Mapping[str, Value]) -> None:
    """Sets and drops several parameters in one change of address."""
    before = current()
    listed = {name: [value] if isinstance(value, str) else list(value) for name, value in values.items() if value}
    after = {name: value for name, value in (before | listed).items() if name in listed or name not in values}
    if after != before:
        st.query_params.from_dict(after)


def resume() -> None:
    """Fills an address that names no dataset, as the menu's do, from where the person was.

    A page is as they left it, unless they have chosen other results since.
    """
    if "dataset" in st.query_params:
        return
    followed = st.session_state.get("followed", {})
    left = st.session_state.get("left", {}).get(st.session_state.get("page"), {})
    update((left if _followed(left) == followed and not st.query_params else followed) | current())


def follow(dataset: str, task: str) -> None:
    """Names the results that this page shows, in its address and for the pages that are opened after it."""
    update({"dataset": dataset, "task": task})
    st.session_state["followed"] = _followed(current())


@contextmanager
def remembering(page: str) -> Iterator[None]:
    """Keeps for `resume` the address of a page that shows a task, once it has been drawn without an error."""
    st.session_state["page"] = page
    left = st.session_state.setdefault("left", {})
    try:
        yield
    except UserError:
        left.pop(page, None)
        for name in set(FOLLOWED) - {"dataset", "task"}:  # it may be the error's cause
            st.session_state.get("followed", {}).pop(name, None)
        raise
    if "task" in st.query_params:
        left[page] = current()


def choice(
    label: str,
    name: str,
    options: Sequence[str],
    shown: Callable[[str], str] | None = None,
    resets: Sequence[str] = (),
    **look: Any,
) -> str:
    """One of the options, by default the first. A change drops the parameters in `resets`."""
    asked = st.query_params.get(name, "")
    binding = _bound(name, asked if asked in options else options[0], resets)
    return st.selectbox(label, options, format_func=shown or told_apart(options).__getitem__, **binding, **look)


def tabs(label: str, name: str, options: Sequence[str], resets: Sequence[str] = ()) -> str:
    """The same as a row of buttons. The options are read as Markdown, so they are never users' text."""
    asked = st.query_params.get(name, "")
    binding = _bound(name, asked if asked in options else options[0], resets)
    return st.segmented_control(label, options, required=True, label_visibility="collapsed", **binding) or options[0]


def choices(label: str, name: str, options: Sequence[str], resets: Sequence[str] = (), **look: Any) -> list[str]:
    """Some of the options; choosing none means all."""
    asked = [value for value in st.query_params.get_all(name) if value in options]
    if "format_func" not in look:
        look["format_func"] = told_apart(options).__getitem__
    return st.multiselect(label, options, **_bound(name, asked, resets), **look) or list(options)


def text(label: str, name: str, resets: Sequence[str] = (), **look: Any) -> str:
    return st.text_input(label, **_bound(name, st.query_params.get(name, ""), resets), **look)


def switch(label: str, name: str, **look: Any) -> bool:
    return st.toggle(label, **_bound(name, name in st.query_params, ()), **look)


def _bound(name: str, value: Any, resets: Sequence[str]) -> dict[str, Any]:
    key = f"url-{name}"
    st.session_state[key] = value

    def changed() -> None:
        chosen = st.session_state[key]
        update(dict.fromkeys(resets) | {name: "yes" if chosen is True else chosen})

    return {"key": key, "on_change": changed}
