"""Compares two systems, or two runs of one, on the papers that both have summarised."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.analysis.conditions import Where
from engine.analysis.slices import Slice, dividing_fields, slices_of
from engine.arrays import Floats
from engine.errors import UserError
from engine.metrics.columns import Column
from engine.reports.cuts import Cuts
from engine.reports.leaderboard import counted_results, direction
from engine.reports.results import Results, load_results
from engine.reports.shown_metrics import scaled, with_metrics
from engine.statistics.interaction import interaction_p
from engine.statistics.intervals import paired_interval
from engine.statistics.resampling import FEWEST_FOR_INTERVAL
from engine.statistics.significance import LEVEL, paired_p
from engine.statistics.ties import differences
from engine.store.connection import Location, connect
from engine.store.datasets import find_scope, paper_fields
from engine.store.fields import Fields
from engine.store.runs import find_run
from engine.writers.subject import Subject

_LISTED = 5  # slices, and papers on either side


class Gap(NamedTuple):
    """One metric's A minus B. A wins a paper where it is better, or higher if the metric has no better direction."""

    n: int
    a: float
    b: float
    difference: float
    low: float | None
    high: float | None
    p: float
    wins: int
    ties: int
    losses: int


class SliceGap(NamedTuple):
    """A minus B in a slice, and in the `rest` of the papers. `p` tests whether those two differ."""

    field: str
    slice: Slice
    difference: float
    low: float | None
    high: float | None
    rest: float
    p: float


class PaperGap(NamedTuple):
    paper: str
    title: str
    a: float
    b: float
    difference: float


@dataclass(frozen=True)
class HeadToHead:
    results: Results
    a: str
    b: str
    n: int
    gaps: dict[str, Gap]
    metric: str  # by which the slices and papers are picked
    slices: list[SliceGap]  # all that differ significantly, and at least the first few; the surest first
    slices_tested: int
    won: list[PaperGap]  # A's widest wins
    lost: list[PaperGap]
    cuts: dict[str, Cuts]  # of the two, on the papers that they share

    @property
    def titles(self) -> list[str]:
        return [self.cuts[name].beside(name) for name in (self.a, self.b)]

    @property
    def subject(self) -> Subject:
        return replace(self.results.subject, papers=self.n)


def compare(
    dataset: str,
    task: str,
    a: str,
    b: str,
    *,
    metrics: str | Sequence[str] = (),
    split: str | None = None,
    where: Where = None,
    sample: int | None = None,
    seed: int = 0,
    references: str = "best",
    db: Location = None,
) -> pd.DataFrame:
    """Returns a row for each metric: the `difference` of `a` minus `b`, `low`, `high`, `p`, `wins`, `ties`, `losses`.

    `a` and `b` are systems, or the keys of runs. For the first metric, `attrs["slices"]` lists the slices where the
    gap differs most, and `attrs["papers"]` the papers that each wins by most.

        compare("demo", "abstract", "lexrank", "lead").loc["rouge1", "p"]
    """
    names = [metrics] if isinstance(metrics, str) else metrics
    found = stored_head_to_head(dataset, task, a, b, names, split, where, sample, seed, references, 1, db)
    frame = pd.DataFrame(found.gaps.values(), index=pd.Index(found.gaps, name="metric"))
    frame = frame.astype({"low": float, "high": float})  # NaN where there are too few papers
    frame.attrs |= {"signatures": found.results.signatures, **details(found)}
    return frame


def details(found: HeadToHead) -> dict[str, object]:
    """Returns the slices, the papers and the cuts as plain values."""
    slices = [
        one._asdict()
        | {"slice": one.slice.value, "n": len(one.slice.papers), "significant": one.p < LEVEL}
        | {"where": list(map(str, one.slice.conditions))}
        for one in found.slices
    ]
    papers = {"a": [one._asdict() for one in found.won], "b": [one._asdict() for one in found.lost]}
    cuts = {"a": found.cuts[found.a].fields(), "b": found.cuts[found.b].fields()}
    return {
        "metric": found.metric,
        "slices": slices,
        "slices_tested": found.slices_tested,
        "papers": papers,
        "cuts": cuts,
    }


def stored_head_to_head(
    dataset: str,
    task: str,
    a: str,
    b: str,
    metrics: Sequence[str],
    split: str | None,
    where: Where,
    sample: int | None,
    seed: int,
    references: str,
    scale: int,
    db: Location,
) -> HeadToHead:
    scope = find_scope(db, dataset, task)
    with connect(db) as connection:
        runs = [find_run(connection, scope, name) for name in (a, b)]
    keys, systems = [run.key for run in runs], [run.system for run in runs]
    results = load_results(scope, keys, split, sample, seed, db, references, where=where, systems=systems)
    names = {run.key: name for name, run in results.runs.items()}
    results = scaled(with_metrics(results, metrics), scale)
    return head_to_head(results, paper_fields(scope, db), names[keys[0]], names[keys[1]])


def head_to_head(results: Results, fields: Fields, a: str, b: str, metric: str | None = None) -> HeadToHead:
    """Picks slices and papers by `metric` if both have scores of it, and otherwise by the first that ranks systems."""
    results = counted_results(results)
    summaries = results.summaries
    first, second = (summaries[summaries["system"] == name].set_index("paper_id") for name in (a, b))
    shared = first.index.intersection(second.index)
    if shared.empty:
        raise UserError(f"{a} and {b} have summarised none of these papers in common, so they cannot be compared.")
    first, second = first.loc[shared], second.loc[shared]
    pairs = {key: pd.DataFrame({"a": first[key], "b": second[key]}).dropna() for key in results.columns}
    gaps = {key: _gap(pair, results.columns[key]) for key, pair in pairs.items() if len(pair)}
    if not gaps:
        raise UserError(f"No paper has a score of {', '.join(results.columns)} for both {a} and {b}.")
    if metric is None or metric not in gaps:
        directed = [key for key in gaps if results.columns[key].better != "neither"]
        metric = next(iter(directed or gaps))
    pair = pairs[metric].assign(difference=_differences(pairs[metric]))
    slices, tested = _slice_gaps(pair["difference"], fields)
    lead = pair["difference"] * direction(results.columns[metric])
    won, lost = (_papers(pair.loc[side[side > 0].nlargest(_LISTED).index], results) for side in (lead, -lead))
    shown = replace(results, signatures={key: one for key, one in results.signatures.items() if key in gaps})
    on_shared = replace(results, summaries=summaries[summaries["paper_id"].isin(shared)])
    cuts = {name: on_shared.cuts_of(name) for name in (a, b)}
    return HeadToHead(shown, a, b, len(shared), gaps, metric, slices, tested, won, lost, cuts)


def _differences(pair: pd.DataFrame) -> Floats:
    return differences(pair["a"].to_numpy(float), pair["b"].to_numpy(float))


def _gap(pair: pd.DataFrame, column: Column) -> Gap:
    gaps = _differences(pair)
    low, high = paired_interval(gaps) or (None, None)
    signs = np.sign(gaps) * direction(column)
    wins, ties, losses = (int((signs == sign).sum()) for sign in (1, 0, -1))
    a, b, p = float(pair["a"].mean()), float(pair["b"].mean()), float(paired_p(gaps[:, None])[0])
    return Gap(len(pair), a, b, float(gaps.mean()), low, high, p, wins, ties, losses)


def _slice_gaps(by_paper: pd.Series, fields: Fields) -> tuple[list[SliceGap], int]:
    """Returns the slices to list, and how many were tested."""
    gaps, tested = by_paper.to_numpy(), list(_testable(by_paper.index, fields))
    p_values = interaction_p(gaps, [inside for _, _, inside in tested])

    def sureness(number: int) -> tuple[float, float]:
        inside = tested[number][2]  # the corrected p-values of many are 1
        standing_out = abs(gaps[inside].mean() - gaps.mean()) * np.sqrt(inside.sum() / (~inside).sum())
        return p_values[number], -standing_out

    count = max(_LISTED, sum(p < LEVEL for p in p_values))
    listed = []
    for number in sorted(range(len(tested)), key=sureness)[:count]:
        field, one, inside = tested[number]
        low, high = paired_interval(gaps[inside]) or (None, None)
        own, rest = float(gaps[inside].mean()), float(gaps[~inside].mean())
        listed.append(SliceGap(field, one, own, low, high, rest, p_values[number]))
    return listed, len(tested)


def _testable(papers: pd.Index, fields: Fields) -> Iterator[tuple[str, Slice, np.ndarray]]:
    """Yields each slice with enough papers inside and outside it. Two fields that give the same papers count once."""
    seen, ids = set(), papers.tolist()
    for field in dividing_fields(fields, ids):
        for one in slices_of(field, fields[field], ids):
            if FEWEST_FOR_INTERVAL <= len(one.papers) <= len(ids) - FEWEST_FOR_INTERVAL:
                inside = papers.isin(one.papers)
                if inside.tobytes() not in seen:
                    seen.add(inside.tobytes())
                    yield field, one, inside


def _papers(rows: pd.DataFrame, results: Results) -> list[PaperGap]:
    named = rows.join(results.papers[["name", "title"]])[["name", "title", "a", "b", "difference"]]
    return [PaperGap(*row) for row in named.itertuples(index=False)]
