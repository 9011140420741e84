"""What each task learns from a paper."""

from collections.abc import Callable, Iterator

from engine.analysis.alignment import align
from engine.metrics.overlap import overlap
from engine.text import Paper
from train.medline_marks import without_marks
from train.pair_file import Pair

# A target that its source does not support would teach the rewriter to invent.
LEAST_OVERLAP = 0.6


def title_pairs(paper: Paper) -> Iterator[Pair]:
    paper = without_marks(paper)
    title = paper.title.content.rstrip(".")  # MEDLINE closes a title with a full stop
    if paper.abstract and title.strip():
        yield paper.abstract.content.strip(), title


def abstract_pairs(paper: Paper) -> Iterator[Pair]:
    if paper.body and paper.abstract:
        yield paper.body.content, paper.abstract.content


def rewrite_pairs(paper: Paper) -> Iterator[Pair]:
    """Each sentence of the abstract, from its nearest sentence of the body."""
    if paper.body and paper.abstract:
        for target, nearest in zip(paper.abstract.sentences, align(paper.abstract, paper.body), strict=True):
            source = "" if nearest is None else paper.body.sentences[nearest]
            if (overlap(target, source) or 0) >= LEAST_OVERLAP:
                yield source, target


PAIRS: dict[str, tuple[Callable[[Paper], Iterator[Pair]], str]] = {
    "title": (title_pairs, "an abstract and a title"),
    "abstract": (abstract_pairs, "a body and an abstract"),
    "rewrite": (rewrite_pairs, "a body and an abstract"),
}
