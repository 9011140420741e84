"""Applies a person's changes to their reviews. Each is committed with its author and time, and applies once.

A change is {"id", "annotator", "summary"} with one of:

    {"label": id, "set": {field: value}}   only the fields that it alters, so that two tabs do not undo each other
    {"clean": bool}    {"skip": bool}    {"best": bool}
    {"question": name, "value": an answer, or null to withdraw it}

An answer about a sentence also has "sentence", an index from 0, and a preference has "other", the second summary.
"rating" is another word for "question".

A label's field "text" counts among the texts of its target, and so is 0 unless there are several references.
"made" is when the person made the change, in milliseconds since 1970. Of two edits of one thing, the newer stands.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, Row

from db import reviews, runs, studies
from db.changes import made_since
from engine.errors import UserError
from engine.labels.context import LabellingContext, texts_to_mark
from engine.labels.judgements import check_unit, store_answer, stored_answer
from engine.labels.newer_edits import still_current
from engine.labels.taxonomy import has_error
from engine.names import check_name
from engine.store.change_time import made_at
from engine.store.connection import Location, connect
from engine.store.datasets import scopes
from engine.store.texts import load_texts
from engine.text import Text
from engine.text.tasks import Task
from engine.text.text import storable

Change = Mapping[str, Any]
Fields = dict[str, Any]

_TYPED = {"text": int, "target": str, "start": int, "end": int, "quote": str, "type": str, "note": str, "deleted": bool}
_IDENTITY = ("text_id", "target", "start", "end", "type")
_OF_UNIT = ("sentence", "other")
_NEW: Fields = {"text": 0, "severity": None, "note": "", "deleted": False, "origin": "manual"}


def apply_changes(
    changes: Sequence[Change], context: LabellingContext | None = None, db: Location = None
) -> dict[str, str]:
    """Returns the reason for each change that was refused, by its id."""
    if not changes:
        return {}
    tasks = {scope.task_id: scope.task for scope in scopes(db)}
    with connect(db, write=True) as connection:
        return apply_changes_in(connection, changes, context or LabellingContext(), tasks, lambda summary: summary)


def apply_changes_in(
    connection: Connection,
    changes: Sequence[Change],
    context: LabellingContext,
    tasks: Mapping[int, Task],
    shown: Callable[[Text], Text],
) -> dict[str, str]:
    """Does what `apply_changes` does, inside a transaction that is already open.

    `tasks` go by their ids, and `shown` gives a summary as the person saw it.
    """
    editor, refused = _Editor(connection, context, tasks, shown), {}
    for change in changes:
        try:
            with connection.begin_nested():
                editor.apply(change)
        except UserError as error:
            refused[storable(str(change.get("id")))] = str(error)
    return refused


@dataclass(frozen=True)
class _Editor:
    connection: Connection
    context: LabellingContext
    tasks: Mapping[int, Task]
    shown: Callable[[Text], Text]

    def apply(self, change: Change) -> None:
        connection, context, key = self.connection, self.context, _typed(change, "id", str)
        if reviews.is_logged(connection, key):
            return
        summary = runs.summary(connection, _typed(change, "summary", int))
        if summary is None or (
            context.study_id and studies.judged_id(connection, context.study_id, summary.id) != summary.id
        ):
            raise UserError("That summary is not one that can be labelled here.")
        if context.study_id is None:
            context = LabellingContext.of_task(connection, summary.task_id)
        replace(self, context=context)._apply_to(summary, key, change)

    def _apply_to(self, summary: Row, key: str, change: Change) -> None:
        connection, context = self.connection, self.context
        check_name("annotator", annotator := _typed(change, "annotator", str))
        person_id = reviews.add_person(connection, annotator)
        review = reviews.open_review(connection, person_id, summary.id, context.study_id, context.adjudication)
        made = made_at(change)
        change = still_current(change, summary.id, made_since(connection, review, summary.paper_id, made))
        if not change:
            return
        had_errors = self._has_errors(review)
        label_id = None
        if "label" in change:
            label_id, before, after = self._edit_label(change, review, summary)
            # Deleting the last error leaves a summary unreviewed: only a person can call it clean.
            has_errors = self._has_errors(review)
            verdict = {"status": "done" if has_errors else None, "clean": False} if has_errors or had_errors else {}
            reviews.change_review(connection, review.id, **verdict)
        elif "question" in change or "rating" in change:
            before, after = self._answer(change, review, summary)
        else:
            after = self._verdict(change, review, had_errors)
            before = {name: getattr(review, name) for name in after}
            if after.get("best"):
                reviews.withdraw_best(connection, review, summary.paper_id)
            reviews.change_review(connection, review.id, **after)
        reviews.log_change(
            connection,
            key=key,
            review_id=review.id,
            person_id=person_id,
            label_id=label_id,
            before=before,
            after=after,
            made_at=made,
        )

    def _has_errors(self, review: Row) -> bool:
        return has_error(self.context.taxonomy, reviews.label_types(self.connection, review.id))

    def _verdict(self, change: Change, review: Row, has_errors: bool) -> Fields:
        if "skip" in change:
            skipped = "skipped" if _typed(change, "skip", bool) else None
            return {"status": "done" if review.status == "done" else skipped}
        if "best" in change and self.context.best:
            return {"best": _typed(change, "best", bool)}
        clean = _typed(change, "clean", bool)
        if clean and has_errors:
            raise UserError("The summary has errors marked. Delete those first.")
        return {"status": "done" if clean or has_errors else None, "clean": clean}

    def _answer(self, change: Change, review: Row, summary: Row) -> tuple[Fields, Fields]:
        name = _typed(change, "question" if "question" in change else "rating", str)
        if name not in self.context.questions:
            raise UserError(f"There is no question {name!r} here.")
        question = self.context.questions[name]
        sentence, other = (None if change.get(one) is None else _typed(change, one, int) for one in _OF_UNIT)
        check_unit(self.connection, question, summary, self.context.study_id, sentence, other)
        value = None if change.get("value") is None else question.checked(change["value"])
        earlier = stored_answer(self.connection, review, name, sentence, other)
        store_answer(self.connection, review, name, value, sentence, other)
        asked = {"question": name, "sentence": sentence, "other": other}
        return asked | {"value": earlier}, asked | {"value": value}

    def _edit_label(self, change: Change, review: Row, summary: Row) -> tuple[int, Fields | None, Fields]:
        connection, task, key = self.connection, self.tasks[summary.task_id], _typed(change, "label", str)
        known, before = reviews.label(connection, key), None
        if known and known.review_id != review.id:
            raise UserError("That label is somebody else's.")
        if known:
            before = {name: getattr(known, name) for name in {*_TYPED, *_NEW} - {"text"}}
            before["text"] = texts_to_mark(connection, summary, task, known.target).index(known.text_id)
        given = (before or _NEW) | _typed(change, "set", dict)
        after = {name: _typed(given, name, kind) for name, kind in _TYPED.items()}
        after |= {"severity": given["severity"], "origin": given["origin"]}
        origins = {"manual", "suggestion", known and known.origin, after["deleted"] and "dismissed"}
        if _typed(after, "origin", str) not in origins:
            raise UserError("The change has no valid 'origin'.")
        text_ids = texts_to_mark(connection, summary, task, after["target"])
        if not 0 <= after["text"] < len(text_ids):
            raise UserError("The label points at a text that this paper does not have.")
        text_id = text_ids[after["text"]]
        text, span = load_texts(connection, [text_id])[text_id], slice(after["start"], after["end"])
        if after["target"] == "summary" and self.shown(text).content[span] == after["quote"]:
            after["quote"] = text.content[span]
        values = self.context.checked(after, text.content)
        values |= {"text_id": text_id, "deleted": after["deleted"], "origin": after["origin"]}
        self._refuse_twin(review, known, values)
        if not known:
            return reviews.add_label(connection, key=key, review_id=review.id, **values), None, after
        reviews.change_label(connection, known.id, **values)
        return known.id, before, after

    def _refuse_twin(self, review: Row, known: Row | None, values: Fields) -> None:
        """Two labels of one type on one span would count as two errors. Twins that are stored can still be edited."""

        def is_same(label: Row) -> bool:
            return not label.deleted and all(getattr(label, name) == values[name] for name in _IDENTITY)

        is_new = not (values["deleted"] or (known and is_same(known)))
        if is_new and any(map(is_same, reviews.labels_of_review(self.connection, review.id))):
            raise UserError(f"You have labelled these words {values['type']} already.")


def _typed(fields: Change, name: str, kind: type) -> Any:
    value = fields.get(name)
    if type(value) is not kind or (isinstance(value, int) and abs(value) >= 2**31):
        raise UserError(f"The change has no valid {name!r}.")
    return storable(value) if isinstance(value, str) else value
