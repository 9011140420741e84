"""Sets a rater's answers on a practice paper beside the owner's. It names no system and no other person."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.labels.questions import Question, Value, turned
from engine.labels.review_state import review_state
from engine.labels.reviews import Label
from engine.store.connection import Location, connect
from engine.studies.blind import paper_at
from engine.studies.invitations import Guest
from engine.studies.questionnaire import Asked
from engine.studies.responses import DONE, Response, load_responses
from engine.studies.sheet import Blinded, letter, load_sheet, shuffled
from engine.studies.study import Study
from engine.studies.wording import answer_in_words, labels_in_words


class Comparison(NamedTuple):
    subject: str  # the summary's letter, and the question
    text: str  # the summary or the sentence that was judged
    own: list[str]
    owners: list[str]
    agrees: bool


def feedback(guest: Guest, place: int, db: Location = None) -> list[Comparison]:
    """Compares the answers on the paper at a place in the queue. Until the rater has finished it, there are none."""
    study = guest.study
    with connect(db) as connection:
        paper = paper_at(connection, guest, place)
        finished = [one for one in load_responses(connection, study, [paper]) if one.state == DONE]
        sheet = load_sheet(connection, study, paper, {one: one for one in shuffled(study, paper, guest.annotator)})
    own = next((one for one in finished if one.person_id == guest.person_id and not one.adjudication), None)
    owner = next((one for one in finished if one.adjudication), None)
    if not (paper.practice and own and owner):
        return []
    shown = {one.handle: (letter(index), one) for index, one in enumerate(sheet.summaries)}
    found = []
    for summary_id, (name, summary) in shown.items():
        if study.design.marks_errors:
            found.append(_compare_labels(study, name, summary, own, owner, db))
        questions = [one for one in sheet.asked if one.summary_id == summary_id]
        found += [
            _compare_answers(study.design.all_questions[one.question], one, shown, own, owner) for one in questions
        ]
    return found


def _compare_labels(
    study: Study, name: str, summary: Blinded, own: Response, owner: Response, db: Location
) -> Comparison:
    def labels(response: Response) -> list[Label]:
        state = review_state([summary.handle], study.context(response.adjudication), response.annotator, db)
        marks = [Label(*(one[field] for field in Label._fields)) for one in state["labels"] if not one["deleted"]]
        seen = summary.text.content
        return [one._replace(quote=seen[one.start : one.end]) if one.target == "summary" else one for one in marks]

    def all_found_in(wanted: Sequence[Label], others: Sequence[Label]) -> bool:
        return all(
            any(
                (one.type, one.target) == (two.type, two.target) and one.start < two.end and two.start < one.end
                for two in others
            )
            for one in wanted
            if study.taxonomy[one.type].error
        )

    ours, theirs = labels(own), labels(owner)
    agrees = all_found_in(ours, theirs) and all_found_in(theirs, ours)
    said = [labels_in_words(one, study.taxonomy) for one in (ours, theirs)]
    return Comparison(f"{name}: errors", summary.text.content, said[0], said[1], agrees)


def _compare_answers(
    question: Question, asked: Asked, shown: Mapping[int, tuple[str, Blinded]], own: Response, owner: Response
) -> Comparison:
    def answer(response: Response) -> Value:
        if asked.other_id is None or asked.summary_id < asked.other_id:
            return response.answers[asked]
        return turned(response.answers[asked._replace(summary_id=asked.other_id, other_id=asked.summary_id)])

    name, summary = shown[asked.summary_id]
    names = [name] if asked.other_id is None else [name, shown[asked.other_id][0]]
    text = summary.text.content if asked.sentence is None else summary.text.sentences[asked.sentence]
    ours, theirs = ([answer_in_words(question, answer(one), names)] for one in (own, owner))
    subject = f"{' or '.join(names)}: {question.prompt or question.name}"
    return Comparison(subject, text if asked.other_id is None else "", ours, theirs, ours == theirs)
