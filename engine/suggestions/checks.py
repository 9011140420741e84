"""Runs every check on every statement."""

from engine.suggestions import dangling, entailment, names, negation, numbers, prior_work, repetition, swaps, terms
from engine.suggestions.base import Sentence, Suggestion
from engine.support.results import Support
from engine.text import Text
from engine.text.passage import Passage, passage_of, quoted
from engine.text.structure import structure_of

_OF_CONTEXT = (repetition.check, prior_work.check, dangling.check)
_OF_WORDING = (
    swaps.check,
    numbers.check,
    names.check,
    negation.check,
    terms.check,
)  # where two overlap, the earlier stands
_MANY = 4


def suggest(summary: Text, source: Text, support: Support | None = None) -> list[Suggestion]:
    """Returns suggestions on the statements, in order. With `support`, a model has a say in those on wording."""
    structure = structure_of(summary)
    said, known = Passage(structure.prose), passage_of(source)
    found: list[Suggestion] = []
    for index, statement in enumerate(structure.statements):
        sentence = Sentence(said, index, known)
        found += [suggestion for check in _OF_CONTEXT for suggestion in check(sentence)]
        findings = []
        if sentence.copied is None:
            findings = _gathered(_apart([one for check in _OF_WORDING for one in check(sentence)]), sentence)
        claim = support.claim_in(summary.spans[statement.sentence]) if support else None
        found += entailment.weighed(findings, sentence, claim) if claim else findings
    placed = [Suggestion(*structure.locate(one.start, one.end), one.type, one.reason, one.evidence) for one in found]
    return sorted(placed, key=lambda suggestion: (suggestion.start, suggestion.end))


def _apart(suggestions: list[Suggestion]) -> list[Suggestion]:
    kept: list[Suggestion] = []
    for one in suggestions:
        if all(one.end <= other.start or other.end <= one.start for other in kept):
            kept.append(one)
    return kept


def _gathered(suggestions: list[Suggestion], sentence: Sentence) -> list[Suggestion]:
    """A sentence with many things that the source lacks is one fault, and one key should settle it."""
    if len(suggestions) < _MANY:
        return suggestions
    ordered = sorted(suggestions, key=lambda suggestion: suggestion.start)
    quotes = [quoted(sentence.summary.text.content[one.start : one.end]) for one in ordered]
    more = f" and {len(quotes) - _MANY} more" if len(quotes) > _MANY else ""
    reason = f"The source does not support {', '.join(quotes[:_MANY])}{more}."
    return [Suggestion(ordered[0].start, ordered[-1].end, "Unsupported", reason, sentence.evidence)]
