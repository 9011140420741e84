"""Decides which of people's work a study's figures count."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from engine.labels.questions import Value
from engine.labels.reviews import Review, load_reviews
from engine.store.connection import Location, connect
from engine.studies.questionnaire import Asked
from engine.studies.responses import SKIPPED, Response, load_responses
from engine.studies.study import Study, StudyPaper, load_papers
from engine.text import Text
from engine.writers.subject import Subject


@dataclass(frozen=True)
class Work:
    """All that people have said about a study's papers."""

    study: Study
    papers: list[StudyPaper]
    responses: list[Response]
    reviews: dict[tuple[str, bool, int], Review]  # with their labels; by author, adjudication and summary

    @property
    def subject(self) -> Subject:
        scope = self.study.scope
        return Subject(scope.dataset, scope.task.name, len(self.papers), chosen=[f"in the study {self.study.name}"])

    @property
    def by_raters(self) -> list[Response]:
        """The responses of the raters who are not left out, finished or not."""
        return [one for one in self.responses if not (one.adjudication or one.annotator in self.study.design.left_out)]

    @property
    def counted(self) -> list[Response]:
        """The responses that the figures count, by their authors' names."""
        return sorted((one for one in self.by_raters if one.covers_every_summary), key=lambda one: one.annotator)

    @property
    def by_owner(self) -> list[Response]:
        return sorted((one for one in self.responses if one.adjudication), key=lambda one: one.annotator)

    def why_not_counted(self, response: Response) -> str | None:
        """Says in a word why the raters' figures leave a response out, if they do."""
        if response.paper.practice:
            return "practice"
        if response.adjudication:
            return "settling"
        if response.annotator in self.study.design.left_out:
            return "left out"
        if response.covers_every_summary:
            return None
        return "skipped" if response.state == SKIPPED else "unfinished"

    def verdicts(self, responses: Iterable[Response]) -> list[Review]:
        """Returns the responses' reviews that mark an error or find none."""
        keys = [(one.annotator, one.adjudication, item.id) for one in responses for item in one.paper.judged]
        return [self.reviews[key] for key in keys if key in self.reviews and self.reviews[key].done]


def load_work(study: Study, db: Location = None, with_practice: bool = False) -> Work:
    with connect(db) as connection:
        papers = [paper for paper in load_papers(connection, study) if with_practice or not paper.practice]
        responses = load_responses(connection, study, papers)
    reviews = load_reviews(study.scope.task_id, study.id, db) if study.design.marks_errors else []
    if study.design.plain_text:
        reviews = [_as_shown(one, study) for one in reviews]
    return Work(study, papers, responses, {(one.annotator, one.adjudication, one.summary_id): one for one in reviews})


def _as_shown(review: Review, study: Study) -> Review:
    """Words that nobody saw must count in no rate and no agreement."""
    shown = study.design.shown(Text(review.text, tuple((start, end) for start, end in review.sentences)))
    sentences = [span for span, sentence in zip(shown.spans, shown.sentences, strict=True) if sentence.strip()]
    return replace(review, text=shown.content, sentences=sentences)


def answers_in(responses: Iterable[Response]) -> dict[Asked, list[Value]]:
    """Returns everybody's answers to each thing that the study asks."""
    answers = defaultdict(list)
    for response in responses:
        for asked in response.asked:
            if asked in response.answers:
                answers[asked].append(response.answers[asked])
    return dict(answers)
