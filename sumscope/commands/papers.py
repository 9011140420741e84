"""The commands that store nothing: read, summarize and systems."""

import logging
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import UserError
from engine.names import some
from engine.progress import Outcome
from engine.writers.records import json_lines
from sumscope import options, terminal
from sumscope.commands.imports import Columns, columns_from

if TYPE_CHECKING:
    from engine.readers.files import Report
    from engine.text import Paper

log = logging.getLogger(__name__)


def read(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Files, folders, archives or PubMed ids; - is standard input."),
    ],
    columns: Columns = None,
    json: options.Json = False,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Show how files are understood, storing nothing."""
    from engine.text.limits import check_limits

    outcome, count = Outcome(), 0
    for paper in _papers(files, outcome.report, columns_from(columns)):
        record = {
            "id": paper.id,
            "title": paper.title.content,
            "abstract": paper.abstract.sentences,
            "body": paper.body.sentences,
            "sections": [section._asdict() for section in paper.body.sections],
            "references": {task: [text.content for text in texts] for task, texts in paper.references.items() if texts},
            "metadata": paper.metadata,
            "split": paper.split or None,
        }
        try:
            check_limits(paper)
        except UserError as error:
            log.warning("%s An import would skip it.", error)
        terminal.write(json_lines([record]) if json else _outline(paper), None)
        count += 1
    if not count and not outcome.problems:
        raise UserError(f"{', '.join(files)}: no papers were found there.")
    if outcome.problems:
        raise typer.Exit(1 if count else 2)


def summarize(
    file: Annotated[str, typer.Argument(metavar="FILE", help="One paper; - is standard input.")],
    task: options.Task = "abstract",
    systems: options.SystemsToRun = None,
    sentences: options.Sentences = None,
    words: options.Words = None,
    settings: options.Set = None,
    device: options.Device = "auto",
    json: options.Json = False,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Summarise one paper, storing nothing."""
    from engine.pipeline.evaluation import summarise
    from engine.pipeline.live import example_of, plans_for, remarks_on
    from engine.pipeline.planning import say_which_need_naming, with_length
    from engine.readers.files import stop

    found = list(islice(_papers([file], stop, {}), 2))
    if len(found) != 1:
        raise UserError(f"{file}: it holds {'several papers. Use `import papers` and `run`' if found else 'no paper'}.")
    example, remark = example_of(found[0], task)
    if remark:
        log.warning("%s", remark)
    if not systems:
        say_which_need_naming(example.task)
    outcome, made = Outcome(), 0
    given = with_length(options.settings_from(settings), sentences, words)
    for plan in list(plans_for(example, systems, given, device, outcome.report if systems else log.warning)):
        name = plan.system.name
        try:
            summary = summarise(plan, example)
        except UserError as error:
            outcome.report(f"{name} failed on {file}: {error}")
            continue
        for note in remarks_on(summary, example.source):
            log.warning("%s: %s", name, note)
        record = {
            "system": name,
            "text": summary.text.content,
            "selected": summary.selected,
            "read_until": summary.read_until,
            "usage": summary.usage._asdict() if summary.usage else {},
        }
        terminal.write(json_lines([record]) if json else [f"{name}\n{_indented(summary.text.content)}\n\n"], None)
        made += 1
    if outcome.problems:
        raise typer.Exit(1 if made else 2)


def systems(json: options.Json = False, db: options.Db = None, config: options.Config = None) -> None:
    """List the systems, their tasks, and whether each is ready."""
    from engine.pipeline.planning import list_systems

    found = list_systems()
    rows = [
        [one.name, ", ".join(one.tasks), "yes" if one.ready else "no", one.problem or one.description] for one in found
    ]
    terminal.write(
        json_lines(map(asdict, found)) if json else terminal.columns([["system", "tasks", "ready", ""], *rows]), None
    )


def _papers(files: list[str], report: "Report", columns: dict[str, str]) -> Iterator["Paper"]:
    from engine.readers import read_papers, read_stream

    if "-" in files:
        yield from read_stream("stdin", sys.stdin.buffer, report, columns)
    yield from read_papers([file for file in files if file != "-"], report, columns)


def _outline(paper: "Paper") -> Iterator[str]:
    yield f"{paper.id}\n  title     {paper.title.content or '(none)'}\n"
    for name, text in (("abstract", paper.abstract), ("body", paper.body)):
        opening = f"{len(text.spans)} sentences: {textwrap.shorten(text.content[:300], 80, placeholder=' …')}"
        yield f"  {name:<9} {opening if text else '(none)'}\n"
    for task, texts in paper.references.items():
        yield f"  {task:<9} {len(texts)} reference{'s' * (len(texts) != 1)}\n"
    if headings := [section.title for section in paper.body.sections if section.depth == 1]:
        yield f"  sections  {' | '.join(headings)}\n"
    if paper.metadata:
        usual = [f"{name} {paper.metadata[name]}" for name in ("journal", "year") if name in paper.metadata]
        others = [name for name in paper.metadata if name not in ("journal", "year")]
        yield f"  metadata  {some([*usual, *others], 10)}\n"


def _indented(text: str) -> str:
    return textwrap.fill(
        text, 100, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False, break_long_words=False
    )
