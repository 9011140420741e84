"""Finds where a study's raters disagree. The owner's verdict is a review of its own, and changes none of theirs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from engine.labels.questions import Value
from engine.labels.reviews import Review
from engine.labels.taxonomy import Taxonomy
from engine.store.connection import Location
from engine.studies.questionnaire import Asked
from engine.studies.responses import SKIPPED, Response
from engine.studies.sheet import Sheet, owners_sheet
from engine.studies.study import Item, Study, StudyPaper
from engine.studies.work import Work, load_work

Place = tuple[str, str, tuple[int, int]]  # a target, a type, and a word of the summary or a passage elsewhere

_ASPECTS = ("the errors marked", "the omitted passages", "severity")


@dataclass(frozen=True)
class Opinion:
    """What one person said about one summary."""

    annotator: str
    review: Review | None  # where the study marks errors
    answers: dict[Asked, Value]
    counts: bool  # not on a practice paper, on one that they skipped, or if they are left out

    @property
    def done(self) -> bool:
        return self.review is not None and self.review.done


@dataclass(frozen=True)
class Case:
    """A summary, with its raters' opinions and the owner's, who may have settled it under several names."""

    paper: StudyPaper
    item: Item
    raters: list[Opinion]
    owners: list[Opinion]
    taxonomy: Taxonomy

    @property
    def differences(self) -> list[str]:
        """Names all that the raters differ on."""
        questions = dict.fromkeys(asked.question for asked in self.disputed_answers)
        return [*_differing_labels(self.raters, self.taxonomy), *questions]

    @property
    def disputed_answers(self) -> list[Asked]:
        return _differing_answers(self.raters)

    @property
    def disputed(self) -> bool:
        return bool(self.differences)

    @property
    def needs_verdict(self) -> bool:
        """Whether settling takes a verdict on errors. It does not where the raters differ on answers alone."""
        return bool(_differing_labels(self.raters, self.taxonomy)) or not self.disputed_answers

    @property
    def settled(self) -> bool:
        """Whether the owner has had a say on all that the raters differ on."""
        if self.needs_verdict and not any(one.done for one in self.owners):
            return False
        return all(any(asked in one.answers for one in self.owners) for asked in self.disputed_answers)

    @property
    def owners_differ(self) -> bool:
        return bool(_differing_labels(self.owners, self.taxonomy) or _differing_answers(self.owners))


def load_cases(study: Study, db: Location = None) -> list[Case]:
    """Returns every summary that people judge, in the study's order."""
    return cases_of(load_work(study, db, with_practice=True))


def cases_of(work: Work) -> list[Case]:
    raters = _opinions(work, (one for one in work.responses if not one.adjudication))
    owners, taxonomy = _opinions(work, work.by_owner), work.study.taxonomy
    return [
        Case(paper, item, raters[item.id], owners[item.id], taxonomy) for paper in work.papers for item in paper.judged
    ]


def _opinions(work: Work, responses: Iterable[Response]) -> defaultdict[int, list[Opinion]]:
    """Returns opinions by summary. A preference is a matter of two summaries, and nobody settles it."""
    found = defaultdict(list)
    for response in sorted(responses, key=lambda one: one.annotator):
        left_out = not response.adjudication and response.annotator in work.study.design.left_out
        counts = not (left_out or response.paper.practice or response.state == SKIPPED)
        given = [asked for asked in response.asked if asked in response.answers and asked.other_id is None]
        for item in response.paper.judged:
            review = work.reviews.get((response.annotator, response.adjudication, item.id))
            answers = {asked: response.answers[asked] for asked in given if asked.summary_id == item.id}
            if answers or (review and (review.done or review.marks)):
                found[item.id].append(Opinion(response.annotator, review, answers, counts))
    return found


def _differing_answers(opinions: Sequence[Opinion]) -> list[Asked]:
    given = defaultdict(set)
    for opinion in (one for one in opinions if one.counts):
        for asked, value in opinion.answers.items():
            given[asked].add(value)
    return [asked for asked, values in given.items() if len(values) > 1]


def _differing_labels(opinions: Sequence[Opinion], taxonomy: Taxonomy) -> list[str]:
    views = [_errors(one.review, taxonomy) for one in opinions if one.review and one.done and one.counts]
    if len(views) < 2:
        return []
    places = {place for view in views for place in view}
    unshared = {place[0] for place in places if not all(place in view for view in views)}
    differs = [
        "summary" in unshared,
        bool(unshared - {"summary"}),
        any(len({view[place] for view in views if place in view}) > 1 for place in places),
    ]
    return [aspect for aspect, found in zip(_ASPECTS, differs, strict=True) if found]


def _errors(review: Review, taxonomy: Taxonomy) -> dict[Place, frozenset[str | None]]:
    """Returns the severities of the errors at each place that has any."""
    words = [word.span() for word in re.finditer(r"\S+", review.text)]
    severities: defaultdict[Place, frozenset[str | None]] = defaultdict(frozenset)
    for mark in (mark for mark in review.marks if taxonomy[mark.type].error):
        touched = [(start, end) for start, end in words if start < mark.end and mark.start < end]
        for span in touched if mark.target == "summary" else [(mark.start, mark.end)]:
            severities[mark.target, mark.type, span] |= {mark.severity}
    return dict(severities)


def sheet_of(study: Study, case: Case, db: Location = None) -> Sheet:
    """Returns the page for settling one summary, with the questions that raters answered.

    Where they are asked one at a time, only those in dispute are.
    """
    as_written = replace(study, design=replace(study.design, uniform_case=False))
    sheet = owners_sheet(as_written, case.paper.position, db)
    summaries = [one for one in sheet.summaries if one.handle == case.item.id]
    answered = {asked for opinion in (*case.raters, *case.owners) for asked in opinion.answers}
    wanted = answered if study.design.marks_errors else case.disputed_answers or answered
    return replace(sheet, summaries=summaries, asked=[one for one in sheet.asked if one in wanted])
