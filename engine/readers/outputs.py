"""Summaries made elsewhere: a table or JSON Lines, a summary a line, or the output of fairseq-generate."""

import logging
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from engine.errors import UserError, advice
from engine.names import counted, some
from engine.readers import rows, tables
from engine.readers.columns import Columns, check_present, listing, mapped, unknown_columns
from engine.readers.decoding import decoded, lines_of
from engine.readers.files import File, Reported, Source, files_in, reporting, stop
from engine.readers.limits import check_rows
from engine.readers.model_marks import summary_text
from engine.readers.records import JSON_START, Record, Row, as_written, column_name, field, id_of, is_missing
from engine.text import Text
from engine.text.thoughts import has_thoughts
from engine.writers.records import is_our_export

log = logging.getLogger(__name__)

_PREDICTIONS = """prediction predictions pred predicted_summary generated generated_summary generated_text generation
    output system_output model_output hypothesis hyp candidate decoded""".split()
# "paper" and "text" are the names in our own export.
FIELDS = {
    "id": ["paper", *tables.FIELDS["id"]],
    "summary": ["summary", "summary_text", *_PREDICTIONS, "text"],
    "system": ["system", "model", "system_name", "model_name"],
}
COLUMNS = {*FIELDS["id"], *FIELDS["summary"]}

_NO_SYSTEM = {
    *(name for names in (*tables.FIELDS.values(), *FIELDS.values()) for name in names),
    *tables.HEADINGS,
    *"input prompt journal venue author authors note notes comment comments dataset task keywords".split(),
}
_REFERENCE = re.compile(r"(?:^|[_.])(?:refs?|references?|gold|targets?|labels?|ground_truth)(?:$|[_.\d])")
_ID_LIKE = re.compile(r"(?:^|_)ids?(?:_|$)|name(?!s)|file")
_PROSE = re.compile(r"(?<!\S)(?:\d|[^\w\s])*+[^\W\d]\S*+\s++\w|[^\W\d][.!?]\W*+$")  # two words, or a word and a stop
_FAIRSEQ = re.compile(r"([HD])-(\d{1,9})\t[^\t]*(?:\t(.*))?")


class InOrder(NamedTuple):
    """Summaries by the place of their paper, from 0. If not `numbered` in the file, none is missing."""

    texts: dict[int, Text]
    unit: str
    numbered: bool = False


Outputs = dict[str, Text] | InOrder  # one system's, by their paper's id if the file gives ids


def read_outputs(path: Source, system: str | None, columns: Columns, ids: Collection[str]) -> dict[str, Outputs]:
    """Returns each system's summaries: only `system`'s, if one is named. Any fault refuses the whole file.

    Summaries whose system is named neither here nor in the file come under the empty name.
    """
    if unknown := [name for name in columns if name not in FIELDS]:
        raise UserError(f"A summary has no field {unknown[0]!r}. Map id, summary or system.")
    found: dict[str, Outputs] = {}
    for file in files_in(path, stop):
        with reporting(file.name, stop):
            own = _table(file, system, columns) if is_table(file, columns) else {system or "": _lines(file, ids)}
        for name, part in own.items():
            found[name] = _joined(path, found[name], part) if name in found else part
    if not found:
        raise UserError(f"{path}: it holds no summaries.")
    return found


def _joined(path: Source, first: Outputs, second: Outputs) -> Outputs:
    if isinstance(first, InOrder) or isinstance(second, InOrder) or first.keys() & second.keys():
        raise UserError(f"{path}: several files can be read as one system's only if they have distinct ids.")
    return first | second


def is_table(file: File, columns: Columns) -> bool:
    by_content = JSON_START.match(file.start) or file.is_binary or rows.has_header(file, COLUMNS | {*columns.values()})
    return file.suffix in rows.SUFFIXES or bool(by_content) or not file.start


def _table(file: File, system: str | None, columns: Columns) -> dict[str, Outputs]:
    table = list(rows.read_rows(file, COLUMNS | {*columns.values()}, stop))
    check_present(columns, _sample(row.cells for row in table))
    table = [row._replace(cells=mapped(row.cells, columns, FIELDS)) for row in table]
    if not (sample := _sample(row.cells for row in table)):
        raise UserError("it holds no summaries.")
    ids = [name for name in FIELDS["id"] if name in sample]
    if not ids and (others := [name for name in sample if _ID_LIKE.search(name) and name not in FIELDS["system"]]):
        fix = advice(f"--column id={others[0]}", "choose it under “Say what the columns hold”.")
        raise UserError(f"no column is known to hold the papers' ids. If {others[0]} does: {fix}")
    if column := _summary_column(sample):
        owner = next((name for name in FIELDS["system"] if name in sample), "system")
        by_system = {name: (own, column) for name, own in _rows_by_system(file, table, owner, system).items()}
        used = {column, owner}
    else:
        by_system = {name: (table, one) for name, one in _columns_by_system(file, table, sample, system).items()}
        used = {one for _, one in by_system.values()}
    if not ids:
        log.warning("%s: it has no column of ids, so its rows are matched with the papers by their order.", file.name)
    if unused := [name for name in sample if name not in {*used, *ids[:1]}]:
        log.warning("%s: these columns are not read: %s.", file.name, some(unused, shown=20))
    return {name: _summaries(file, own, one, bool(ids), gaps=not column) for name, (own, one) in by_system.items()}


def _sample(records: Iterable[Record]) -> Record:
    """Returns every column that any record has, with its first value."""
    sample: Record = {}
    for record in records:
        sample |= {name: cell for name, cell in record.items() if is_missing(sample.get(name))}
    return sample


def _summary_column(sample: Record) -> str | None:
    """Beside a prediction, a column named summary is often the reference, so neither is taken on a guess."""
    present = [name for name in FIELDS["summary"] if name in sample]
    if len(present) > 1 and present[1] != "text":
        fix = advice("with --column summary=NAME", "under “Say what the columns hold”")
        raise UserError(f"both {present[0]} and {present[1]} could be the summary. Choose {fix}.")
    return next(iter(present), None)


def _rows_by_system(file: File, table: list[Row], owner: str, system: str | None) -> dict[str, list[Row]]:
    found: dict[str, list[Row]] = {}
    for row in table:
        with reporting(row.place, stop):
            found.setdefault(id_of(row.cells.get(owner)), []).append(row)
    if len(found) == 1:
        return {system or next(iter(found)): table}
    if system is None:
        if "" in found:
            raise Reported(f"{found[''][0].place}: it names no system, though other rows do.")
        return found
    if system not in found:
        fix = advice("or leave --system out", "or leave “System’s name” empty")
        raise UserError(f"it holds several systems' summaries. Give one of their names, {fix}: {', '.join(found)}.")
    others = [name or "no system" for name in found if name != system]
    log.warning("%s: only the rows of %s are read, and not those of %s.", file.name, system, some(others))
    return {system: found[system]}


def _columns_by_system(file: File, table: list[Row], sample: Record, system: str | None) -> dict[str, str]:
    """In a table with no column of summaries, takes each column of prose that is no part of a paper for a system."""
    if system and column_name(system) in sample:
        return {system: column_name(system)}
    prose = [
        name
        for name in sample
        if name not in _NO_SYSTEM
        and not _REFERENCE.search(name)
        and any(_is_prose(row.cells.get(name)) for row in table)
    ]
    if system or not prose:
        raise unknown_columns('a "summary"', sample, "summary")
    log.warning("%s: each of these columns is read as a system: %s.", file.name, ", ".join(map(as_written, prose)))
    return {as_written(name): name for name in prose}


def _is_prose(cell: object) -> bool:
    return isinstance(cell, str | list) and bool(_PROSE.search(str(cell)))


def _summaries(file: File, table: list[Row], column: str, has_ids: bool, gaps: bool) -> Outputs:
    """Reads one system's summaries. With `gaps`, as where systems share rows, an empty cell is no summary."""
    texts: dict[str, Text] = {}
    _say_which_had_thoughts(file, (row.cells.get(column) for row in table if not is_our_export(row.cells)))
    for number, (place, _, record) in enumerate(table):
        with reporting(place, stop):
            paper = id_of(field(record, *FIELDS["id"])) if has_ids else str(number)
            if gaps and has_ids and is_missing(record.get(column)):
                continue
            if not paper or record.get(column) is None:
                raise UserError(f'it needs an "id" and a "summary". {listing(record)}')
            if paper in texts:
                raise UserError(f"it is a second summary of {paper}. A file holds one summary a paper and system.")
            texts[paper] = summary_text(record[column], is_raw=not is_our_export(record))
    return texts if has_ids else InOrder(dict(enumerate(texts.values())), "rows and no ids")


def _say_which_had_thoughts(file: File, summaries: Iterable[object]) -> None:
    if count := sum(map(has_thoughts, map(str, summaries))):
        log.warning("%s: a model's thoughts are left out of %s.", file.name, counted(count, "summary", "summaries"))


def _lines(file: File, ids: Collection[str]) -> Outputs:
    check_rows(len(lines := lines_of(decoded(file))))
    if any(map(_FAIRSEQ.fullmatch, lines)):
        return _fairseq(lines)
    if any(re.match(r"S-\d+\t", line) or "| fairseq" in line for line in lines):
        raise UserError("it is fairseq's output, but has no H- or D- line. See its log for why.")
    _say_which_had_thoughts(file, lines)
    pairs = [line.partition("\t") for line in lines if line.strip()]
    if all(tab for _, tab, _ in pairs) and any(name.strip() in ids for name, _, _ in pairs):
        texts = {name.strip(): summary_text(text.strip()) for name, _, text in pairs}
        if len(texts) < len(pairs):
            raise UserError("it has two summaries of one paper. A file holds one summary a paper.")
        return texts
    return InOrder(dict(enumerate(_of_line(file, number, line) for number, line in enumerate(lines, 1))), "lines")


def _of_line(file: File, number: int, line: str) -> Text:
    with reporting(f"{file.name}, line {number}", stop):
        return summary_text(line.strip())


def _fairseq(lines: list[str]) -> InOrder:
    """It prints in order of length, a paper's best hypothesis first, as H- in tokens and as D- in plain text."""
    found: dict[str, dict[int, str]] = {"H": {}, "D": {}}
    for match in filter(None, map(_FAIRSEQ.fullmatch, lines)):
        found[match[1]].setdefault(int(match[2]), match[3] or "")
    texts = {
        number: summary_text(_without_subwords(text).strip()) for number, text in (found["H"] | found["D"]).items()
    }
    return InOrder(texts, "numbered summaries", numbered=True)


def _without_subwords(text: str) -> str:
    """For a run without --post-process."""
    if text.startswith("▁"):
        return text.replace(" ", "").replace("▁", " ").strip()
    return re.sub(r"@@(?: |$)", "", text)
