"""check"""

import logging
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import cache
from typing import TYPE_CHECKING, Annotated

import typer

from sumscope import options
from sumscope.commands.pair_input import PairFile, Record, answer_each

if TYPE_CHECKING:
    from engine.suggestions.pairs import Pair
    from engine.support.results import Support

log = logging.getLogger(__name__)

SupportSettings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A setting of support, such as model=FOLDER.")
]


def check(
    file: PairFile,
    json: options.Json = False,
    settings: SupportSettings = None,
    device: options.Device = "auto",
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Find each sentence's evidence, and say whether the source supports it, storing nothing."""
    checked, threads = pair_checker(settings, device)

    def answer(pair: "Pair") -> Record:
        found = checked(pair)
        sentences = [asdict(claim) for claim in found.sentences]
        return {"support": found.support, "sentences": sentences, "model": found.model, "notes": found.notes}

    answer_each(file, answer, None if json else _listing, {"support": None, "sentences": []}, threads)


def pair_checker(settings: list[str] | None, device: str) -> tuple[Callable[["Pair"], "Support"], int]:
    """Returns the checker, and how many pairs it takes at once.

    The model is fetched for the first good pair, so that a mistyped file name costs no download.
    """
    from engine.pipeline.checking import support_metric
    from engine.support.checking import check_summary

    metric = support_metric()
    chosen = metric.settings(options.settings_from(settings))
    checker = cache(lambda: metric.checker(chosen, device))

    def checked(pair: "Pair") -> "Support":
        found = check_summary(pair.summary, pair.source, checker())
        for note in found.notes:
            log.warning("%s: %s", pair.place, note)
        return found

    return checked, max(1, chosen["concurrency"]) if chosen["url"] else 1


def _listing(heading: str, record: Record) -> Iterator[str]:
    yield f"{heading}: support {record['support']:.2f}, by {record['model']}\n"
    for claim in record["sentences"]:
        yield f"  {claim['verdict']} {claim['support']:.2f}: {' '.join(claim['text'].split())}\n"
        if claim["reason"]:
            yield f"    reason: {claim['reason']}\n"
        for sentence in claim["evidence"][: 1 if claim["verdict"] == "supported" else 3]:
            yield f"    source: {' '.join(sentence.split())}\n"
