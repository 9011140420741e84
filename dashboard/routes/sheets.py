"""Papers as reader.js draws them: compared openly, blinded for an annotator, or with each rater's view to settle."""

from collections.abc import Sequence
from typing import Any

from dashboard import palette
from dashboard.routes import claims
from dashboard.routes.open_papers import Checkable, offer, stored_support
from engine.analysis.alignment import novel_words
from engine.labels.reviews import Review
from engine.labels.taxonomy import TYPES, Taxonomy
from engine.metrics.scoring import TITLES
from engine.names import told_apart
from engine.pipeline.evaluation import Failure
from engine.pipeline.live import remarks_on
from engine.reports.paper_view import Entry, PaperView
from engine.studies.sheet import Blinded, Sheet, letter
from engine.studies.study import Study
from engine.text import Text
from engine.text.search import find_phrase

Drawn = dict[str, Any]

_NEUTRAL = {"colour": "#5f7fa3", "glyph": ""}


def compared(comparison: PaperView, suggestions: bool = False) -> Drawn:
    example = comparison.example
    source, look = example.source, palette.looks(entry.system for entry in comparison.entries)
    references = [
        card | {"novel": novel_words(text, source), "alignment": () if number else comparison.reference_alignment}
        for number, (card, text) in enumerate(zip(_references(example.references), example.references, strict=True))
    ]
    short = told_apart(look)
    cards = [
        _entry(entry, source, suggestions) | look[entry.system]._asdict() | {"short": short[entry.system]}
        for entry in comparison.entries
    ]
    return {
        "name": comparison.paper + " (an earlier revision)" * comparison.superseded,
        "title": comparison.title or comparison.paper,
        "part": example.task.source,
        "source": _text(source),
        "cards": references + cards,
        "claims": offer(source, _checkable(comparison, TYPES if suggestions else None)),
    }


def _checkable(comparison: PaperView, suggested: Taxonomy | None) -> list[Checkable | None]:
    """Lists the texts in the order of their cards. Of the references, only the first has stored scores."""
    source = comparison.example.source
    found: list[Checkable | None] = [
        Checkable(text, None if number else stored_support(comparison.reference_scores, text, source))
        for number, text in enumerate(comparison.example.references)
    ]
    for entry in comparison.entries:
        if isinstance(entry.result, Failure):
            found.append(None)
        else:
            text = entry.result.summary.text
            found.append(Checkable(text, stored_support(entry.result.scores, text, source), suggested))
    return found


def with_hits(paper: Drawn, phrase: str) -> Drawn:
    """Marks a phrase wherever the paper's source, references and summaries hold it."""

    def marked(text: Drawn) -> Drawn:
        return text | {"hits": find_phrase(text["content"], phrase)}

    cards = [card | {"text": marked(card["text"])} if "text" in card else card for card in paper["cards"]]
    return paper | {"source": marked(paper["source"]), "cards": cards}


def blinded(study: Study, sheet: Sheet) -> Drawn:
    suggested = study.taxonomy if study.design.suggestions else None
    cards = [
        _plain(letter(place), one)
        | {"suggestions": claims.suggestions(one.text, sheet.source, suggested) if suggested else []}
        for place, one in enumerate(sheet.summaries)
    ]
    paper = _unmarked(study, sheet, sheet.title, cards)
    if study.design.model_verdicts:
        summaries = [Checkable(one.text, taxonomy=suggested) for one in sheet.summaries]
        paper["claims"] = offer(sheet.source, [*map(Checkable, sheet.references), *summaries])
    return paper


def to_settle(study: Study, sheet: Sheet, raters: Sequence[Review]) -> Drawn:
    (summary,) = sheet.summaries
    views = [
        _plain(rater.annotator, summary)
        | {"summary": None, "fixed": _fixed(rater, sheet, study.taxonomy), "done": rater.done}
        for rater in raters
    ]
    return _unmarked(
        study, sheet, sheet.title or "Untitled paper", [*views, _plain("Settled", summary) | {"colour": "#009e73"}]
    )


def _unmarked(study: Study, sheet: Sheet, title: str, cards: list[Drawn]) -> Drawn:
    """With no highlight in the source, since where a summary comes from can give its system away."""
    about = {"name": study.name, "title": title, "part": study.scope.task.source, "unmarked": True}
    return about | {"source": _text(sheet.source), "cards": _references(sheet.references) + cards}


def _plain(name: str, summary: Blinded) -> Drawn:
    return {
        "name": name,
        "summary": summary.handle,
        "text": _text(summary.text),
        "alignment": summary.alignment,
        **_NEUTRAL,
    }


def _fixed(rater: Review, sheet: Sheet, taxonomy: Taxonomy) -> list[Drawn]:
    def text_of(start: int, end: int, quote: str) -> int:
        return next((index for index, text in enumerate(sheet.references) if text.content[start:end] == quote), 0)

    return [
        mark._asdict()
        | {
            "error": taxonomy[mark.type].error,
            "text": text_of(mark.start, mark.end, mark.quote) * (mark.target == "reference"),
        }
        for mark in rater.marks
    ]


def _text(text: Text, number: int = 0) -> Drawn:
    return {
        "number": number,
        "content": text.content,
        "spans": text.spans,
        "sections": [s._asdict() for s in text.sections],
    }


def _references(references: Sequence[Text]) -> list[Drawn]:
    return [
        {
            "name": f"Reference {number + 1}" if len(references) > 1 else "Reference",
            "reference": True,
            "text": _text(text, number),
            "alignment": (),
            **palette.REFERENCE._asdict(),
        }
        for number, text in enumerate(references)
    ]


def _entry(entry: Entry, source: Text, suggestions: bool) -> Drawn:
    card = {"name": entry.system, "ceiling": entry.ceiling}
    if isinstance(entry.result, Failure):
        return card | {"remark": entry.result.message, "alignment": ()}
    summary, alignment = entry.result.summary, entry.result.alignment
    return card | {
        "summary": entry.summary_id,
        "text": _text(summary.text),
        "alignment": alignment,
        "copied": [
            "".join(sentence.lower().split()) == "".join(source.sentences[index].lower().split())
            for sentence, index in zip(summary.text.sentences, alignment, strict=True)
        ],
        "novel": novel_words(summary.text, source),
        "suggestions": claims.suggestions(summary.text, source, TYPES) if suggestions else [],
        "readUntil": summary.read_until,
        "remark": " ".join(remarks_on(summary, source)) if summary.text else "",
        "scores": {
            (TITLES | entry.titles).get(name, name): s.value
            for name, s in entry.result.scores.items()
            if s.value is not None
        },
    }
