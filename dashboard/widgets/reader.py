"""The reader: a source beside its summaries. This side hands reader.js a paper, and the terms of labelling it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Any
from urllib.parse import unquote

import streamlit as st

from dashboard.components import component
from dashboard.widgets import url
from engine.hashing import digest
from engine.labels.context import MAX_NOTE
from engine.labels.taxonomy import Taxonomy
from engine.reports.paper_view import place_of

_KEY = "reader"
# The parameters of the address that arrangement.js reads and sets.
_VIEW = ("show", "layout", "enlarged", "diff", "claims")


@dataclass(frozen=True)
class Review:
    """Where labels go, the paper's place among those listed, and the progress on the others."""

    database: str
    route: str
    taxonomy: Taxonomy
    position: int | None
    papers: int
    reviewed: int
    total: int
    go: Callable[[str], None]  # "next", "previous" or "unreviewed"
    study: Mapping[str, Any] = field(default_factory=dict)  # an annotator's name, and what else is asked of them


def annotator() -> str:
    """The name given in this browser, which keeps it in a cookie; empty until then."""
    return st.session_state.get("annotator") or unquote(st.context.cookies.get("sumscope_annotator", ""))


def show(paper: Mapping[str, Any], review: Review | None = None, preferred: Sequence[str] = ()) -> None:
    """`paper` comes from `sheets`. Without `review` it cannot be labelled.

    The `preferred` summaries open first, unless the address names others. So does the address's `label`.
    """
    data: dict[str, Any] = {"paper": paper, "key": digest(paper), "answered": st.session_state.get("answered")}
    addressed = review is not None and not review.study  # a blind queue's address holds only the paper's number
    if addressed:
        data |= {"view": {name: st.query_params.get_all(name) for name in _VIEW}, "preferred": list(preferred)}
        if (label := st.query_params.get("label")) and (place := place_of(label)):
            data["sought"] = {"label": label, "summary": place.summary_id, "annotator": place.annotator}
            data["sought"] |= {"target": place.target, "start": place.start, "end": place.end}
    if review:
        data["review"] = {
            **{name: value for name, value in vars(review).items() if name not in ("go", "taxonomy", "study")},
            "annotator": review.study.get("annotator") or annotator(),
            "study": review.study or None,
            "types": [asdict(kind) for kind in review.taxonomy.values()],
            "maxNote": MAX_NOTE,
        }

    def asked() -> None:
        request = st.session_state[_KEY].request
        if not (request and review):
            return
        st.session_state["answered"] = request.get("id")
        if addressed:
            st.session_state["annotator"] = str(request.get("annotator", ""))
            url.update({name: request["view"][name] for name in _VIEW})
        if request.get("go"):
            url.put("label", None)
            review.go(request["go"])

    _reader()(key=_KEY, data=data, on_request_change=asked)


@cache
def _reader() -> Callable[..., Any]:
    return component("reader/reader", styled_as=["claims/claims", "questionnaire/questions"])
