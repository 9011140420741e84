"""Shows a study's paper to somebody who judges it: in the reader, or else one question at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import streamlit as st

from dashboard.components import component
from dashboard.routes import sheets
from dashboard.widgets import reader
from engine.hashing import digest
from engine.labels.questions import Question
from engine.studies.adjudication import Case, Opinion
from engine.studies.questionnaire import Asked
from engine.studies.sheet import Blinded, Sheet, letter
from engine.studies.study import Study
from engine.studies.wording import answer_in_words, labels_in_words
from engine.support.evidence import find_evidence

Drawn = dict[str, Any]
Named = Mapping[int, tuple[str, Blinded]]  # each summary with the name that it is shown under, by its handle

_KEY = "questionnaire"
_DIGITS = "1234567890"


def show(study: Study, sheet: Sheet, review: reader.Review) -> None:
    """Shows the summaries under letters."""
    title = sheet.title or f"Paper {(review.position or 0) + 1}"
    sheet = replace(sheet, title=f"Practice: {title}" if sheet.practice else title)
    named = {one.handle: (letter(place), one) for place, one in enumerate(sheet.summaries)}
    if study.design.marks_errors:
        reader.show(_with_questions(sheets.blinded(study, sheet), study, sheet, named), review)
    else:
        _show_questionnaire(sheet, [_step(study, sheet, asked, named) for asked in sheet.asked], review)


def show_case(study: Study, sheet: Sheet, case: Case, review: reader.Review) -> None:
    """Shows one summary with all that its raters said, for the owner to settle."""
    named = {one.handle: ("The summary", one) for one in sheet.summaries}
    if not study.design.marks_errors:
        steps = [_step(study, sheet, one, named) | {"opinions": _opinions(study, case, one)} for one in sheet.asked]
        _show_questionnaire(sheet, steps, review)
        return
    raters = {one.annotator: one for one in case.raters if one.review}
    paper = sheets.to_settle(study, sheet, [one.review for one in raters.values() if one.review])
    for card in (card for card in paper["cards"] if "fixed" in card):
        card["said"] = " · ".join(_in_words(study, raters[card["name"]]))
    reader.show(_with_questions(paper, study, sheet, named), review)


def _opinions(study: Study, case: Case, asked: Asked) -> list[str]:
    question, given = study.design.all_questions[asked.question], [one for one in case.raters if asked in one.answers]
    return [f"{one.annotator}: {answer_in_words(question, one.answers[asked])}" for one in given if one.counts]


def _in_words(study: Study, opinion: Opinion) -> list[str]:
    """Says what a rater's marks alone do not: severities, omitted passages and answers."""
    marks = opinion.review.marks if opinion.review else ()
    unseen = [one for one in marks if study.taxonomy[one.type].error and (one.severity or one.target != "summary")]
    lines = labels_in_words(unseen, study.taxonomy) if unseen else []
    for asked, value in opinion.answers.items():
        lines.append(f"{asked.question}: {answer_in_words(study.design.all_questions[asked.question], value)}")
    return lines if opinion.counts else [*lines, "Not counted in the report"]


def _with_questions(paper: Drawn, study: Study, sheet: Sheet, named: Named) -> Drawn:
    for card in paper["cards"]:
        card["questions"] = [
            _control(study, one, named) for one in sheet.asked if one.summary_id == card.get("summary")
        ]
    return paper


def _control(study: Study, asked: Asked, named: Named) -> Drawn:
    question = study.design.all_questions[asked.question]
    names = [named[handle][0] for handle in (asked.summary_id, asked.other_id) if handle is not None]
    options = [
        {
            "value": value,
            "label": str(value) if question.kind == "scale" else answer_in_words(question, value, names),
            "words": question.wording.get(value, "") if question.kind == "scale" else "",
            "key": key,
        }
        for value, key in zip(question.options, _keys(question), strict=False)
    ]
    subject = {"summary": asked.summary_id, "sentence": asked.sentence, "other": asked.other_id}
    about = {"question": question.name, "prompt": question.prompt or question.name}
    return subject | about | {"options": options, "low": question.low, "high": question.high}


def _keys(question: Question) -> list[str]:
    """Returns each answer's key. A point of a scale has its own digit or none, never another point's."""
    if question.kind == "yes-no":
        return ["y", "n"]
    if question.kind == "scale":
        tenth = {10: "0"} if 0 not in question.options else {}
        return [str(point) if point in range(10) else tenth.get(int(point), "") for point in question.options]
    return [_DIGITS[place : place + 1] for place in range(len(question.options))]


def _step(study: Study, sheet: Sheet, asked: Asked, named: Named) -> Drawn:
    if asked.sentence is None:
        judged = [named[handle] for handle in (asked.summary_id, asked.other_id) if handle is not None]
        shown: Drawn = {"passages": [{"name": name, "text": summary.text.content} for name, summary in judged]}
    else:
        name, summary = named[asked.summary_id]
        *earlier, sentence = summary.text.sentences[: asked.sentence + 1]
        passage = {"name": f"{name}, sentence {asked.sentence + 1}", "text": sentence, "before": "".join(earlier[-1:])}
        shown = {"passages": [passage], "evidence": find_evidence(sentence, sheet.source)}
    return _control(study, asked, named) | shown


def _show_questionnaire(sheet: Sheet, steps: Sequence[Drawn], review: reader.Review) -> None:
    source = sheet.source
    paper = {
        "title": sheet.title or "Untitled paper",
        "source": {
            "content": source.content,
            "spans": source.spans,
            "sections": [s._asdict() for s in source.sections],
        },
        "references": [text.content for text in sheet.references],
        "summaries": [one.handle for one in sheet.summaries],
        "steps": steps,
    }
    fields = ("database", "route", "position", "reviewed", "total")
    terms = {name: getattr(review, name) for name in fields} | {"study": review.study or None}
    answered = st.session_state.setdefault(f"{_KEY}-requests", 0)

    def asked() -> None:
        if request := st.session_state[_KEY].request:
            st.session_state[f"{_KEY}-requests"] = answered + 1  # so that an answer with the same paper is seen as one
            review.go(request["go"])

    key = digest([paper, review.database, review.route, review.study.get("guidelines"), answered])
    _questionnaire()(key=_KEY, data={"key": key, "paper": paper, "review": terms}, on_request_change=asked)


@cache
def _questionnaire() -> Any:
    return component("questionnaire/questionnaire", styled_as=["reader/reader", "questionnaire/questions"])
