"""Where in their sources the systems' sentences come from. A generated sentence counts where it is aligned."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from engine.names import REFERENCE

BINS = 20
_WIDTHS = (1, 2, 5, 10, 20, 50, 100)
_PLACES_A_PAPER = 2**24


@dataclass(frozen=True)
class Positions:
    """Shares of each system's sentences. A system whose summaries are all empty is left out."""

    relative: dict[str, np.ndarray]
    absolute: dict[str, np.ndarray]
    width: int  # sentences to a bin of `absolute`
    sections: pd.DataFrame
    shared: pd.DataFrame


def count_positions(papers: pd.DataFrame, summaries: pd.DataFrame) -> Positions | None:
    rows = picks(papers, summaries)
    if rows.empty:
        return None
    of = {str(name): own for name, own in rows.groupby("system", observed=True)}
    reach = rows["sentence"].quantile(0.9)
    width = next((width for width in _WIDTHS if width * BINS > reach), _WIDTHS[-1])
    return Positions(
        {name: relative_shares(own, BINS) for name, own in of.items()},
        {name: absolute_shares(own, width, BINS) for name, own in of.items()},
        width,
        pd.DataFrame({name: own["section"].value_counts(normalize=True) for name, own in of.items()}).T,
        shared_picks(of),
    )


def picks(papers: pd.DataFrame, summaries: pd.DataFrame) -> pd.DataFrame:
    """A row for each statement of each summary and reference: system, paper_id, sentence, count and section."""
    papers = papers.dropna(subset="source_sentences")
    references = pd.DataFrame(
        {"system": REFERENCE, "paper_id": papers.index, "alignment": papers["reference_alignment"]}
    )
    lists = pd.concat([summaries[["system", "paper_id", "alignment"]], references], ignore_index=True).dropna()
    lists = lists.astype({"system": "category"}).join(
        papers["source_sentences"].rename("count"), on="paper_id", how="inner"
    )
    alignments = lists.pop("alignment").tolist()
    rows = lists.take(np.repeat(np.arange(len(lists)), list(map(len, alignments)))).reset_index(drop=True)
    rows["sentence"] = np.array(list(chain.from_iterable(alignments)), float)  # None becomes NaN
    rows = rows.dropna(subset="sentence", ignore_index=True).astype({"sentence": np.int64})
    return rows.assign(section=_sections(papers["section_kinds"].sort_index(), rows)) if len(rows) else rows


def _sections(kinds: pd.Series, rows: pd.DataFrame) -> pd.Categorical:
    """Returns the kind of section that each pick is in. `kinds` has each paper's (first sentence, kind) pairs."""
    starts = [(paper, first, kind) for paper, own in kinds.items() for first, kind in own]
    table = pd.DataFrame(starts, columns=["paper_id", "sentence", "kind"])
    found = np.searchsorted(_places(table), _places(rows), side="right") - 1
    return pd.Categorical(table["kind"]).take(found).remove_unused_categories()


def _places(rows: pd.DataFrame) -> np.ndarray:
    """Gives each paper's sentences numbers that no other paper's have, in order."""
    return rows["paper_id"].to_numpy(np.int64) * _PLACES_A_PAPER + rows["sentence"].to_numpy(np.int64)


def relative_shares(rows: pd.DataFrame, bins: int) -> np.ndarray:
    """The share of picks in each of `bins` equal stretches. A sentence spreads over all that it covers."""
    shares = rows[["count", "sentence"]].value_counts(normalize=True)
    count, sentence = shares.index.to_frame().to_numpy(float).T[:, :, None]
    covered = np.clip(np.linspace(0, 1, bins + 1) * count - sentence, 0, 1)
    return np.diff((shares.to_numpy()[:, None] * covered).sum(axis=0))


def absolute_shares(rows: pd.DataFrame, width: int, bins: int) -> np.ndarray:
    """The share of picks in each run of `width` sentences. The last bin takes all that lie beyond."""
    return np.bincount(np.minimum(rows["sentence"] // width, bins - 1), minlength=bins) / len(rows)


def shared_picks(of: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The share of the row's picks that the column's system made too, on the papers that both cover."""
    places = {name: pd.Index(_places(rows)).unique() for name, rows in of.items()}
    papers = {name: own // _PLACES_A_PAPER for name, own in places.items()}

    def counts(keys: Mapping[str, pd.Index]) -> pd.DataFrame:
        columns = {name: own.unique() for name, own in keys.items()}
        found = {name: [(own.get_indexer(keys[row]) >= 0).sum() for row in keys] for name, own in columns.items()}
        return pd.DataFrame(found, index=list(keys))

    return counts(places) / counts(papers)
