"""Datasets of any size, cut from the sample papers."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any

import engine
from engine.labels.taxonomy import TYPES
from engine.paths import SAMPLES
from engine.text import Paper

EXTRACTIVE = ["lead", "lexrank", "tfidf-emb", "rwmd-rank", "oracle"]
FIVE_SYSTEMS = [f"--system={name}" for name in EXTRACTIVE]

Record = dict[str, Any]


@cache
def samples() -> list[Paper]:
    return engine.read(SAMPLES / "plos.tar.xz")


def whole(paper: Paper) -> Record:
    parts = {"abstract": paper.abstract.sentences, "body": paper.body.sentences}
    return {**paper.metadata, "id": paper.id, "title": paper.title.content, **parts}


def numbered(paper: Paper, kind: str, number: int, body: Iterable[str]) -> Record:
    """The paper with this body, and with a number that keeps it from being taken for a duplicate."""
    names = {"id": f"{kind}-{number}", "title": f"{paper.title.content} {number}", "doi": None}
    return whole(paper) | names | {"body": [f"This is paper {number}.", *body]}


def short(count: int) -> Iterator[Record]:
    """Each has 15 sentences of a body, and no two are the same."""
    for number, paper in zip(range(count), cycle(samples())):
        start = number // len(samples()) % len(paper.body.spans)
        body = paper.body.sentences[start : start + 14]
        yield numbered(paper, "short", number, body) | {"abstract": paper.abstract.sentences[:3]}


def of_length(words: int, skip: int = 0) -> Record:
    body, count = [], 0
    for sentence in chain.from_iterable(paper.body.sentences for paper in samples()[skip:]):
        body.append(sentence)
        if (count := count + len(sentence.split())) >= words:
            break
    return whole(samples()[skip]) | {"body": body}


def write(path: Path, records: Iterable[Record]) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def fresh(db: Path) -> Path:
    for file in db.parent.glob(f"{db.name}*"):
        file.unlink()
    return db


def labelled_database(folder: Path, papers: int) -> Path:
    """The sample papers, then short ones, with five systems' summaries and ten labels a paper."""
    folder.mkdir(exist_ok=True)
    kept, db = folder / f"{papers}.kept", fresh(folder / f"{papers}.db")
    if kept.exists():
        return Path(shutil.copy(kept, db))
    records = [*map(whole, samples()), *short(papers - len(samples()))]
    engine.import_papers(write(folder / "papers.jsonl", records), dataset="d", db=db)
    engine.run("d", "abstract", EXTRACTIVE, db=db)
    engine.import_labels(write(folder / "labels.jsonl", labels(db, 2)), dataset="d", task="abstract", db=db)
    shutil.copy(db, kept)
    return db


def labels(db: Path, words: int) -> Iterator[Record]:
    """Marks the first words of each summary, one a label, in turn by two annotators."""
    kinds = cycle(name for name, kind in TYPES.items() if "summary" in kind.targets)
    for one in engine.export_outputs("d", "abstract", db=db):
        for number, word in enumerate(islice(re.finditer(r"\S+", one["text"]), words)):
            whose = {"paper": one["paper"], "system": one["system"], "annotator": f"bench-{number % 2}"}
            yield whose | {"type": next(kinds), "start": word.start(), "end": word.end(), "quote": word[0]}
