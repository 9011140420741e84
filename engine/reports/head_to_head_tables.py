"""Lays a head-to-head out as tables and figures."""

from collections.abc import Sequence
from functools import partial
from textwrap import shorten

from engine.analysis.slices import field_title
from engine.metrics.columns import Column
from engine.names import counted
from engine.reports.head_to_head import HeadToHead, PaperGap, details
from engine.reports.leaderboard import scale_note
from engine.statistics.intervals import NO_INTERVAL
from engine.statistics.resampling import FEWEST_FOR_INTERVAL
from engine.statistics.significance import LEVEL
from engine.writers import figures
from engine.writers.documents import Document
from engine.writers.figures import Drawing, Panel
from engine.writers.intervals import with_interval
from engine.writers.tables import Table, figure


def head_to_head_document(found: HeadToHead) -> Document:
    results, gaps = found.results, {key: gap._asdict() for key, gap in found.gaps.items()}
    runs = {"a": results.runs[found.a].key, "b": results.runs[found.b].key}
    fields = {"a": found.a, "b": found.b, "runs": runs, "n": found.n, "metrics": gaps, **details(found)}
    sides = {"a": found.a, "b": found.b}.items()
    cuts = {f"{key}_{side}": count for side, name in sides for key, count in found.cuts[name].fields().items()}
    tables = [metrics_table(found), slices_table(found), *papers_tables(found)]
    return Document(
        found.subject,
        [table for table in tables if len(table.rows) > 1],
        list(results.signatures.values()),
        fields | {"signatures": results.signatures},
        [{"system_a": found.a, "system_b": found.b, "metric": key, **gap, **cuts} for key, gap in gaps.items()],
        f"{found.a} against {found.b}",
    )


def metrics_table(found: HeadToHead) -> Table:
    rows, bold = [["metric", "papers", *found.titles, "difference", "p", "wins", "ties", "losses"]], []
    columns = {key: found.results.columns[key] for key in found.gaps}
    for key, gap in found.gaps.items():
        column = columns[key]
        if column.better != "neither" and gap.p < LEVEL:
            bold.append((len(rows), 2 if (gap.difference > 0) == (column.better == "higher") else 3))
        means = (figure(mean, column.format) for mean in (gap.a, gap.b))
        difference = with_interval(gap.difference, gap.low, gap.high, f"+{column.format}")
        counts = (f"{count:,}" for count in (gap.wins, gap.ties, gap.losses))
        rows.append([column.title, f"{gap.n:,}", *means, difference, _p(gap.p), *counts])
    notes = [
        f"The difference is {found.a} minus {found.b}, with its 95% interval, and p is from a paired randomisation "
        f"test of each metric by itself. {found.a} wins a paper where it is better, or higher if neither way is better."
    ]
    if any(gap.low is None for gap in found.gaps.values()):
        notes.append(f"{NO_INTERVAL} A difference needs two papers that do not tie.")
    return Table("Each metric", rows, " ".join(notes + scale_note(columns)), bold)


def slices_table(found: HeadToHead) -> Table:
    column = _column(found)
    form, rows = f"+{column.format}", [["slice", "papers", "difference", "in the rest", "corrected p"]]
    for one in found.slices:
        difference = with_interval(one.difference, one.low, one.high, form)
        cells = [f"{len(one.slice.papers):,}", difference, figure(one.rest, form), _p(one.p)]
        rows.append([f"{field_title(one.field)}: {one.slice.shown}", *cells])
    different = sum(one.p < LEVEL for one in found.slices)
    first = "the first slice" if different == 1 else f"the first {different} slices"
    verdict = f"The gap differs in {first}" if different else "Chance can explain all of these"
    note = (
        f"{verdict} (each slice against the other papers, 5% level, with Holm's correction for the "
        f"{counted(found.slices_tested, 'slice')} looked at)."
    )
    if not found.slices:
        note = f"No slice has {FEWEST_FOR_INTERVAL} papers both inside and outside it, so none was tested."
    return Table(f"Where the gap in {column.title} differs most", rows, note)


def papers_tables(found: HeadToHead, title_width: int = 60) -> list[Table]:
    column = _column(found)

    def table(name: str, papers: Sequence[PaperGap]) -> Table:
        rows = [["paper", "title", found.a, found.b, "difference"]]
        for one in papers:
            scores = [figure(one.a, column.format), figure(one.b, column.format)]
            title = shorten(one.title, title_width, placeholder="…")
            rows.append([one.paper, title, *scores, figure(one.difference, f"+{column.format}")])
        if not any(one.title for one in papers):
            rows = [[paper, *scores] for paper, _, *scores in rows]
        return Table(f"Papers where {name} leads most in {column.title}", rows)

    return [table(found.a, found.won), table(found.b, found.lost)]


def head_to_head_drawings(found: HeadToHead) -> dict[str, Drawing]:
    """Draws the gap in the chosen metric, over all papers and in the listed slices."""
    gap, column = found.gaps[found.metric], _column(found)
    rows, points = {"": f"all papers (n={gap.n:,})"}, {"": (gap.difference, gap.low, gap.high)}
    for number, one in enumerate(found.slices):
        rows[str(number)] = f"{field_title(one.field)}: {one.slice.shown} (n={len(one.slice.papers):,})"
        points[str(number)] = (one.difference, one.low, one.high)
    panel = Panel(" minus ".join(found.titles), points, column.form == "share")
    draw = partial(figures.intervals, rows, [panel], column.title, zero=True)
    return {"head-to-head": Drawing(str(found.subject), draw)}


def _column(found: HeadToHead) -> Column:
    return found.results.columns[found.metric]


def _p(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"
