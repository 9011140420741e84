"""The two published corpora, from MEDLINE and PMC dumps of any size."""

import hashlib
import json
import math
import re
import sqlite3
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from engine.errors import UserError
from engine.metrics.overlap import overlap, repeat
from engine.text import Paper, Text
from engine.text.tokens import count_tokens, words
from train.medline_marks import without_marks
from train.output import writing_to

SPLITS = ("train", "valid", "test")
PARTS = {"title": ("abstract", "title"), "abstract": ("body", "abstract")}  # source, reference
PUBLISHED_LENGTHS = {"title": (6, 25), "abstract": (150, 370), "body": (700, 10_000)}  # tokens
STATISTICS_FILE = "statistics.json"

_URL = re.compile(r"(?:\b(?:https?|ftp)://|\bwww\.)\S*[\w/]", re.IGNORECASE)
_NUMBER = re.compile(r"(?<!\w)(?<!\w[.,])\d+(?:[.,]\d+)*+(?!\w)")


@dataclass
class Spread:
    """A running mean and standard deviation."""

    count: int = 0
    mean: float = 0.0
    squares: float = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        distance = value - self.mean
        self.mean += distance / self.count
        self.squares += distance * (value - self.mean)

    @property
    def deviation(self) -> float:
        return math.sqrt(self.squares / self.count)


@dataclass
class Statistics:
    kept: Counter[str] = field(default_factory=Counter)  # by split
    dropped: Counter[str] = field(default_factory=Counter)  # by reason
    measures: dict[str, Spread] = field(default_factory=lambda: defaultdict(Spread))

    def measure(self, source: Text, reference: Text, abstract: Text) -> None:
        values = {
            "source tokens": count_tokens(source.content),
            "source sentences": len(source.spans),
            "reference tokens": count_tokens(reference.content),
            "reference sentences": len(reference.spans),
            "overlap": overlap(reference.content, source.content),
            "repeat": repeat(abstract),
        }
        for name, value in values.items():
            if value is not None:
                self.measures[name].add(value)

    def to_json(self) -> str:
        measures = {name: {"mean": each.mean, "deviation": each.deviation} for name, each in self.measures.items()}
        return json.dumps({"kept": self.kept, "dropped": self.dropped} | measures, indent=2) + "\n"


def build_corpus(
    papers: Iterable[Paper],
    task: str,
    out: Path,
    *,
    valid_share: float = 0.01,
    test_share: float = 0.01,
    filter_lengths: bool = True,
    normalise: bool = False,
) -> Statistics:
    """Writes train.jsonl, valid.jsonl and test.jsonl. An earlier corpus stays until the new one is whole."""
    if task not in PARTS:
        raise UserError(f"There is no corpus for task '{task}'. Choose title or abstract.")
    if min(valid_share, test_share) < 0 or valid_share + test_share > 1:
        raise UserError("--valid-share and --test-share must be 0 or more, and add up to 1 at most.")
    source, reference = PARTS[task]
    statistics = Statistics()
    with writing_to(out), tempfile.TemporaryDirectory(prefix=".building-", dir=out) as name:
        scratch = Path(name)
        with ExitStack() as stack:
            files = {split: stack.enter_context((scratch / f"{split}.jsonl").open("wb")) for split in SPLITS}
            is_new = stack.enter_context(_duplicate_check(source, scratch / "seen.db"))
            for given in papers:
                paper = without_marks(given)
                if fault := _fault(paper, PARTS[task], filter_lengths) or ("" if is_new(paper) else "seen before"):
                    statistics.dropped[fault] += 1
                    continue
                # By the title as given, so that a change to the cleaning never moves a paper from train to test.
                split = split_of(given, valid_share, test_share)
                if normalise:
                    body = paper.body if source == "body" else Text()
                    paper = Paper(paper.id, normalised(paper.title), normalised(paper.abstract), normalised(body))
                statistics.kept[split] += 1
                statistics.measure(getattr(paper, source), getattr(paper, reference), paper.abstract)
                files[split].write(_line(paper, task))
        if not statistics.kept:
            reasons = ", ".join(f"{count} {reason}" for reason, count in statistics.dropped.most_common())
            raise UserError(
                f"No paper is left for the {task} corpus ({reasons or 'none was read'}). Each needs its "
                f"{source} and {reference}; --any-length keeps those outside the published lengths."
            )
        (scratch / STATISTICS_FILE).write_text(statistics.to_json(), encoding="utf-8")
        for file in (*(f"{split}.jsonl" for split in SPLITS), STATISTICS_FILE):
            (scratch / file).replace(out / file)
    return statistics


def split_of(paper: Paper, valid_share: float, test_share: float) -> str:
    """By the title's words alone: a paper then has one split in both corpora, under any id, whatever else is there."""
    place = int.from_bytes(_fingerprint(paper.title or paper.abstract)[:6]) / 2**48
    return "test" if place < test_share else "valid" if place >= 1 - valid_share else "train"


def normalised(text: Text) -> Text:
    """The published form: Moses tokens, in lower case, without URLs, and with every number as #."""
    tokenized = (_moses()(_URL.sub("", sentence)) for sentence in text.sentences)
    return Text.from_sentences(_NUMBER.sub("#", sentence).lower() for sentence in tokenized)


@cache
def _moses() -> Callable[[str], str]:
    from sacremoses import MosesTokenizer

    tokenizer = MosesTokenizer(lang="en")
    return lambda sentence: tokenizer.tokenize(sentence, escape=False, return_str=True)


def _fault(paper: Paper, parts: tuple[str, str], filter_lengths: bool) -> str:
    """Returns the first reason to drop the paper, or an empty string."""
    for part in parts:
        if not getattr(paper, part):
            return f"with no {part}"
    for part in parts:
        low, high = PUBLISHED_LENGTHS[part]
        if filter_lengths and not low <= count_tokens(getattr(paper, part).content) <= high:
            return f"with the {part} outside {low:,}-{high:,} tokens"
    return ""


@contextmanager
def _duplicate_check(source: str, path: Path) -> Iterator[Callable[[Paper], bool]]:
    """Yields a test that passes the first of the papers that share an id or their source's words. It works on disk."""
    with closing(sqlite3.connect(path)) as seen:
        seen.executescript("PRAGMA journal_mode = OFF; CREATE TABLE seen (id TEXT UNIQUE, source BLOB UNIQUE)")

        def is_new(paper: Paper) -> bool:
            row = paper.id, _fingerprint(getattr(paper, source))
            return bool(seen.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", row).rowcount)

        yield is_new


def _fingerprint(text: Text) -> bytes:
    return hashlib.blake2b(" ".join(words(text.content)).encode(), digest_size=16).digest()


def _written(task: str) -> tuple[str, ...]:
    return ("title", "abstract") if task == "title" else ("title", "abstract", "body")


def _line(paper: Paper, task: str) -> bytes:
    record = {"id": paper.id} | {part: getattr(paper, part).sentences for part in _written(task)}
    record["title"] = paper.title.content
    return json.dumps(record, ensure_ascii=False).encode() + b"\n"
