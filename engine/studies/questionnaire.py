"""Works out what a study asks about a paper. The seed decides it, so every rater is asked the same."""

from typing import NamedTuple

from engine.hashing import digest
from engine.studies.design import Design
from engine.studies.study import Item, StudyPaper


class Asked(NamedTuple):
    """A question about one summary, one of its sentences, or two summaries. Of two, the lower id comes first."""

    question: str
    summary_id: int
    sentence: int | None = None
    other_id: int | None = None


def questionnaire(design: Design, paper: StudyPaper) -> list[Asked]:
    """Returns all that is asked about the paper: each summary's sentences, then the summary, and last the pairs."""
    questions = design.all_questions.values()
    asked = []
    for item in paper.judged:
        about_sentences = [one.name for one in questions if one.about == "sentence"]
        for sentence in _sentences(design, paper, item) if about_sentences else ():
            asked += [Asked(name, item.id, sentence) for name in about_sentences]
        asked += [Asked(one.name, item.id) for one in questions if one.about == "summary" and one.kind != "preference"]
    for question in (one for one in questions if one.kind == "preference"):
        asked += [Asked(question.name, first, None, second) for first, second in _pairs(design, paper)]
    return asked


def _sentences(design: Design, paper: StudyPaper, item: Item) -> list[int]:
    shuffled = sorted(item.sentences, key=lambda index: digest([design.seed, paper.name, item.system, index]))
    return sorted(shuffled[: design.sentences])


def _pairs(design: Design, paper: StudyPaper) -> list[tuple[int, int]]:
    """Pairs each summary with its two neighbours in a shuffled ring, which up to three summaries is every pair."""
    ring = [item.id for item in sorted(paper.judged, key=lambda item: digest([design.seed, paper.name, item.system]))]
    neighbours = zip(ring, ring[1:] + ring[:1], strict=True)
    return list(dict.fromkeys((min(pair), max(pair)) for pair in neighbours if pair[0] != pair[1]))
