"""Computes each system's mean scores over a dataset, and the dataset's own statistics."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from engine.errors import UserError
from engine.metrics.columns import Column
from engine.metrics.scoring import TITLES
from engine.names import some
from engine.reports.cuts import Cuts
from engine.reports.means import Mean, Range, means_of, ranges_of
from engine.reports.results import REFERENCED, SHARED, Results
from engine.reports.usage import Used
from engine.statistics.ranking import Ranking, is_nearly_all
from engine.statistics.significance import LEVEL, holm, paired_p
from engine.statistics.ties import differences
from engine.store.runs import RunInfo
from engine.writers.intervals import FEWER
from engine.writers.subject import Subject

TIED = (
    "† marks the best, and those that it does not significantly beat "
    "(paired randomisation test, corrected for all pairs of systems, 5% level)."
)
DIFFERS = (
    "* marks a significant difference from the baseline, either way "
    "(paired randomisation test, corrected for the number of systems, 5% level)."
)
UNEVEN = (
    "A system competes if it has nine tenths of the papers. Each two are compared on the papers that both have, "
    "so the best need not have the best mean."
)

STATISTICS = {
    "source_tokens": "Source tokens",
    "source_sentences": "Source sentences",
    "reference_tokens": "Reference tokens",
    "reference_sentences": "Reference sentences",
    "reference_overlap": "Reference Overlap",
    "reference_repeat": "Reference Repeat",
}


class Contrast(NamedTuple):
    """A system's mean less the baseline's, on the papers that both have, and its corrected p-value."""

    difference: float
    p: float


@dataclass(frozen=True)
class Scores:
    """The means of one row of the leaderboard, over its `n` papers."""

    n: int
    means: dict[str, Mean]  # a metric that is undefined on every paper is left out
    p_values: dict[str, float] = field(default_factory=dict, kw_only=True)  # against each metric's leader, which has 1
    baseline: str | None = field(default=None, kw_only=True)
    against_baseline: dict[str, Contrast] = field(default_factory=dict, kw_only=True)
    cuts: Cuts = field(default=Cuts(), kw_only=True)

    def fields(self, metrics: Iterable[str]) -> dict[str, Any]:
        """Returns the row's fields for `report`'s JSON and CSV, with None where a figure is undefined."""
        means = {name: self.means.get(name) for name in metrics}
        fields: dict[str, Any] = {"n": self.n} | {name: mean and mean.value for name, mean in means.items()}
        for name, mean in means.items():
            low, high = (mean.interval if mean else None) or (None, None)
            fields |= {f"{name}_low": low, f"{name}_high": high, f"{name}_sd": mean and mean.sd}
        fields |= {f"{name}_p": self.p_values.get(name) for name in means}
        for name in means if self.baseline else ():
            difference, p = self.against_baseline.get(name, (None, None))
            fields |= {f"{name}_difference": difference, f"{name}_baseline_p": p}
        return fields | {f"{name}_n": mean.n if mean else 0 for name, mean in means.items()} | self.cuts.fields()

    def figure(self, metric: str, column: Column) -> str:
        """Formats a metric's mean, with † if it is tied with the best; or, given a baseline, * if it differs."""
        if metric not in self.means:
            return "–"
        written = self.means[metric].written(column.form, column.scale)
        if column.better == "neither":
            return written
        if self.baseline:
            differs = metric in self.against_baseline and self.against_baseline[metric].p < LEVEL
            return f"{written}*" if differs else written
        return f"{written}†" if self.p_values.get(metric, 0) >= LEVEL else written

    def count(self, metric: str) -> str:
        """Returns "(n=12)" for a mean over fewer papers than the row has, and otherwise nothing."""
        return f"(n={mean.n:,})" if (mean := self.means.get(metric)) and mean.n < self.n else ""

    def shown(self, metric: str, column: Column) -> str:
        return f"{self.figure(metric, column)} {self.count(metric)}".rstrip()


@dataclass(frozen=True)
class SystemScores(Scores):
    """A system's row. A partial run covers under nine tenths of the papers, so its means are not comparable."""

    run: RunInfo
    partial: bool

    def fields(self, metrics: Iterable[str]) -> dict[str, Any]:
        return super().fields(metrics) | {"ceiling": self.run.ceiling, "partial": self.partial, "run": self.run.key}


@dataclass(frozen=True)
class Leaderboard:
    subject: Subject
    standings: list[SystemScores]  # ranked by `ranked_by`; then ceilings; then partial runs
    statistics: dict[str, Mean]
    signatures: dict[str, str]
    older: list[RunInfo]
    columns: dict[str, Column]
    ranked_by: str
    winners: dict[str, list[str]]  # by metric; several where they tie exactly
    reference: Scores | None  # the references' own scores, if a metric has given them any
    other_signatures: Sequence[str]
    baseline: str | None
    usage: Mapping[str, Used] | None = None  # by system, if it was asked for

    @property
    def metrics(self) -> dict[str, str]:
        return {key: column.title for key, column in self.columns.items()}

    @property
    def notes(self) -> list[str]:
        """Explains the marks in the table's cells."""
        rows = [*self.standings, *([self.reference] if self.reference else [])]
        notes = [DIFFERS if self.baseline else TIED]
        if any(row.count(metric) for row in rows for metric in row.means):
            notes.append(FEWER)
        if not self.baseline and (FEWER in notes or self.is_uneven):
            notes += [UNEVEN, *self._outsiders()]
        return notes + scale_note(self.columns)

    def _outsiders(self) -> Iterator[str]:
        """Names the systems whose mean is better than the winner's, but is of too few papers to compete."""
        rows, ahead = {row.run.name: row for row in self.standings if not row.run.ceiling}, defaultdict(list)
        for metric, (winner, *_) in self.winners.items():
            sign = direction(self.columns[metric])
            signed = {name: sign * row.means[metric].value for name, row in rows.items() if metric in row.means}
            for name, mean in signed.items():
                if mean > signed[winner] and metric not in rows[name].p_values:
                    ahead[name].append(self.columns[metric].title)
        for name, titles in ahead.items():
            yield f"{name} has a better mean than the best in {some(titles)}, but too few papers to compete."

    @property
    def is_uneven(self) -> bool:
        """Whether some system lacks some of the papers."""
        return any(row.n < self.subject.papers for row in self.standings)

    def fields(self, row: SystemScores) -> dict[str, Any]:
        used = (self.usage or {}).get(row.run.name)
        return row.fields(self.metrics) | (used.columns() if used else {})

    def best(self, metric: str) -> str | None:
        """Returns the winner's name. Neither a ceiling nor a partial run competes."""
        return next(iter(self.winners.get(metric, ())), None)

    def is_best(self, name: str, metric: str) -> bool:
        return name in self.winners.get(metric, ())


def scale_note(columns: Mapping[str, Column]) -> list[str]:
    """Returns a sentence that names the metrics that have been scaled, if there are any."""
    titles = [column.title for column in columns.values() if column.scale != 1]
    return [f"Multiplied by 100: {', '.join(titles)}."] if titles else []


def counted_results(results: Results, common: bool = False) -> Results:
    """Keeps the papers that have a reference, if any has; with `common`, only those that every system covers."""
    kinds = [REFERENCED] if results.papers["has_reference"].nunique() > 1 else []
    kept = results.only(*kinds, SHARED) if common else results.only(*kinds)
    if common and kept.papers.empty:
        raise UserError("No paper has a summary from every system, so there is nothing in common to rank on.")
    return replace(kept, summaries=kept.summaries.sort_values("paper_id"))


def leaderboard(results: Results, common: bool = False, baseline: str | None = None) -> Leaderboard:
    """Computes every system's means on the papers that `counted_results` keeps, and tests their differences."""
    results = counted_results(results, common)
    papers, summaries, columns = results.papers, results.summaries, results.columns
    ranges = ranges_of(summaries, columns)
    standings = [
        SystemScores(
            len(rows),
            means_of(rows, ranges),
            results.runs[str(name)],
            not is_nearly_all(len(rows), len(papers)),
            cuts=Cuts.among(rows.index, results.cuts),
        )
        for name, rows in summaries.groupby("system")
    ]
    rivals = [row.run.name for row in standings if not (row.partial or row.run.ceiling)]
    table = summaries.pivot(index="paper_id", columns="system", values=list(columns))
    rankings = {key: ranking_of(table[key][rivals], column) for key, column in columns.items() if rivals}
    for place, row in enumerate(standings):
        p_values = {key: one.p_values[row.run.name] for key, one in rankings.items() if row.run.name in one.rivals}
        standings[place] = replace(row, p_values=p_values)
    if baseline:
        baseline = _baseline_name(results, baseline)
        contrasts = {key: _against_the_baseline(table[key], baseline) for key in columns}
        for place, row in enumerate(standings):
            found = {key: of[row.run.name] for key, of in contrasts.items() if row.run.name in of}
            standings[place] = replace(row, baseline=baseline, against_baseline=found)
    own = means_of(results.reference, {key: ranges.get(key, Range()) for key in results.reference})
    directed = [key for key, column in columns.items() if column.better != "neither"]
    board = Leaderboard(
        results.subject,
        standings,
        means_of(papers, dict.fromkeys(STATISTICS, Range())),
        results.signatures,
        results.older,
        columns,
        next((key for key in directed if summaries[key].notna().any()), next(iter(columns))),
        {key: one.winners for key, one in rankings.items() if key in directed and one.winners},
        Scores(len(papers), own) if own.keys() - TITLES else None,
        results.other_signatures,
        baseline,
    )
    return ranked(board, board.ranked_by)


def ranked(board: Leaderboard, metric: str) -> Leaderboard:
    """Orders the systems by a metric, best first, or highest first if it has no better direction."""
    if metric not in board.columns:
        raise UserError(f"There is no metric {metric!r} in these results. Choose from: {', '.join(board.columns)}.")
    sign = -direction(board.columns[metric])

    def place(row: SystemScores) -> tuple[bool, bool, bool, bool, float]:
        mean = sign * row.means[metric].value if metric in row.means else float("inf")
        return row.partial, row.run.ceiling, not board.is_best(row.run.name, metric), metric not in row.p_values, mean

    return replace(board, standings=sorted(board.standings, key=place), ranked_by=metric)


def direction(column: Column) -> int:
    """Returns the sign that makes higher better. A metric with no better direction goes by its highest."""
    return -1 if column.better == "lower" else 1


def ranking_of(scores: pd.DataFrame, column: Column, admitted: Collection[str] = ()) -> Ranking:
    """Ranks (papers, systems) scores with gaps."""
    signed = {str(name): direction(column) * own.to_numpy(float, na_value=np.nan) for name, own in scores.items()}
    return Ranking(signed, admitted=admitted)


def _baseline_name(results: Results, baseline: str) -> str:
    name, *others = results.names_of(baseline)
    if others:
        raise UserError(f"Several runs of {baseline} are shown. Name one as the baseline, such as {name}.")
    if not (results.summaries["system"] == name).any():
        raise UserError(f"The baseline {name} has no summary of these papers. Choose another.")
    return name


def _against_the_baseline(scores: pd.DataFrame, baseline: str) -> dict[str, Contrast]:
    """From (papers, systems) scores with gaps: each other system's contrast, corrected for their number (Holm)."""
    theirs = scores[baseline].to_numpy(float, na_value=np.nan)
    others = scores.drop(columns=baseline).items()
    gaps = {str(name): differences(own.to_numpy(float, na_value=np.nan), theirs) for name, own in others}
    gaps = {name: own for name, own in gaps.items() if not np.isnan(own).all()}
    p_values = holm([paired_p(own[:, None])[0] for own in gaps.values()])
    return {name: Contrast(float(np.nanmean(own)), p) for (name, own), p in zip(gaps.items(), p_values, strict=True)}
