"""report and compare"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from engine.errors import UserError
from engine.writers.documents import FORMATS, Document
from sumscope import options, terminal

if TYPE_CHECKING:
    from engine.reports.leaderboard import Leaderboard
    from engine.writers.figures import Drawing

References = Annotated[Literal["best", "mean", "first"], typer.Option(help="How a paper's several references count.")]
Scale = Annotated[int, typer.Option(metavar="1|100", help="100 writes scores that run to 1 as most papers print them.")]


def report(
    dataset: options.Dataset,
    task: options.Task,
    form: options.ReportFormat = None,
    systems: options.Systems = None,
    runs: options.Runs = None,
    common: Annotated[bool, typer.Option("--common", help="Rank all systems on the papers that they share.")] = False,
    agreement: Annotated[
        bool, typer.Option("--agreement", help="How far people's answers and labels agree, outside studies.")
    ] = False,
    usage: Annotated[
        bool, typer.Option("--usage", help="Add the models' tokens, times, finish reasons and versions.")
    ] = False,
    metrics: Annotated[
        list[str] | None, typer.Option("--metric", help="Only this one. Repeat it for several.  [default: all]")
    ] = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="FIELD", help="Slice by metadata, split, source_length or reference_novelty."),
    ] = None,
    baseline: Annotated[str | None, typer.Option(metavar="SYSTEM", help="Test the others against this one.")] = None,
    scale: Scale = 1,
    references: References = "best",
    sort: Annotated[
        str | None, typer.Option(metavar="METRIC", help="Rank by this metric, best first.  [default: rouge1]")
    ] = None,
    split: options.Split = None,
    where: options.Where = None,
    sample: options.Sample = None,
    seed: options.Seed = 0,
    figures: options.Figures = None,
    out: options.Out = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Print the leaderboard, whole or by slice."""
    from engine.reports.error_rates import is_error_rate
    from engine.reports.leaderboard_tables import leaderboard_document, leaderboard_drawings
    from engine.reports.report import stored_report

    if agreement and (by or systems or common):
        raise UserError("--agreement counts every system and makes no slices. Leave out --by, --system and --common.")
    chosen = options.format_of(form, out, options.REPORT_FORMATS)
    board, slices = stored_report(
        dataset,
        task,
        systems=systems or (),
        runs=runs or (),
        metrics=metrics or (),
        common=common,
        split=split,
        where=where,
        sample=sample,
        seed=seed,
        references=references,
        sort=sort,
        baseline=baseline,
        by=by,
        scale=scale,
        usage=usage,
        db=db,
    )
    document, drawings = leaderboard_document(board, chosen == "booktabs"), leaderboard_drawings(board)
    if agreement:
        from engine.reports.agreement import stored_agreement

        found = stored_agreement(dataset, task, split, sample, seed, db, where)
        agreed = found.document(board.subject, board.subject.fields() | document.fields)
        terminal.write(terminal.standalone(agreed, chosen), out)
    elif slices:
        defined = [key for key in board.columns if any(key in row.means for row in board.standings)]
        leading = [board.ranked_by] if board.ranked_by in defined else defined  # a task may have no reference
        tabled = [key for key, one in board.columns.items() if metrics or key in leading or is_error_rate(one)]
        terminal.write(_written(slices.document(tabled, document.fields), chosen), out)
        drawings = {f"slices-{place}": slices.drawing(key) for place, key in enumerate(tabled, 1)}
    else:
        terminal.write(_table(board, document) if chosen == "table" else _written(document, chosen), out)
    _save(drawings, figures)


def _table(board: "Leaderboard", document: Document) -> Iterator[str]:
    table, *others = document.tables
    yield f"{document.title}\n\n"
    yield from terminal.columns(table.rows)
    yield f"\n{table.note}\n± is a standard deviation. --format json and csv have 95% intervals.\n"
    if any(standing.partial for standing in board.standings):
        yield "A partial run has under nine tenths of the papers; --common ranks all on those that they share.\n"
    for other in others:
        yield from terminal.titled(other)
    yield "\nRuns\n"
    listed = [*((s.run, "") for s in board.standings), *((run, "not shown; see --run") for run in board.older)]
    yield from terminal.columns([["", run.key, run.system, run.described, remark] for run, remark in listed])
    yield "\nSignatures\n"
    yield from (f"  {signature}\n" for signature in board.signatures.values())
    yield from (f"  {signature}  (stored too, and not shown)\n" for signature in board.other_signatures)


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="A system, or a run's key.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The one to subtract from it.")],
    dataset: options.Dataset,
    task: options.Task,
    form: options.ReportFormat = None,
    metrics: Annotated[
        list[str] | None,
        typer.Option("--metric", help="Only this one. Repeat it for several; the first picks the slices and papers."),
    ] = None,
    references: References = "best",
    scale: Scale = 1,
    split: options.Split = None,
    where: options.Where = None,
    sample: options.Sample = None,
    seed: options.Seed = 0,
    figures: options.Figures = None,
    out: options.Out = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Compare two systems, or two runs of one, head to head."""
    from engine.reports.head_to_head import stored_head_to_head
    from engine.reports.head_to_head_tables import head_to_head_document, head_to_head_drawings

    found = stored_head_to_head(dataset, task, a, b, metrics or (), split, where, sample, seed, references, scale, db)
    terminal.write(_written(head_to_head_document(found), options.format_of(form, out, options.REPORT_FORMATS)), out)
    _save(head_to_head_drawings(found), figures)


def _written(document: Document, form: str) -> Iterable[str]:
    if form in FORMATS:
        return FORMATS[form](document)
    signatures = (f"  {signature}\n" for signature in document.signatures)
    return [*terminal.document(document.title, "", document.tables), "\nSignatures\n", *signatures]


def _save(drawings: "Mapping[str, Drawing]", folder: Path | None) -> None:
    if folder:
        from engine.writers.figures import figure_files

        terminal.save_in(folder, figure_files(drawings))
