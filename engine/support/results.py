"""What checking a summary gives, and the form in which it is stored."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any, Literal, Self

from engine.text import Span, Text

Verdict = Literal["supported", "unsupported", "contradicted"]


@dataclass(frozen=True)
class Judgement:
    """A checker's answer about one sentence. A chat model gives a reason, and probabilities of 0 or 1."""

    support: float
    verdict: Verdict
    entailment: float
    contradiction: float
    evidence_indices: tuple[int, ...]  # into the source's sentences, best first
    reason: str = ""
    note: str = ""  # why the answer may be less sure than usual
    dropped_quotes: int = 0  # a chat model's quotes that the source does not have


@dataclass(frozen=True, kw_only=True)
class Claim(Judgement):
    """A statement of the summary, at `[start, end)`, with its judgement and the text of its evidence."""

    start: int
    end: int
    text: str
    evidence: tuple[str, ...]
    copied: bool

    @classmethod
    def located(cls, fields: Mapping[str, Any], summary: Text, source: Text) -> Self:
        """Makes a claim from its stored fields, which hold offsets and no text."""
        indices = tuple(fields["evidence_indices"])
        quoted = {
            "text": summary.content[fields["start"] : fields["end"]],
            "evidence": tuple(source.sentences[index] for index in indices),
        }
        return cls(**{**fields, **quoted, "evidence_indices": indices})


@dataclass(frozen=True)
class Support:
    """A checked summary. `model` names the model whose judgement it is."""

    sentences: tuple[Claim, ...]
    model: str

    @property
    def support(self) -> float:
        """The mean over the sentences. An empty summary has 0, so that writing nothing wins nothing."""
        return fmean(claim.support for claim in self.sentences) if self.sentences else 0.0

    def claim_in(self, sentence: Span) -> Claim | None:
        return next((claim for claim in self.sentences if sentence[0] <= claim.start < sentence[1]), None)

    @property
    def dropped_quotes(self) -> int:
        return sum(claim.dropped_quotes for claim in self.sentences)

    @property
    def caveats(self) -> list[str]:
        """The reasons why the score may mean less than usual."""
        if not self.sentences:
            return ["The summary is empty, or states nothing, so its support is 0."]
        return list(dict.fromkeys(claim.note for claim in self.sentences if claim.note))

    @property
    def notes(self) -> list[str]:
        """What the user should be told beside this one summary's score."""
        dropped = f"Quotes that the source does not have were dropped: {self.dropped_quotes}."
        return [*self.caveats, dropped] if self.dropped_quotes else self.caveats

    def stored(self) -> dict[str, Any]:
        sentences = [
            {name: value for name, value in asdict(claim).items() if name not in ("text", "evidence")}
            for claim in self.sentences
        ]
        return {"model": self.model, "sentences": sentences, "dropped_quotes": self.dropped_quotes}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any], summary: Text, source: Text) -> Self:
        return cls(tuple(Claim.located(fields, summary, source) for fields in stored["sentences"]), stored["model"])
