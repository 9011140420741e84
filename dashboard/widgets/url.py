"""The page's address, and widgets whose state lives in it, so that every view can be sent to a colleague.

Streamlit adds an entry to the browser's history for each change of address. So only a person's action is written
through it. What a page fills in is laid over the address, and the browser writes that in place of the current entry.
"""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn
from urllib.parse import urlencode

import streamlit as st

from dashboard import followed
from dashboard.routes.payloads import Address
from dashboard.widgets import embedded
from engine.errors import UserError
from engine.names import told_apart

Value = str | Sequence[str] | None


def current() -> Address:
    """Returns every parameter of the address, each with all its values."""
    written = {name: st.query_params.get_all(name) for name in st.query_params}
    return {name: own for name, own in (written | st.session_state.get("filled", {})).items() if own}


def values(name: str) -> list[str]:
    return current().get(name, [])


def value(name: str) -> str:
    return ["", *values(name)][-1]


def link(page: str, **parameters: Value) -> str:
    """Returns a page's address. A link to this view's dataset and task keeps the view's filter and runs too."""
    same = all(parameters.get(name) == value(name) for name in ("dataset", "task"))
    carried = (followed.within(current()) if same else {}) | _listed(parameters)
    return f"{page}?{urlencode(carried, doseq=True)}"


def go(page: str, parameters: Mapping[str, Value], replace: bool = False) -> NoReturn:
    """Opens the address that `link` gives, without loading the dashboard again."""
    embedded.mount(
        "page/history", "going", {"to": link(page, **parameters), "replace": replace, "id": secrets.token_hex()}
    )
    st.stop()


def _listed(given: Mapping[str, Value]) -> Address:
    return {name: [one] if one and isinstance(one, str) else list(one or ()) for name, one in given.items()}


def put(name: str, given: Value) -> None:
    """Sets one parameter for a person's action, or drops it if the value is empty."""
    update({name: given})


def update(given: Mapping[str, Value]) -> None:
    """Sets and drops several parameters in one change of address."""
    after = {name: own for name, own in (current() | _listed(given)).items() if own}
    st.session_state["filled"] = {}
    st.query_params.from_dict(after)


def fill(given: Mapping[str, Value]) -> None:
    """Makes the address name what is shown, with no entry in the history."""
    st.session_state["filled"] |= _listed(given)


def write_filled() -> None:
    filled = st.session_state.get("filled", {})
    written = {name: st.query_params.get_all(name) for name in filled}
    embedded.mount("page/history", "filling", {"path": st.session_state.get("page"), "from": written, "filled": filled})


def tab() -> str:
    """Returns a name for this browser tab, which lasts as long as its session."""
    return st.session_state.setdefault("tab", secrets.token_hex(8))


def resume() -> None:
    """Fills an address that names no dataset, as the menu's do, from where the person was.

    A page is as they left it, unless they have chosen other results since.
    """
    if not value("dataset"):
        last = followed.of(tab())
        fill((left() if followed.within(left()) == last and not current() else last) | current())


def left() -> Address:
    """Returns this page's address as it was last drawn."""
    return st.session_state["left"].get(st.session_state["page"], {})


def follow(dataset: str, task: str) -> None:
    """Names the results that this page shows, in its address and for the pages that are opened after it."""
    fill({"dataset": dataset, "task": task})
    followed.note(tab(), current())


@contextmanager
def remembering(page: str) -> Iterator[None]:
    """Keeps the address of a page that shows a dataset, once it has been drawn without an error."""
    st.session_state["page"], st.session_state["filled"] = page, {}
    addresses = st.session_state.setdefault("left", {})
    try:
        yield
    except UserError:
        addresses.pop(page, None)
        last = followed.of(tab())  # its filter may be the error's cause
        followed.note(tab(), {name: last.get(name, []) for name in ("dataset", "task")})
        raise
    if value("dataset"):
        addresses[page] = current()


def choice(
    label: str,
    name: str,
    options: Sequence[str],
    shown: Callable[[str], str] | None = None,
    resets: Sequence[str] = (),
    **look: Any,
) -> str:
    """One of the options, by default the first. A change drops the parameters in `resets`."""
    asked = value(name)
    binding = _bound(name, asked if asked in options else options[0], resets)
    return st.selectbox(label, options, format_func=shown or told_apart(options).__getitem__, **binding, **look)


def tabs(label: str, name: str, options: Sequence[str], resets: Sequence[str] = ()) -> str:
    """The same as a row of buttons. The options are read as Markdown, so they are never users' text."""
    asked = value(name)
    binding = _bound(name, asked if asked in options else options[0], resets)
    return st.segmented_control(label, options, required=True, label_visibility="collapsed", **binding) or options[0]


def choices(label: str, name: str, options: Sequence[str], resets: Sequence[str] = (), **look: Any) -> list[str]:
    """Some of the options; choosing none means all."""
    asked = [one for one in values(name) if one in options]
    if "format_func" not in look:
        look["format_func"] = told_apart(options).__getitem__
    return st.multiselect(label, options, **_bound(name, asked, resets), **look) or list(options)


def text(label: str, name: str, resets: Sequence[str] = (), **look: Any) -> str:
    return st.text_input(label, **_bound(name, value(name), resets), **look)


def switch(label: str, name: str, **look: Any) -> bool:
    return st.toggle(label, **_bound(name, name in current(), ()), **look)


def _bound(name: str, shown: Any, resets: Sequence[str]) -> dict[str, Any]:
    key = f"url-{name}"
    st.session_state[key] = shown

    def changed() -> None:
        chosen = st.session_state[key]
        update(dict.fromkeys(resets) | {name: "yes" if chosen is True else chosen})

    return {"key": key, "on_change": changed}
