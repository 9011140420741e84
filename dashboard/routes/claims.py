"""A summary's sentences beside their evidence, and its suggestions, as the reader draws them."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from engine.labels.taxonomy import Taxonomy
from engine.suggestions import suggest
from engine.support.differences import differences
from engine.support.evidence import find_evidence
from engine.support.results import Claim, Support
from engine.support.statements import statements
from engine.text import Span, Text


def drawn(summary: Text, source: Text, support: Support | None) -> dict[str, Any]:
    """Without `support`, a written sentence has its evidence and no verdict, which needs no model."""
    claims = {claim.start: claim for claim in support.sentences} if support else {}
    sentences = [
        {"index": index, **_sentence(summary.sentences[index], copy_of, claims.get(summary.spans[index][0]), source)}
        for index, _, copy_of in statements(summary, source)
    ]
    if support:
        return {"sentences": sentences, "support": support.support, "model": support.model, "notes": support.notes}
    all_copied = all(sentence["copied"] for sentence in sentences)
    return {"sentences": sentences, "support": float(bool(sentences)) if all_copied else None, "model": "", "notes": []}


def suggestions(
    summary: Text, source: Text, taxonomy: Taxonomy, support: Support | None = None
) -> list[dict[str, Any]]:
    found = suggest(summary, source, support)
    return [asdict(one) for one in found if one.type in taxonomy and "summary" in taxonomy[one.type].targets]


def _sentence(sentence: str, copy_of: int | None, claim: Claim | None, source: Text) -> dict[str, Any]:
    if copy_of is not None:
        judged = {"verdict": "supported", "support": 1.0, "reason": "", "copied": True}
        return judged | {"runs": [(sentence, False)], "evidence": [{"index": copy_of, "runs": []}]}
    evidence = claim.evidence_indices if claim else find_evidence(sentence, source)
    swaps, lacking = differences(sentence, evidence, source)
    return {
        "verdict": claim and claim.verdict,
        "support": claim and claim.support,
        "reason": claim.reason if claim else "",
        "copied": False,
        "runs": _runs(sentence, (0, len(sentence)), [*lacking, *(swap.said for swap in swaps)]),
        "evidence": [
            {
                "index": index,
                "runs": _runs(source.content, source.spans[index], (s.instead for s in swaps if s.sentence == index)),
            }
            for index in evidence
        ],
    }


def _runs(content: str, whole: Span, marked: Iterable[Span]) -> list[tuple[str, bool]]:
    """Cuts a span of a text into runs, each with whether it is marked. Marks may overlap."""
    runs, (done, last) = [], whole
    for start, end in sorted(marked):
        if end > done:
            runs += [(content[done:start], False), (content[max(start, done) : end], True)]
            done = end
    return [run for run in [*runs, (content[done:last], False)] if run[0]]
