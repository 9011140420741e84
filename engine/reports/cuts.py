"""How many of a system's summaries were made from a cut source, or were cut off themselves."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from sqlalchemy import Connection

from db import runs
from engine.names import counted


class Cuts(NamedTuple):
    sources: int = 0
    answers: int = 0

    @classmethod
    def among(cls, summary_ids: Iterable[int], cuts: Mapping[int, "Cuts"]) -> Self:
        own = [cuts[one] for one in summary_ids if one in cuts] if cuts else []
        return cls(sum(one.sources for one in own), sum(one.answers for one in own))

    def __str__(self) -> str:
        """Such as "12 sources and 1 answer cut", or nothing."""
        parts = [counted(count, noun) for count, noun in zip(self, ("source", "answer"), strict=True) if count]
        return f"{' and '.join(parts)} cut" if parts else ""

    def beside(self, system: str) -> str:
        return f"{system} ({self})" if any(self) else system

    def fields(self) -> dict[str, int]:
        return {"cut_sources": self.sources, "cut_answers": self.answers}


def load_cuts(connection: Connection, run_ids: Iterable[int]) -> dict[int, Cuts]:
    """By the id of each summary that has one."""
    return {row.id: Cuts(int(row.source_cut), int(row.answer_cut)) for row in runs.cut_summaries(connection, run_ids)}
