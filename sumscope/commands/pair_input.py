"""Reads the pairs of a source and a summary that `check` and `suggest` take, and writes an answer for each."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from engine.errors import UnavailableError, UserError
from engine.progress import Outcome
from engine.writers.records import json_lines
from sumscope import terminal

if TYPE_CHECKING:
    from engine.suggestions.pairs import Pair

PairFile = Annotated[
    str, typer.Argument(metavar="FILE", help='JSON Lines of {"source", "summary"}; - is standard input.')
]
Record = dict[str, Any]


def answer_each(
    file: str,
    answer: Callable[["Pair"], Record],
    listing: Callable[[str, Record], Iterable[str]] | None,
    failed: Mapping[str, Any],
    threads: int,
) -> None:
    """Writes each answer as a line of JSON, or through `listing`. In JSON, a bad input's line has `failed`'s fields."""
    from engine.models.chat import asking
    from engine.pipeline.threads import in_threads_in_order
    from engine.readers.files import stop, unpack, walk
    from engine.suggestions.pairs import BadPair, Pair, read_pairs

    outcome, count = Outcome(), 0
    files = unpack("stdin", sys.stdin.buffer, stop) if file == "-" else walk(Path(file).expanduser(), stop)

    def pairs_and_faults() -> Iterator[Pair | UserError]:
        faults: list[UserError] = []
        for pair in read_pairs(files, faults.append):
            yield from faults
            yield pair
            faults.clear()
        yield from faults

    def answered(pair: Pair | UserError) -> tuple[Pair, Record] | UserError:
        if isinstance(pair, UserError):
            return pair
        try:
            return pair, answer(pair)
        except UnavailableError:
            raise
        except UserError as error:
            return BadPair(f"{pair.place}: {error}", pair.passed)

    with asking():
        for result in in_threads_in_order(answered, pairs_and_faults(), threads):
            if isinstance(result, UserError):
                outcome.report(result)
                if not listing:  # a line for each input keeps the two in step
                    passed = result.passed if isinstance(result, BadPair) else {}
                    terminal.write(json_lines([{**passed, **failed, "error": str(result)}]), None)
                continue
            pair, record = result
            heading = f"summary {pair.passed.get('id', pair.number)}"
            terminal.write(listing(heading, record) if listing else json_lines([{**pair.passed, **record}]), None)
            sys.stdout.flush()  # a model takes seconds for each
            count += 1
    if not count and not outcome.problems:
        raise UserError(f'{file}: it is empty. Write one {{"source": ..., "summary": ...}} a line.')
    if outcome.problems:
        raise typer.Exit(1 if count else 2)
