"""Remembers the texts that pages have shown, so that the browser can ask for their check by an address."""

import secrets
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cachetools import LRUCache

from engine.hashing import digest
from engine.labels.taxonomy import Taxonomy
from engine.metrics.base import Score
from engine.support.results import Support
from engine.text import Text

_SALT = secrets.token_hex()  # so that a paper's address is known only to those who were shown the paper


@dataclass(frozen=True)
class Checkable:
    """One card's text. `stored` is what `score` found, and `taxonomy` has the types that may be suggested in it."""

    text: Text
    stored: Support | None = None
    taxonomy: Taxonomy | None = None


@dataclass(frozen=True)
class OpenPaper:
    source: Text
    cards: Sequence[Checkable | None]  # None for a system that has no summary


_papers: LRUCache[str, OpenPaper] = LRUCache(200)
_turn = threading.Lock()


def offer(source: Text, cards: Sequence[Checkable | None]) -> str:
    """Returns the address at which the browser can ask about these texts."""
    described = [
        one and (identity(one.text), one.stored and one.stored.model, [*(one.taxonomy or ())]) for one in cards
    ]
    token = digest([_SALT, identity(source), described])[:32]
    with _turn:
        _papers[token] = OpenPaper(source, cards)
    return f"/claims/{token}"


def open_paper(token: str) -> OpenPaper | None:
    with _turn:
        return _papers.get(token)


def stored_support(scores: Mapping[str, Score], text: Text, source: Text) -> Support | None:
    """Returns the stored verdicts of the metric `support`, or else of one of its kind from the settings file."""
    # Where an imported score has taken the plain name, ours is "support (computed)".
    for key in sorted(scores, key=lambda key: key.removesuffix(" (computed)") != "support"):
        if "sentences" in (details := scores[key].details or {}):
            return Support.from_stored(details, text, source)
    return None


def identity(text: Text) -> tuple[str, int]:
    """Tells texts apart by their words and by where their sentences end."""
    return text.sha256, hash(text.spans)
