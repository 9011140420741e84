"""The dialogs that import labels and judgements: upload, see what would be stored, import."""

from collections.abc import Callable, Iterator
from html import escape
from io import BytesIO
from typing import Any

import streamlit as st

from dashboard.widgets import downloads, notices
from engine.errors import UserError
from engine.labels.formats import FORMATS, import_label_files
from engine.labels.judgement_import import JudgementImport, import_judgement_files
from engine.labels.question_file import parse_question, read_questions
from engine.labels.taxonomy_file import read_taxonomy
from engine.progress import Outcome
from engine.readers.files import File, stop, unpack
from engine.remarks import collecting_warnings
from engine.store.datasets import Scope
from engine.studies.study import list_studies

_PROBLEMS_SHOWN = 5


@st.dialog("Import labels", width="medium", on_dismiss="rerun")
def labels(scope: Scope) -> None:
    form = st.radio("Format", list(FORMATS), format_func=lambda name: FORMATS[name].title, horizontal=True)
    upload = st.file_uploader("File")
    with st.expander("Names, own types and deleted labels"):
        defaults = {"dataset": scope.dataset, "task": scope.task.name} | _names()
        restore, taxonomy = st.checkbox("Bring back deleted labels"), None
        if st.checkbox("It has types of its own"):
            taxonomy = st.file_uploader("Taxonomy", help="A table with the columns name, meaning, targets and error.")

    def store(dry_run: bool) -> Outcome:
        types = read_taxonomy(_files(taxonomy))
        return import_label_files(_files(upload), form, defaults, None, types, restore, dry_run)

    if upload:
        _preview_and_import(upload, store, (form, defaults, taxonomy and taxonomy.file_id, restore))


@st.dialog("Import judgements", width="medium", on_dismiss="rerun")
def judgements(scope: Scope) -> None:
    notices.aside(
        "A table with paper, system and annotator, and a column for each question; or with question and value. "
        "Add sentence where one sentence is judged, and other for a preference between two systems."
    )
    upload = st.file_uploader("File")
    study, lines, table = None, "", None
    if studies := [one.name for one in list_studies() if one.scope.task_id == scope.task_id]:
        study = st.selectbox("Study", [None, *studies], format_func=lambda name: name or "The file’s own, or none")
    with st.expander("Names, questions and stored answers"):
        names = _names()
        if not study:
            lines = st.text_area(
                "Questions", placeholder="Fluency=1-5\nRank=1-3,lower\nCorrect=yes/no\nTone=dry|lively"
            )
            table = st.file_uploader("Or a table of questions")
        first = st.selectbox(
            "First sentence",
            [None, 0, 1],
            format_func=lambda one: "As the file suggests" if one is None else f"Has the number {one}",
        )
        overwrite = st.checkbox("Replace stored answers")

    def store(dry_run: bool) -> Outcome:
        defined = [*read_questions(_files(table)), *(parse_question(one) for one in lines.splitlines() if one.strip())]
        place = (scope.dataset, scope.task.name, study, names["system"], names["annotator"])
        return import_judgement_files(_files(upload), JudgementImport(*place, defined, first, overwrite, dry_run))

    if upload:
        choices = (study, names, lines, table and table.file_id, first, overwrite)
        _preview_and_import(upload, store, choices, defines=bool(lines.strip() or table))


def _names() -> dict[str, str]:
    with st.container(horizontal=True):
        fields = ("annotator", "system")
        return {
            name: st.text_input(name.capitalize(), placeholder="For rows that name none").strip() for name in fields
        }


def _files(upload: Any) -> Iterator[File]:
    if upload:
        yield from unpack(upload.name, BytesIO(upload.getvalue()), stop)


def _preview_and_import(
    upload: Any, store: Callable[[bool], Outcome], choices: tuple[Any, ...], defines: bool = False
) -> None:
    """Tries the import once for each file and set of choices, and stores only when the button is pressed.

    An import that `defines` questions has something to store even if every answer is here already.
    """
    key = repr((upload.file_id, choices))
    try:
        if st.session_state.get("tried", [None])[0] != key:
            st.session_state["tried"] = (key, False, *_attempt(store, dry_run=True))
        shown = st.container()
        _, is_stored, outcome, warnings = st.session_state["tried"]
        button = st.empty()
        if not is_stored and button.button(
            "Import", type="primary", disabled=not (outcome.stored or defines), key="import"
        ):
            is_stored, (outcome, warnings) = True, _attempt(store, dry_run=False)
            st.session_state["tried"] = (key, is_stored, outcome, warnings)
            button.empty()
    except UserError as error:
        notices.error(str(error))
        return
    with shown:
        _show(outcome, warnings, is_stored)


def _attempt(store: Callable[[bool], Outcome], dry_run: bool) -> tuple[Outcome, list[str]]:
    with st.spinner("Reading…" if dry_run else "Importing…"), collecting_warnings() as logged:
        outcome = store(dry_run)
    problems = set(outcome.problems)
    return outcome, [line for line in logged if line not in problems]


def _show(outcome: Outcome, warnings: list[str], is_stored: bool) -> None:
    notices.info(
        f"{'Stored' if is_stored else 'To be stored'}: {outcome.stored:,}. Here already: {outcome.already_stored:,}. "
        f"Refused: {len(outcome.problems):,}."
    )
    for warning in warnings:
        st.html(f'<p class="notice notice-warning" role="note">{escape(warning)}</p>')
    for problem in outcome.problems[:_PROBLEMS_SHOWN]:
        notices.error(problem)
    if len(outcome.problems) > _PROBLEMS_SHOWN:
        downloads.button("All that was refused", "refused", ".txt", lambda: (f"{line}\n" for line in outcome.problems))
