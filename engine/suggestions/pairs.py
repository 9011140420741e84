"""Pairs of a source and a summary, as JSON Lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from engine.errors import UserError
from engine.readers.files import File, Report, Reported, reporting
from engine.readers.records import Record, read_records, text_of
from engine.text import Text
from engine.text.limits import check_pair

_SENTENCE_TAG = re.compile(r"</?[Sst]>")


@dataclass(frozen=True)
class Pair:
    place: str
    number: int  # among its file's, from 1
    passed: Record  # its id, if it has one, to be given back with the answer
    source: Text
    summary: Text


class BadPair(Reported):
    def __init__(self, message: str, passed: Record) -> None:
        super().__init__(message)
        self.passed = passed


def read_pairs(files: Iterable[File], report: Report) -> Iterator[Pair]:
    """Each bad line goes to `report`, in its place among the good ones."""
    for file in files:
        with reporting(file.name, report):
            for place, number, record in read_records(file, report):
                passed = {"id": record["id"]} if "id" in record else {}
                try:
                    texts = _texts(record)
                except UserError as error:
                    report(BadPair(f"{place}: {error}", passed))
                else:
                    yield Pair(place, number, passed, *texts)


def _texts(record: Record) -> tuple[Text, Text]:
    given, written = record.get("source"), record.get("summary")
    if given is None or written is None:
        raise UserError(f'it needs a "source" and a "summary". Its fields are: {", ".join(record)}.')
    check_pair(str(written), str(given))
    source = text_of(given, "source")
    if not source:
        raise UserError("its source is empty, so there is nothing to check the summary against.")
    if not isinstance(written, str):
        return source, text_of(written, "summary")
    # Tags give way to as many line breaks, so that offsets are into the string that was given.
    tagged = _SENTENCE_TAG.match(written.lstrip())
    return source, Text.of_summary(_SENTENCE_TAG.sub(lambda tag: "\n" * len(tag[0]), written) if tagged else written)
