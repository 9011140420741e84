"""suggest"""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import UserError
from sumscope import options
from sumscope.commands.check import SupportSettings, pair_checker
from sumscope.commands.pair_input import PairFile, Record, answer_each

if TYPE_CHECKING:
    from engine.suggestions import Suggestion
    from engine.suggestions.pairs import Pair


def suggest(
    file: PairFile,
    json: options.Json = False,
    model: Annotated[
        bool, typer.Option("--model", help="Also ask the model behind support, which is downloaded on first use.")
    ] = False,
    settings: SupportSettings = None,
    device: options.Device = "auto",
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Point out likely errors in summaries, storing nothing."""
    from engine import suggestions

    if settings and not model:
        raise UserError("--set changes the model's settings, and the rules have none. Add --model.")
    checked, threads = pair_checker(settings, device) if model else (None, 1)

    def answer(pair: "Pair") -> Record:
        found = suggestions.suggest(pair.summary, pair.source, checked(pair) if checked else None)
        return {"suggestions": [_record(one, pair) for one in found]}

    answer_each(file, answer, None if json else _listing, {"suggestions": []}, threads)


def _record(one: "Suggestion", pair: "Pair") -> Record:
    sentence = None if one.evidence is None else pair.source.sentences[one.evidence]
    return asdict(one) | {"quote": pair.summary.content[one.start : one.end], "evidence_text": sentence}


def _listing(heading: str, record: Record) -> Iterator[str]:
    found = record["suggestions"]
    yield f"{heading}: {len(found) or 'no'} {'suggestion' if len(found) == 1 else 'suggestions'}\n"
    for one in found:
        yield f"  {one['start']}-{one['end']}  {one['type']}: {one['reason']}\n"
        if one["evidence_text"] is not None:
            yield f"    source: {' '.join(one['evidence_text'].split())}\n"
