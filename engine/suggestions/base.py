"""What every check takes and gives."""

from dataclasses import dataclass
from functools import cached_property

from engine.text.passage import Mention, Passage

_CANDIDATES = 5


@dataclass(frozen=True)
class Suggestion:
    start: int  # code points into the summary
    end: int
    type: str  # a name from the taxonomy
    reason: str  # plain text, which quotes the user's
    evidence: int | None  # the index of a source sentence


@dataclass(frozen=True)
class Sentence:
    """One sentence of a summary's statements, beside the source."""

    summary: Passage
    index: int
    source: Passage

    @property
    def text(self) -> str:
        return self.summary.text.sentences[self.index]

    @property
    def span(self) -> tuple[int, int]:
        return self.summary.text.spans[self.index]

    @property
    def positions(self) -> range:
        return self.summary.ranges[self.index]

    @cached_property
    def copied(self) -> int | None:
        """The source sentence that has exactly its words."""
        return self.source.by_wording.get(self.summary.wording(self.index))

    @cached_property
    def nearest(self) -> list[tuple[int, float]]:
        """The likeliest source sentences, each with the share of this one that it covers."""
        return self.source.covering(self.summary.bags[self.index], _CANDIDATES)

    @cached_property
    def candidates(self) -> list[int]:
        return [index for index, _ in self.nearest]

    @property
    def evidence(self) -> int | None:
        if self.copied is not None:
            return self.copied
        return self.nearest[0][0] if self.nearest else None

    def about(self, mention: Mention, type: str, reason: str, evidence: int | None = None) -> Suggestion:
        return Suggestion(*self.summary.span(mention), type, reason, self.evidence if evidence is None else evidence)

    def replaced(self, mention: Mention, rival: Mention, type: str) -> Suggestion:
        reason = f"The source has {self.source.quote(rival)} here, not {self.summary.quote(mention)}."
        return self.about(mention, type, reason, self.source.sentence_of[rival.first])
