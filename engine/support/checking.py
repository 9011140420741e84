"""Checks a summary against its source, sentence by sentence."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Protocol

from engine.errors import UserError
from engine.support.evidence import evidence_index
from engine.support.results import Claim, Judgement, Support
from engine.text import Text
from engine.text.statements import Statement
from engine.text.structure import structure_of


class Checker(Protocol):
    @property
    def model(self) -> str:
        """The name under which its judgements are shown."""

    def judge(self, claims: Sequence[str], source: Text) -> list[Judgement]:
        """Returns a judgement for each claim, or raises UserError."""


def check_summary(summary: Text, source: Text, checker: Checker) -> Support:
    """Judges each statement. A copied one is supported without asking the checker."""
    if not source:
        raise UserError("The source is empty, so there is nothing to check the summary against.")
    written = written_claims(summary, source)
    judged = dict(zip(written, checker.judge(written, source), strict=True)) if written else {}
    claims = []
    for statement, copy_of in statements_and_copies(summary, source):
        judgement = judged[statement.claim] if copy_of is None else Judgement(1.0, "supported", 1.0, 0.0, (copy_of,))
        start, end = statement.span
        fields = asdict(judgement) | {"start": start, "end": end, "copied": copy_of is not None}
        claims.append(Claim.located(fields, summary, source))
    return Support(tuple(claims), checker.model)


def written_claims(summary: Text, source: Text) -> list[str]:
    """Returns what a checker is asked about: each statement that is no copy, once."""
    return list(dict.fromkeys(one.claim for one, copy_of in statements_and_copies(summary, source) if copy_of is None))


def statements_and_copies(summary: Text, source: Text) -> list[tuple[Statement, int | None]]:
    """Returns each statement with the source sentence that it repeats, if any. That may have the same marks."""
    index, found = evidence_index(source), []
    for statement in structure_of(summary).statements:
        copy_of = index.copy_of(summary.sentences[statement.sentence])
        found.append((statement, index.copy_of(statement.claim) if copy_of is None else copy_of))
    return found
