"""A paper of the reader's own, summarised on the spot, and kept if they want to label it."""

import io
from collections.abc import Collection
from dataclasses import replace
from itertools import count, islice

import streamlit as st

from dashboard.routes import drafts
from dashboard.widgets import citances, embedded, notices, prompt_form, url
from engine.citances.linking import linked_live
from engine.errors import UserError
from engine.pipeline.draft import Draft, warming
from engine.pipeline.live import example_of
from engine.pipeline.planning import remote_systems
from engine.readers import read_stream
from engine.readers.detection import FORMATS
from engine.runs.pasted_papers import fitted_to, keep_for
from engine.store.identity import fingerprint
from engine.systems.edited_prompts import editable_systems
from engine.text import Citance, Paper, Text
from engine.text.editable import from_editable, to_editable
from engine.text.tasks import tasks_of
from engine.text.text import storable
from engine.writers.tables import as_markdown

_LINKS = "links"  # offered beside the tasks
_CITING = "Sentences that cite it, one a line (optional)"
_ANOTHER = "another-paper"


def show() -> None:
    warming()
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
        url.fill({"task": view})
        task = "citation" if view == _LINKS else view
        cited = linked_live(paper) if view == _LINKS else None
        model = citances.pick_model(list(cited.links) if cited else [])
        if remote_systems():
            with st.popover("Chat models", icon=":material/cloud_upload:"):
                _pick_for(draft)
        if editable_systems(example_of(paper, task)[0].task) and st.button("Try a prompt", icon=":material/chat:"):
            _try_prompt(draft, task)
        remarks = [_understood(paper)]
        systems = [plan.system.name for plan in draft.plans(task, remarks.append)]
        with st.container(key="understood"):
            notices.aside(" ".join(remarks))
        if st.button("Check and correct", icon=":material/edit:"):
            _correct(draft)
        if st.button("Keep and label", icon=":material/bookmark_add:", type="primary"):
            _keep(draft, task)
        st.button("Another paper", key=_ANOTHER, on_click=_start_over)
    if cited:
        citances.show(cited, model)
    else:
        fixed = {"draft": url.values("draft"), "task": [task]}
        if tried := draft.tried(task):  # the reader starts afresh, with this one open
            fixed["tried"] = tried[-1:]
        embedded.mount(
            "reader/embedded", "reader", {"route": "/api/draft", "fixed": fixed, "sent": {"systems": systems}}
        )


def _asked_draft() -> Draft | None:
    """Returns the draft that the URL names. Whoever comes from another page gets the one that they left."""
    came_back = _ANOTHER not in st.session_state  # a button's key lasts only while it is shown
    key = url.value("draft") or (st.session_state.get("draft") if came_back else None)
    draft = drafts.find(key) if key else None
    if key and not draft:
        notices.info(drafts.GONE)
    st.session_state["draft"] = key if draft else None
    url.fill({"draft": st.session_state["draft"]})
    return draft


def _start_over() -> None:
    st.session_state["draft"] = None
    url.update(dict.fromkeys(url.current()))
    embedded.forget_drafts()


def _ask_for_paper() -> None:
    st.subheader("Paste a paper", anchor=False)
    notices.aside("Every system on this machine summarises it. Nothing is stored unless you keep it.")
    with st.container(horizontal=True):
        remote = {name for name in remote_systems() if st.checkbox(_sending_to(name), key=f"send-to-{name}")}
    left, right = st.columns([2, 1], gap="large")
    with left, st.form("paste", border=False):
        hint = "Copy it from a web page or a PDF viewer. Line breaks, hyphenation and references are taken care of."
        pasted = st.text_area("The paper's text", height=430, placeholder=hint, key="draft-pasted")
        submitted = st.form_submit_button("Summarise", type="primary")
    # It is outside the form, since an upload needs it too. A run of its own could overtake the form's.
    citing = right.text_area(_CITING, height=150, key="draft-citing", on_change="ignore")
    upload = right.file_uploader("Or upload a file", help=FORMATS)
    right.caption(FORMATS)
    if submitted and not pasted.strip():
        raise UserError("Paste some text first, or upload a file.")
    if submitted:
        _start("pasted", pasted.encode(errors="replace"), remote, citing)
    elif upload:
        _start(upload.name, upload.getvalue(), remote, citing)


def _pick_for(draft: Draft) -> None:
    """The choice belongs to the draft, so it holds through a reload, and never passes to another paper."""

    def ticked(name: str, key: str) -> None:
        (draft.remote.add if st.session_state[key] else draft.remote.discard)(name)

    for name in remote_systems():
        key = f"send-{url.value('draft')}-to-{name}"
        st.session_state[key] = name in draft.remote
        st.checkbox(_sending_to(name), key=key, on_change=ticked, args=(name, key))


def _sending_to(system: str) -> str:
    return f"Send it to the server of {as_markdown(system)}"


def _start(name: str, data: bytes, remote: Collection[str], citing: str) -> None:
    papers = list(islice(read_stream(name, io.BytesIO(data)), 2))
    if len(papers) != 1:
        raise UserError(
            f"{name}: it holds {'several papers. Import those on the Data page' if papers else 'no paper'}."
        )
    paper, lines = papers[0], "\n".join([*map(_line, papers[0].citances), citing])
    _adopt(Draft(_cited_by(paper, lines) if citing.strip() else paper, remote))


def _cited_by(paper: Paper, lines: str) -> Paper:
    """A line that is one of the paper's citances already keeps that one's id and answers."""
    known = {_line(citance): citance for citance in paper.citances}
    typed = dict.fromkeys(filter(None, (" ".join(line.split()) for line in storable(lines).splitlines())))
    taken = {citance.id for citance in paper.citances}
    free = (str(number) for number in count(1) if str(number) not in taken)
    return replace(paper, citances=tuple(known.get(line) or Citance(next(free), line) for line in typed))


def _line(citance: Citance) -> str:
    return " ".join(citance.text.split())


def _adopt(draft: Draft) -> None:
    url.put("draft", drafts.hold(draft))
    embedded.forget_drafts("correction")
    st.rerun()


def _understood(paper: Paper) -> str:
    def size(name: str, text: Text) -> str:
        return (
            f"{name} of {len(text.spans):,} sentence{'s' * (len(text.spans) > 1)}" if text else f"no {name.split()[1]}"
        )

    title = "a title" if paper.title else "no title"
    return f"Read as {title}, {size('an abstract', paper.abstract)} and {size('a body', paper.body)}."


def _corrected(paper: Paper, folded: bool) -> Paper:
    """Draws a form's fields for the paper, and returns it as they have it.

    The browser keeps what is typed under their keys, so a correction that was left in one dialog is there in the other.
    """
    key = f"draft-correction-{fingerprint(paper)[:12]}"
    title = st.text_input("Title", paper.title.content, key=f"{key}-title")
    with st.expander("Its text and citances") if folded else st.container():
        typed = {
            name: st.text_area(name.capitalize(), to_editable(getattr(paper, name)), height, key=f"{key}-{name}")
            for name, height in {"abstract": 100, "body": 210}.items()
        }
        st.caption("A blank line ends a paragraph, and a line that starts with # is a heading.")
        citing = st.text_area(_CITING, cited := "\n".join(map(_line, paper.citances)), 68, key=f"{key}-citing")
    abstract, body = (
        old if text == to_editable(old := getattr(paper, name)) else from_editable(text) for name, text in typed.items()
    )
    corrected = replace(paper, abstract=abstract, body=body)
    if title != paper.title.content:
        corrected = replace(corrected, title=Text.from_sentences([title]))
    if corrected.whole() != paper.whole():  # gold answers count the sentences of the old text
        corrected = replace(corrected, citances=tuple(replace(one, answers=()) for one in paper.citances))
    return corrected if citing == cited else _cited_by(corrected, citing)


@st.dialog("How the paper was understood", width="large", on_dismiss="rerun")
def _correct(draft: Draft) -> None:
    with st.form("correction", border=False):
        paper = _corrected(draft.paper, folded=False)
        buttons = st.container(horizontal=True)
        submitted = buttons.form_submit_button("Summarise again", type="primary")
        if buttons.form_submit_button("Discard my edits"):
            embedded.forget_drafts("correction")
            st.rerun()
    try:
        if submitted:
            _adopt(draft.corrected(paper))
    except UserError as error:
        notices.error(str(error))


@st.dialog("Try a prompt", width="medium", on_dismiss="rerun")
def _try_prompt(draft: Draft, task: str) -> None:
    try:
        if edited := prompt_form.edited_prompt(example_of(draft.paper, task)[0].task, draft.tried(task)):
            draft.add(task, edited)
            st.rerun()
    except UserError as error:
        notices.error(str(error))


@st.dialog("Keep this paper", width="medium", on_dismiss="rerun")
def _keep(draft: Draft, task: str) -> None:
    with st.form("keeping", border=False):
        dataset = st.text_input("In the dataset", "pasted").strip()
        paper = _corrected(draft.paper, folded=True)
        if fitted_to(paper, task) is not paper:
            part = "body" if paper.abstract else "abstract"
            notices.aside(f"Its text is kept as the paper's {part}, which is what the {task} task summarises.")
        if not st.form_submit_button("Keep", type="primary"):
            return
    try:
        with st.spinner("Storing the paper and its summaries…"):
            kept = keep_for(task, paper, dataset, draft.corrected(paper).summaries(), edited=draft.edited)
    except UserError as error:
        notices.error(str(error))
        return
    st.session_state["draft"] = None
    embedded.forget_drafts()
    task = task if task in kept.unshown else next(iter(kept.unshown))
    url.go("compare", {"dataset": dataset, "task": task, "paper": kept.paper, "run": kept.unshown[task]})
