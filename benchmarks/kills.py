"""Kills the server, an import and a run at random moments, and checks that nothing is lost. The tests do it too."""

import json
import random
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from http.client import HTTPException
from itertools import count
from pathlib import Path
from threading import Timer
from urllib.request import Request

import engine
from benchmarks import inputs
from benchmarks.measuring import SUMSCOPE, Row, command
from benchmarks.serving import LOCAL, serving
from engine.store.connection import connect
from engine.store.datasets import database_id

_STORED = {
    "papers": "SELECT name, digest, position FROM papers",
    "parts": "SELECT papers.name, parts.name, sha256 FROM parts JOIN papers ON papers.id = paper_id "
    "JOIN texts ON texts.id = text_id",
    "scores": "SELECT papers.name, runs.key, sha256, metrics.name, value FROM scores "
    "JOIN metrics ON metrics.id = metric_id "
    "JOIN summaries ON summaries.id = summary_id JOIN papers ON papers.id = paper_id JOIN runs ON runs.id = run_id "
    "JOIN texts ON texts.id = text_id",
}


def rows(folder: Path) -> Iterator[Row]:
    for name, kill, times in (
        ("the server", server_kills, 34),
        ("an import", import_kills, 33),
        ("a run", run_kills, 33),
    ):
        sound = sum(kill(folder, times))
        yield Row(f"{name} killed {times} times", f"{sound} with nothing lost")


def import_kills(folder: Path, times: int) -> Iterator[bool]:
    papers = inputs.write(folder / "papers.jsonl", inputs.short(1000))
    return _kills(folder, times, inputs.fresh, ["import", "papers", str(papers), "--dataset=d"])


def run_kills(folder: Path, times: int) -> Iterator[bool]:
    imported = inputs.fresh(folder / "imported.db")
    engine.import_papers(inputs.write(folder / "papers.jsonl", inputs.short(150)), dataset="d", db=imported)
    arguments = ["run", "--dataset=d", "--task=abstract", *inputs.FIVE_SYSTEMS, "--jobs=1"]
    return _kills(folder, times, lambda db: shutil.copy(imported, inputs.fresh(db)), arguments)


def _kills(folder: Path, times: int, prepare: Callable[[Path], object], arguments: list[str]) -> Iterator[bool]:
    """For each kill that came in time, whether repeating the command gives what an undisturbed one does."""
    db, draw = folder / "killed.db", random.Random(0)
    prepare(db)
    length, wanted = command(*arguments, "--db", db).seconds, _contents(db)
    while times:
        prepare(db)
        try:
            subprocess.run(
                [SUMSCOPE, *arguments, "--db", db], capture_output=True, timeout=length * draw.uniform(0.3, 1)
            )
            length *= 0.9
        except subprocess.TimeoutExpired:
            times -= 1
            command(*arguments, "--db", db)
            yield _contents(db) == wanted


def _contents(db: Path) -> list[list[tuple]]:
    with connect(db) as connection:
        queries = ["PRAGMA integrity_check", *_STORED.values()]
        return [sorted(map(tuple, connection.exec_driver_sql(query)), key=str) for query in queries]


def server_kills(folder: Path, times: int) -> Iterator[bool]:
    """For each kill, whether every label that was acknowledged is stored."""
    db, draw, numbers, acknowledged = inputs.fresh(folder / "served.db"), random.Random(0), count(), set[str]()
    engine.import_papers(inputs.write(folder / "papers.jsonl", inputs.short(1)), dataset="d", db=db)
    engine.run("d", "abstract", "lead", db=db)
    span = {"target": "summary", "type": "Garbled", "start": 0, "end": 4, "quote": "This"}
    for _ in range(times):
        with serving(db) as (url, process), suppress(OSError, HTTPException):
            for sent, key in enumerate(map(str, numbers)):
                change = {"id": key, "label": key, "annotator": f"rater-{key}", "summary": 1, "set": span}
                body = json.dumps({"database": database_id(db), "summaries": [], "changes": [change]}).encode()
                LOCAL.open(Request(f"{url}/reviews", body, {"Content-Type": "application/json", "Origin": url})).read()
                acknowledged.add(key)
                if not sent:
                    Timer(draw.uniform(0, 0.5), process.kill).start()
        yield bool(acknowledged) and acknowledged <= {label["id"] for label in engine.export_labels(db=db)}
