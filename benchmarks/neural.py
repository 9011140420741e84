"""Scores and speed of the neural systems beside their baselines: the figures in docs/neural.md.

python -m benchmarks.neural title titles-test.jsonl
python -m benchmarks.neural abstract test/ --system fconv --set block_repeats=0 --outputs outputs.jsonl
"""

import argparse
import json
import time
from itertools import islice
from pathlib import Path
from statistics import fmean, median, stdev

from engine.metrics.overlap import overlap, repeat
from engine.metrics.rouge import rouge
from engine.readers import read_papers
from engine.systems.base import Example, Summary
from engine.systems.registry import system_named
from engine.text import Text
from engine.text.tasks import TASKS
from engine.text.tokens import count_tokens, words

SYSTEMS = {"title": ["lead", "lstm", "fconv", "c2c"], "abstract": ["lead", "fconv", "lexrank", "hybrid"]}
COLUMNS = ["R-1", "R-2", "R-L", "Overlap", "Repeat", "tokens", "copied", "cut"]


def measures(summary: Summary, source: Text, reference: Text) -> list[float | None]:
    """In the order of COLUMNS. A sentence is copied whole when a source sentence has exactly its words."""
    text = summary.text
    scores = rouge(text.sentences, reference.sentences)
    theirs = {tuple(words(sentence)) for sentence in source.sentences}
    return [
        *(scores[name].f1 for name in ("rouge1", "rouge2", "rougeL")),
        overlap(text.content, source.content),
        repeat(text),
        count_tokens(text.content),
        fmean(tuple(words(sentence)) in theirs for sentence in text.sentences) if text else None,
        summary.read_until is not None,
    ]


def print_row(name: str, rows: list[list[float | None]], seconds: list[float]) -> None:
    columns = [[value for value in column if value is not None] for column in zip(*rows, strict=True)]
    means = [f"{fmean(column):.3f}" if column else "" for column in columns]
    error = f"{stdev(columns[0]) / len(rows) ** 0.5:.3f}" if len(rows) > 1 else ""
    print("|", " | ".join([name, *means, error, f"{median(seconds):.2f}", f"{max(seconds):.2f}"]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=SYSTEMS)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--system", action="append")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--limit", type=int, help="only the first papers")
    parser.add_argument("--outputs", type=Path, help="write every summary here, to read")
    options = parser.parse_args()
    task, given = TASKS[options.task], dict(setting.split("=", 1) for setting in options.set)
    parts = ((getattr(paper, task.source), getattr(paper, task.reference)) for paper in read_papers(options.paths))
    pairs = list(islice(filter(all, parts), options.limit))

    heads = [f"{len(pairs)} papers", *COLUMNS, "R-1's error", "median s", "slowest s"]
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    print_row("reference", [measures(Summary(reference), source, reference) for source, reference in pairs], [0])
    lines = []
    for system in map(system_named, options.system or SYSTEMS[task.name]):
        settings = system.settings(task, given)
        system.summarize(Example(task, pairs[0][0]), settings)  # loading is not timed
        rows, seconds = [], []
        for source, reference in pairs:
            began = time.perf_counter()
            summary = system.summarize(Example(task, source), settings)
            seconds.append(time.perf_counter() - began)
            rows.append(measures(summary, source, reference))
            lines.append({"system": system.name, "summary": summary.text.content, "reference": reference.content})
        print_row(system.name, rows, seconds)
    if options.outputs:
        options.outputs.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), "utf-8")


if __name__ == "__main__":
    main()
