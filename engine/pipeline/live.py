"""Reads and summarises papers without storing anything."""

import io
import logging
import os
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from engine.errors import UserError
from engine.pipeline.evaluation import Plan, evaluate, summarise
from engine.pipeline.planning import plan, with_length
from engine.readers import read_papers, read_stream
from engine.readers.in_memory import Data, as_source
from engine.systems.base import Example, Settings, Summary, System
from engine.text import Paper, Text
from engine.text.tasks import TASKS, tasks_of
from engine.text.text import storable

log = logging.getLogger(__name__)


def read(*paths: Data) -> list[Paper]:
    """Returns the papers in files, folders, archives, DataFrames and lists. The first fault raises UserError."""
    return list(read_papers(map(as_source, paths)))


def summarize(
    paper: Paper | str | Path,
    system: str,
    task: str = "abstract",
    *,
    sentences: int | None = None,
    words: int | None = None,
    settings: Settings | None = None,
    device: str = "auto",
) -> Summary:
    """Returns one system's summary of one paper: a `Paper`, its text as a string, or the `Path` of its file.

    The result has `text`, and for an extract the numbers of the `selected` sentences. Nothing is stored.

        summarize("Moss grew on the north wall. It died in the sun.", "lead", sentences=1).text.content
    """
    example, remark = example_of(_one_paper(paper), task)
    if remark:
        log.warning("%s", remark)
    only, *others = plans_for(example, [system], with_length(settings, sentences, words), device, log.warning)
    if others:
        raise UserError(f"{system} has several prompts. Name one, such as {only.system.name}.")
    summary = summarise(only, example)
    for remark in remarks_on(summary, example.source):
        log.warning("%s: %s", system, remark)
    return summary


def _one_paper(given: Paper | str | Path) -> Paper:
    if isinstance(given, Paper):
        return given
    if not isinstance(given, str | Path):
        raise UserError(f"A paper is a Paper, its text, or a Path; not {type(given).__name__}.")
    if isinstance(given, str) and os.path.isfile(given):  # noqa: PTH113  # Path's own raises on a long string
        raise UserError(
            f"{given} is the name of a file, and a string is taken for a paper's text. Give Path({given!r})."
        )
    if isinstance(given, str):
        papers = list(read_stream("the text", io.BytesIO(storable(given).encode())))
    else:
        papers = read(given)
    if len(papers) != 1:
        raise UserError(f"It holds {len(papers):,} papers, and one is needed. Use `read`, and give each in turn.")
    return papers[0]


def example_of(paper: Paper, task_name: str) -> tuple[Example, str]:
    """Returns the paper as a task sees it, with a remark if the abstract stands in for the body or the reverse."""
    tasks = TASKS | {task.name: task for task in tasks_of(paper)}
    if task_name not in tasks:
        raise UserError(f"There is no task {task_name!r}. Choose from: {', '.join(tasks)}.")
    task, parts, remark = tasks[task_name], paper.parts(), ""
    if task_name == "citation" and not paper.citances:
        raise UserError(f'{paper.id} has no citances. Give a CL-SciSumm topic folder, or JSON Lines with "citances".')
    if task.source not in parts:
        other = "abstract" if task.source == "body" else "body"
        if other not in parts:
            raise UserError(f"{paper.id} has neither an abstract nor a body, so there is nothing to summarise.")
        remark = f"The paper has no {task.source}, so its {other} is summarised instead."
        task = replace(task, source=other)
    source = parts.pop(task.source)[0]  # a text is not its own reference
    return Example(task, source, task.references(parts), paper.citances), remark


def remarks_on(summary: Summary, source: Text) -> list[str]:
    """Returns what the user should be told about how a summary was made."""
    remarks = [summary.note] if summary.note else []
    if summary.read_until is not None:
        remarks.append(f"It read only the first {summary.read_until / len(source.content):.0%} of the source.")
    return remarks


def plans_for(
    example: Example,
    names: Sequence[str | System] | None,
    settings: Settings,
    device: str,
    remark: Callable[[str], None],
    remote: Collection[str] = (),
) -> Iterator[Plan]:
    """A system that this paper does not suit is an error if it was named, and a remark if not."""
    for one in plan(example.task, names, settings, device, remark, remote):
        lacking = one.system.lacks(example)
        if not lacking:
            yield one
        elif names:
            raise UserError(f"{one.system.name} cannot summarise this paper, which has no {lacking}.")
        else:
            remark(f"{one.system.name} is left out, as this paper has no {lacking}.")


def warm_up() -> None:
    """Loads the vectors, the stemmer and WordNet, which takes some seconds the first time."""
    evaluate(Summary(Text.of("Warm.")), Example(TASKS["title"], Text.of("Cold."), (Text.of("Hot."),)))
