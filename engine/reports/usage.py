"""What each system's summaries took: tokens and time, why the model stopped, and which version of it answered."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import median
from typing import Any, NamedTuple

from db import runs
from engine.models.replies import Usage
from engine.reports.results import Results
from engine.store.connection import Location, connect
from engine.writers.tables import Table, figure


class Used(NamedTuple):
    """A total is None unless every summary has its count."""

    summaries: int
    prompt_tokens: int | None
    completion_tokens: int | None
    median_seconds: float | None
    finish_reasons: dict[str, int]
    model_versions: dict[str, int]

    def columns(self) -> dict[str, Any]:
        """Returns it for a row of a table."""
        return {f"usage_{key}": _listed(one) if isinstance(one, dict) else one for key, one in self._asdict().items()}


def usage_by_system(results: Results, db: Location = None) -> dict[str, Used]:
    """Counts the summaries that have any usage. A system with none is left out."""
    with connect(db) as connection:
        stored = runs.usage_of_runs(connection, (run.id for run in results.runs.values()))
    counted = results.summaries[results.summaries.index.isin(list(stored))]
    return {str(name): _used([Usage.of(stored[one]) for one in own.index]) for name, own in counted.groupby("system")}


def usage_table(usage: Mapping[str, Used]) -> Table:
    rows = [["system", "summaries", "tokens read", "tokens written", "seconds", "finish reasons", "model versions"]]
    for name, used in usage.items():
        counts = (figure(count, ",.0f") for count in used[:3])
        lists = (_listed(one) or "–" for one in (used.finish_reasons, used.model_versions))
        rows.append([name, *counts, figure(used.median_seconds, ",.1f"), *lists])
    note = (
        "Tokens are totals as the model counted them, with its thoughts. Seconds are the median for a summary."
        if usage
        else "None of these summaries has counts. Only those that a chat server or a Hugging Face model wrote here do."
    )
    return Table("Tokens and time", rows, note)


def _used(each: Sequence[Usage]) -> Used:
    def total(counts: list[int | None]) -> int | None:
        return None if None in counts else sum(filter(None, counts))

    seconds = [one.seconds for one in each if one.seconds is not None]
    return Used(
        len(each),
        total([one.prompt_tokens for one in each]),
        total([one.completion_tokens for one in each]),
        median(seconds) if seconds else None,
        _tally(one.finish_reason for one in each),
        _tally(one.model_version for one in each),
    )


def _tally(values: Iterable[str | None]) -> dict[str, int]:
    return dict(Counter(filter(None, values)).most_common())


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{value}: {count:,}" for value, count in counts.items())
