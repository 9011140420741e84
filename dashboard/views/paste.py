"""A paper of the reader's own, summarised on the spot, and kept if they want to label it."""

import io
import threading
from collections.abc import Collection
from dataclasses import replace
from itertools import count, islice

import streamlit as st

from dashboard.routes import drafts, sheets
from dashboard.widgets import citances, frame, notices, reader, url
from engine.citances.linking import linked_live
from engine.errors import UserError
from engine.pipeline.evaluation import Failure, Result, evaluate, profile
from engine.pipeline.live import example_of, plans_for, warm_up
from engine.pipeline.planning import remote_systems
from engine.readers import read_stream
from engine.readers.detection import FORMATS
from engine.reports.paper_view import Entry, PaperView
from engine.runs.pasted_papers import fitted_to, keep
from engine.store.identity import fingerprint
from engine.text import Citance, Paper, Text
from engine.text.editable import from_editable, to_editable
from engine.text.tasks import tasks_of
from engine.text.text import storable
from engine.writers.tables import as_markdown

_WRITING = Failure("Writing…")
_LINKS = "links"  # offered beside the tasks
_CITING = "Sentences that cite it, one a line (optional)"
_ANOTHER = "another-paper"


def show() -> None:
    _warming()
    draft = _asked_draft()
    if draft is None:
        _ask_for_paper()
        return
    paper = draft.paper
    with st.container(horizontal=True, vertical_alignment="bottom", key="toolbar", gap="small"):
        own = [task.name for task in tasks_of(paper)]
        views = list(dict.fromkeys([*own, "abstract", "title", *([_LINKS] if paper.citances else [])]))
        view = url.choice(
            "Show", "task", views, lambda name: "citances" if name == _LINKS else f"{name} task", width=150
        )
        task = "citation" if view == _LINKS else view
        cited = linked_live(paper) if view == _LINKS else None
        model = citances.pick_model(list(cited.links) if cited else [])
        example, remark = example_of(paper, task)
        remarks = [remark] if remark else []
        if remote_systems():
            with st.popover("Chat models", icon=":material/cloud_upload:"):
                _pick_for(draft)
        plans = list(plans_for(example, None, {}, "auto", remarks.append, draft.remote))
        with st.container(key="understood"):
            notices.aside(" ".join([_understood(paper), *remarks]))
        if correcting := st.button("Check and correct", icon=":material/edit:"):
            _correct(paper, draft.remote)
        if keeping := st.button("Keep and label", icon=":material/bookmark_add:", type="primary"):
            _keep(draft, task)
        st.button("Another paper", key=_ANOTHER, on_click=_start_over)
    # Streamlit drops a closed dialog only when a run reaches its end, and would show it again between the reruns below.
    # A style sheet goes to the same container as dialogs, and so takes its place at once.
    st.html("<style></style>")
    if cited:
        citances.show(cited, model)
        return

    waiting = [plan for plan in plans if (task, plan.system.name) not in draft.results]
    with st.container(key="working"), st.spinner("Summarising…"):
        _warming().join()
        draft.results |= {(task, plan.system.name): evaluate(plan, example) for plan in waiting if not plan.system.slow}
    entries = [
        Entry(p.system.name, p.system.ceiling, draft.results.get((task, p.system.name), _WRITING)) for p in plans
    ]
    alignment = profile(example)["reference_alignment"]
    title = paper.title.content or "Untitled paper"
    reader.show(sheets.compared(PaperView(paper.id, title, example, alignment, entries)))
    if keeping or correcting:  # a rerun would close the dialog
        return
    for plan in (plan for plan in waiting if plan.system.slow):  # one a rerun, so that each shows when it is ready
        draft.results[task, plan.system.name] = evaluate(plan, example)
        st.rerun()


def _asked_draft() -> drafts.Draft | None:
    """Returns the draft that the URL names. Whoever comes from another page gets the one that they left."""
    came_back = _ANOTHER not in st.session_state  # a button's key lasts only while it is shown
    key = st.query_params.get("draft") or (st.session_state.get("draft") if came_back else None)
    draft = drafts.find(key) if key else None
    if key and not draft:
        notices.info("The server no longer holds that paper, as happens when it is restarted. Summarise it again.")
    st.session_state["draft"] = key if draft else None
    url.put("draft", st.session_state["draft"])
    return draft


def _start_over() -> None:
    st.session_state["draft"] = None
    url.update(dict.fromkeys(["draft", "task", "model", "citance"]))
    frame.forget_drafts()


@st.cache_resource(show_spinner=False)
def _warming() -> threading.Thread:
    """Loads what scoring needs while the reader is still pasting."""
    thread = threading.Thread(target=warm_up, daemon=True)
    thread.start()
    return thread


def _ask_for_paper() -> None:
    st.subheader("Paste a paper", anchor=False)
    notices.aside("Every system on this machine summarises it. Nothing is stored unless you keep it.")
    with st.container(horizontal=True):
        remote = {name for name in remote_systems() if st.checkbox(_sending_to(name), key=f"send-to-{name}")}
    left, right = st.columns([2, 1], gap="large")
    with left, st.form("paste", border=False):
        hint = "Copy it from a web page or a PDF viewer. Line breaks, hyphenation and references are taken care of."
        pasted = st.text_area("The paper's text", height=330, placeholder=hint, key="draft-pasted")
        citing = st.text_area(_CITING, height=90, key="draft-citing")
        submitted = st.form_submit_button("Summarise", type="primary")
    upload = right.file_uploader("Or upload a file", help=FORMATS)
    right.caption(FORMATS)
    if submitted and not pasted.strip():
        raise UserError("Paste some text first, or upload a file.")
    if submitted:
        _start("pasted", pasted.encode(errors="replace"), remote, citing)
    elif upload:
        _start(upload.name, upload.getvalue(), remote)


def _pick_for(draft: drafts.Draft) -> None:
    """The choice belongs to the draft, so it holds through a reload, and never passes to another paper."""

    def ticked(name: str, key: str) -> None:
        (draft.remote.add if st.session_state[key] else draft.remote.discard)(name)

    for name in remote_systems():
        key = f"send-{st.query_params['draft']}-to-{name}"
        st.session_state[key] = name in draft.remote
        st.checkbox(_sending_to(name), key=key, on_change=ticked, args=(name, key))


def _sending_to(system: str) -> str:
    return f"Send it to the server of {as_markdown(system)}"


def _start(name: str, data: bytes, remote: Collection[str], citing: str = "") -> None:
    papers = list(islice(read_stream(name, io.BytesIO(data)), 2))
    if len(papers) != 1:
        raise UserError(
            f"{name}: it holds {'several papers. Import those on the Data page' if papers else 'no paper'}."
        )
    _adopt(_cited_by(papers[0], citing) if citing.strip() else papers[0], remote)


def _cited_by(paper: Paper, lines: str) -> Paper:
    """A line that is one of the paper's citances already keeps that one's id and answers."""
    known = {_line(citance): citance for citance in paper.citances}
    typed = dict.fromkeys(filter(None, (" ".join(line.split()) for line in storable(lines).splitlines())))
    taken = {citance.id for citance in paper.citances}
    free = (str(number) for number in count(1) if str(number) not in taken)
    return replace(paper, citances=tuple(known.get(line) or Citance(next(free), line) for line in typed))


def _line(citance: Citance) -> str:
    return " ".join(citance.text.split())


def _adopt(paper: Paper, remote: Collection[str]) -> None:
    example_of(paper, "abstract")  # raises if there is nothing to summarise
    url.put("draft", drafts.hold(paper, set(remote)))
    frame.forget_drafts("correction")
    st.rerun()


def _understood(paper: Paper) -> str:
    def size(name: str, text: Text) -> str:
        return (
            f"{name} of {len(text.spans):,} sentence{'s' * (len(text.spans) > 1)}" if text else f"no {name.split()[1]}"
        )

    title = "a title" if paper.title else "no title"
    return f"Read as {title}, {size('an abstract', paper.abstract)} and {size('a body', paper.body)}."


@st.dialog("How the paper was understood", width="large", on_dismiss="rerun")
def _correct(paper: Paper, remote: Collection[str]) -> None:
    key = f"draft-correction-{fingerprint(paper)[:12]}"  # the browser keeps what is typed under such a key
    with st.form(f"form-{key}", border=False):
        title = st.text_input("Title", paper.title.content, key=f"{key}-title")
        heights = {"abstract": 100, "body": 210}
        typed = {
            name: st.text_area(name.capitalize(), to_editable(getattr(paper, name)), height, key=f"{key}-{name}")
            for name, height in heights.items()
        }
        st.caption("A blank line ends a paragraph, and a line that starts with # is a heading.")
        citing = st.text_area(_CITING, "\n".join(map(_line, paper.citances)), 68, key=f"{key}-citing")
        buttons = st.container(horizontal=True)
        submitted = buttons.form_submit_button("Summarise again", type="primary")
        if buttons.form_submit_button("Discard my edits"):
            frame.forget_drafts("correction")
            st.rerun()
        if submitted:
            abstract, body = (
                old if text == to_editable(old := getattr(paper, name)) else from_editable(text)
                for name, text in typed.items()
            )
            corrected = replace(paper, title=Text.from_sentences([title]), abstract=abstract, body=body)
            if corrected.whole() != paper.whole():  # gold answers count the sentences of the old text
                corrected = replace(corrected, citances=tuple(replace(one, answers=()) for one in paper.citances))
            try:
                _adopt(_cited_by(corrected, citing), remote)
            except UserError as error:
                notices.error(str(error))


@st.dialog("Keep this paper", on_dismiss="rerun")
def _keep(draft: drafts.Draft, task: str) -> None:
    dataset = st.text_input("In the dataset", "pasted").strip()
    paper = fitted_to(draft.paper, task)
    if paper is not draft.paper:
        part = "abstract" if paper.abstract else "body"
        notices.aside(f"Its text is kept as the paper's {part}, which is what the {task} task summarises.")
    if not st.button("Keep", type="primary"):
        return
    made = {key: result.summary for key, result in draft.results.items() if isinstance(result, Result)}
    try:
        with st.spinner("Storing the paper and its summaries…"):
            kept = keep(paper, dataset, made)
    except UserError as error:
        notices.error(str(error))
        return
    own = [one.name for one in tasks_of(paper)]
    st.session_state["draft"] = None
    frame.forget_drafts()
    task = task if task in own else own[0]
    url.go("compare", dataset=dataset, task=task, paper=kept.paper, run=kept.unshown[task])
