"""Lays a leaderboard out as a table and a figure."""

from dataclasses import asdict
from functools import partial
from typing import Any

from engine.reports.leaderboard import Leaderboard, SystemScores
from engine.reports.usage import usage_table
from engine.writers import figures
from engine.writers.documents import Document
from engine.writers.figures import Drawing, Panel
from engine.writers.tables import Table, figure


def leaderboard_document(board: Leaderboard, compact: bool = False) -> Document:
    """A `compact` table, for a paper, has no differences, and no column of counts where all are the same."""
    return Document(
        board.subject,
        [_table(board, compact), *([] if board.usage is None else [usage_table(board.usage)])],
        list(board.signatures.values()),
        leaderboard_fields(board),
        [{"system": row.run.name, **board.fields(row)} for row in board.standings],
    )


def leaderboard_fields(board: Leaderboard) -> dict[str, Any]:
    return {
        "systems": {s.run.name: board.fields(s) | {"settings": s.run.settings} for s in board.standings},
        "reference": board.reference and board.reference.fields(board.reference.means),
        "best": board.best(board.ranked_by),
        "winners": board.winners,
        "baseline": board.baseline,
        "metrics": {
            key: {"title": one.title, "better": one.better, "by_model": one.by_model, "scale": one.scale}
            for key, one in board.columns.items()
        },
        "statistics": {name: asdict(mean) for name, mean in board.statistics.items()},
        "signatures": board.signatures,
    }


def leaderboard_drawings(board: Leaderboard) -> dict[str, Drawing]:
    """Draws each system's means and intervals, with a panel for each metric."""
    panels = []
    for key, column in board.columns.items():
        if points := {row.run.name: row.means[key].point for row in board.standings if key in row.means}:
            counts = {row.run.name: row.count(key) for row in board.standings}
            panels.append(Panel(column.title, points, column.form == "share", counts))
    rows = {row.run.name: _name(board, row) + (f" (n={row.n:,})" if board.is_uneven else "") for row in board.standings}
    return {"leaderboard": Drawing(str(board.subject), partial(figures.intervals, rows, panels))} if panels else {}


def _table(board: Leaderboard, compact: bool) -> Table:
    columns = board.columns
    if compact:
        columns = {key: one for key, one in columns.items() if any(key in row.means for row in board.standings)}
    counts = not compact or board.is_uneven
    first = ["system", "papers"] if counts else ["system"]
    rows, bold, rules = [[*first, *(column.title for column in columns.values())]], [], []
    previous = None
    for row in board.standings:
        group = (row.partial, row.run.ceiling)
        if previous not in (None, group):
            rules.append(len(rows))
        previous = group
        bold += [(len(rows), at) for at, key in enumerate(columns, len(first)) if board.is_best(row.run.name, key)]
        cells = [row.shown(key, column) for key, column in columns.items()]
        for place, (key, column) in enumerate(columns.items()):
            if not compact and key in row.against_baseline:
                cells[place] += f" ({figure(row.against_baseline[key].difference, f'+{column.format}')})"
        rows.append([*[_name(board, row), str(row.n)][: len(first)], *cells])
    if own := board.reference:
        rules.append(len(rows))
        rows.append([*["(reference)", str(own.n)][: len(first)], *(own.shown(*one) for one in columns.items())])
    notes = board.notes
    if board.baseline and not compact:
        notes.append("In brackets is the difference from the baseline, on the papers that both have.")
    return Table("", rows, " ".join(notes), bold, rules)


def _name(board: Leaderboard, row: SystemScores) -> str:
    remarks = {"baseline": row.run.name == board.baseline, "ceiling": row.run.ceiling, "partial": row.partial}
    return row.cuts.beside(" ".join([row.run.name, *(f"({remark})" for remark, holds in remarks.items() if holds)]))
