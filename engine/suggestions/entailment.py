"""Weighs the rules' findings in a sentence against a model's judgement of it, and adds the model's own."""

from dataclasses import replace

from engine.suggestions.base import Sentence, Suggestion
from engine.support.differences import differences
from engine.support.results import Claim
from engine.text.passage import quoted


def weighed(findings: list[Suggestion], sentence: Sentence, claim: Claim) -> list[Suggestion]:
    """An unsupported sentence draws only the rules' findings, since true abstracts have many such sentences."""
    if claim.verdict == "supported":
        return []
    contradicted = claim.verdict == "contradicted"
    opinion = f"The model finds {'that the source contradicts' if contradicted else 'no support for'} this sentence."
    if findings or not contradicted:
        return [replace(one, reason=f"{one.reason} {opinion}") for one in findings]
    return [_at_fault(sentence, claim, f"{opinion} {claim.reason}".strip())]


def _at_fault(sentence: Sentence, claim: Claim, opinion: str) -> Suggestion:
    """Marks the words in which the sentence differs from its evidence if they are few, and otherwise all of it."""
    source, first = sentence.source.text, sentence.span[0]
    swaps, lacking = differences(sentence.text, claim.evidence_indices, source)
    evidence = next(iter(claim.evidence_indices), None)
    if len(swaps) == 1:
        (start, end), instead, evidence = swaps[0]
        words, theirs = sentence.text[start:end], source.content[slice(*instead)]
        reason = f"The source has {quoted(theirs)} here, not {quoted(words)}. {opinion}"
    elif len(lacking) == 1 and not swaps:
        start, end = lacking[0]
        words = sentence.text[start:end]
        reason = f"The evidence does not have {quoted(words)}. {opinion}"
    else:
        return Suggestion(*sentence.span, "Wrong claim", opinion, evidence)
    is_name = words[0].isupper() and start > 0
    kind = "Wrong entity" if is_name else "Wrong number" if any(map(str.isdecimal, words)) else "Wrong claim"
    return Suggestion(first + start, first + end, kind, reason, evidence)
