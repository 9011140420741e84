"""Filters and sorts the papers that a person browses."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pandas as pd

from engine.reports.results import Results
from engine.statistics.ranking import is_nearly_all
from engine.text.search import fold

SCORED = "scored"  # papers that have the score by which they are sorted


@dataclass(frozen=True)
class Order:
    """Sorts papers by a system's score, less the score of the system `minus` if one is named."""

    metric: str
    system: str
    minus: str | None = None
    descending: bool = False


def browse(results: Results, query: str = "", order: Order | None = None, only: Collection[str] = ()) -> pd.DataFrame:
    """Returns the papers whose id and title hold every word of the query. `key` holds the value sorted by.

    `only` may hold SCORED, and what `Results.only` takes.
    """
    papers = (results.only(*only) if only else results).papers[["name", "title"]]
    for word in fold(query).split():
        papers = papers.loc[[word in fold(f"{name} {title}") for name, title in papers.to_numpy()]]
    if order is None:
        return papers

    def scores(system: str) -> pd.Series:
        return results.summaries[results.summaries["system"] == system].set_index("paper_id")[order.metric]

    key = scores(order.system) - (scores(order.minus) if order.minus else 0)
    papers = papers.assign(key=key.reindex(papers.index))
    papers = papers.dropna(subset="key") if SCORED in only else papers
    return papers.sort_values("key", ascending=not order.descending, kind="stable")


def best_first(results: Results) -> list[str]:
    """Orders the systems by mean ROUGE-1. Partial runs come after the others, and ceilings last."""
    by_system = results.summaries.groupby("system")["rouge1"]
    means, counts = by_system.mean().fillna(0), by_system.size()

    def rank(name: str) -> tuple[bool, bool, float]:
        is_partial = not is_nearly_all(counts.get(name, 0), counts.max())
        return results.runs[name].ceiling, is_partial, -round(means.get(name, 0), 9)

    return sorted(results.runs, key=rank)


def review_queue(
    results: Results, papers: Sequence[int], systems: Sequence[str], reviewed: Collection[int]
) -> pd.DataFrame:
    """Returns these systems' summaries of these papers, with `paper_id` and whether each is `reviewed`."""
    summaries = results.summaries
    chosen = summaries[summaries["paper_id"].isin(papers) & summaries["system"].isin(systems)]
    return chosen[["paper_id"]].assign(reviewed=chosen.index.isin(reviewed))


def next_unreviewed(queue: pd.DataFrame, papers: Sequence[int], current: int) -> int | None:
    """Returns the first paper after this one, wrapping round, that has a summary still to review."""
    open_papers = set(queue.loc[~queue["reviewed"], "paper_id"])
    after = papers.index(current) + 1 if current in papers else 0
    return next((paper for paper in [*papers[after:], *papers[:after]] if paper in open_papers), None)
