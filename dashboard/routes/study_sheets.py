"""Turns a study's paper into what the reader draws: blinded for an annotator, or with each rater's view to settle."""

from collections.abc import Mapping
from dataclasses import replace

from dashboard.palette import Look
from dashboard.routes import claims, payloads, sheets
from dashboard.routes.payloads import Card, Finding, Maker, Paper, Terms
from dashboard.routes.sheets import OpenPaper
from engine.labels.questions import Question
from engine.labels.reviews import Label
from engine.studies.adjudication import Case, Opinion
from engine.studies.questionnaire import Asked
from engine.studies.sheet import Blinded, Sheet, letter
from engine.studies.study import Study
from engine.studies.wording import answer_in_words, labels_in_words
from engine.support.evidence import find_evidence

_NEUTRAL, _SETTLED = Look("#5f7fa3", "", ""), Look("#009e73", "", "")
_DIGITS = "1234567890"


def terms(study: Study, database: str, route: str, annotator: str | None = None) -> Terms:
    """With an `annotator` they are a queue's, and without the owner's."""
    design = study.design
    made: Terms = {**sheets.terms(database, route, study.taxonomy if design.marks_errors else {}), "whole": True}
    return {**made, "annotator": annotator, "guidelines": design.guidelines, "best": design.best} if annotator else made


def blinded(study: Study, sheet: Sheet, number: int) -> OpenPaper:
    """Shows the summaries under letters. Not even the study's name is in it, since that may name systems."""
    suggested = study.taxonomy if study.design.suggestions else None
    cards, checkable = sheets.references(sheet.references), {}
    for index, text in enumerate(sheet.references):
        checkable[cards[index]["key"]] = claims.Checkable(text, sheet.source, reference=index)
    for place, one in enumerate(sheet.summaries):
        cards.append({**_card(letter(place), one), "findings": claims.suggestions(one.text, sheet.source, suggested)})
        checkable[cards[-1]["key"]] = claims.Checkable(one.text, sheet.source, taxonomy=suggested)
    title = "Practice: " * sheet.practice + (sheet.title or f"Paper {number}")
    paper = _paper(study, replace(sheet, title=title), number, cards)
    paper["checkable"] = study.design.model_verdicts
    return OpenPaper(paper, checkable if paper["checkable"] else {}, study.scope.dataset_id)


def to_settle(study: Study, sheet: Sheet, case: Case) -> OpenPaper:
    """Shows one summary with all that its raters said."""
    (summary,) = sheet.summaries
    views = [_raters_view(study, sheet, one) for one in case.raters if one.review]
    own = _card("Settled" if study.design.marks_errors else "The summary", summary, _SETTLED)
    own["optional"] = not case.needs_verdict
    paper = _paper(study, sheet, case.item.id, [*sheets.references(sheet.references), *views, own])
    for asked, drawn in zip(sheet.asked, paper["questions"], strict=True):
        question, given = study.design.all_questions[asked.question], (one for one in case.raters if one.counts)
        drawn["required"] = asked in case.disputed_answers
        drawn["opinions"] = [
            f"{one.annotator}: {answer_in_words(question, one.answers[asked])}" for one in given if asked in one.answers
        ]
    return OpenPaper(paper, {})


def _paper(study: Study, sheet: Sheet, place: int, cards: list[Card]) -> Paper:
    names = {card["summary"]: card["name"] for card in cards if "summary" in card}
    return Paper(
        id=str(place),
        name="",
        title=sheet.title or "Untitled paper",
        part=study.scope.task.source,
        source=sheets.drawn(sheet.source),
        metadata={},
        unmarked=True,
        checkable=False,
        cards=cards,
        questions=[_asked(study.design.all_questions[one.question], one, sheet, names) for one in sheet.asked],
    )


def _card(name: str, summary: Blinded, look: Look = _NEUTRAL) -> Card:
    card = sheets.card(name, look, sheets.drawn(summary.text, layout=summary.layout), summary.handle)
    return {**card, "alignment": summary.alignment, "remark": "" if summary.text else "The summary is empty."}


def _raters_view(study: Study, sheet: Sheet, opinion: Opinion) -> Card:
    marks = opinion.review.marks if opinion.review else ()
    # What the marks alone do not show: severities, omitted passages and answers.
    unseen = [one for one in marks if study.taxonomy[one.type].error and (one.severity or one.target != "summary")]
    said = labels_in_words(unseen, study.taxonomy) if unseen else []
    for asked, value in opinion.answers.items():
        said.append(f"{asked.question}: {answer_in_words(study.design.all_questions[asked.question], value)}")
    said += [] if opinion.counts else ["Not counted in the report"]
    answers: list[payloads.Answer] = [{**_subject(asked), "value": value} for asked, value in opinion.answers.items()]
    card = _card(opinion.annotator, sheet.summaries[0])
    del card["summary"]
    card["findings"] = [_finding(one, opinion.annotator, sheet) for one in marks]
    return {**card, "rater": payloads.Rater(done=opinion.done, said=" · ".join(said), answers=answers)}


def _finding(label: Label, annotator: str, sheet: Sheet) -> Finding:
    quoted = [text.content[label.start : label.end] for text in sheet.references if label.target == "reference"]
    finding = claims.finding((label.start, label.end), label.type, Maker(kind="person", name=annotator), label.note, ())
    number = quoted.index(label.quote) if label.quote in quoted else 0
    return {**finding, "target": label.target, "text": number, "severity": label.severity}


def _subject(asked: Asked) -> payloads.Subject:
    return {
        "question": asked.question,
        "summary": asked.summary_id,
        "sentence": asked.sentence,
        "other": asked.other_id,
    }


def _asked(question: Question, asked: Asked, sheet: Sheet, names: Mapping[int, str]) -> payloads.Asked:
    pair = [names[handle] for handle in (asked.summary_id, asked.other_id) if handle is not None]
    options = [
        payloads.Option(
            value=value,
            label=str(value) if question.kind == "scale" else answer_in_words(question, value, pair),
            words=question.wording.get(value, "") if question.kind == "scale" else "",
            key=key,
        )
        for value, key in zip(question.options, _keys(question), strict=False)
    ]
    text = next(one.text for one in sheet.summaries if one.handle == asked.summary_id)
    return {
        **_subject(asked),
        "prompt": question.prompt or question.name,
        "options": options,
        "low": question.low,
        "high": question.high,
        "required": True,
        "evidence": None if asked.sentence is None else find_evidence(text.sentences[asked.sentence], sheet.source),
        "opinions": [],
    }


def _keys(question: Question) -> list[str]:
    """Returns each answer's key. A point of a scale has its own digit or none, never another point's."""
    if question.kind == "yes-no":
        return ["y", "n"]
    if question.kind == "scale":
        tenth = {10: "0"} if 0 not in question.options else {}
        return [str(point) if point in range(10) else tenth.get(int(point), "") for point in question.options]
    return [_DIGITS[place : place + 1] for place in range(len(question.options))]
