"""Checks an open paper's texts, one at a time.

The results are not stored: papers that somebody chose to open are no sample, and must not enter a leaderboard's mean.
"""

import threading
from collections.abc import Mapping

from cachetools import LRUCache

from dashboard.routes.claims import Checkable, checked
from dashboard.routes.payloads import Checked, Checker, Checks
from engine.errors import UserError
from engine.hashing import digest
from engine.models import hub
from engine.models.chat import asking
from engine.pipeline.checking import support_metric
from engine.store.replies import StoredReplies
from engine.support.checking import check_summary
from engine.support.model_choice import DEFAULT_MODEL, known_size, model_here
from engine.support.results import Support

_checked: LRUCache[str, Support] = LRUCache(2000)
_remembering = threading.Lock()
_checking = threading.Lock()  # one model, and one download, however many tabs ask


def known(cards: Mapping[str, Checkable], is_owner: bool) -> Checks:
    """Returns what can be said of each card without running a model, and whether the model is here."""
    try:
        checker = _checker(is_owner)
    except UserError as error:
        checker = Checker(state="unusable", says=str(error))
    usable = checker["state"] in ("here", "remote")
    found = {key: checked(one, one.stored or (_remembered(one) if usable else None)) for key, one in cards.items()}
    return Checks(checker=checker, cards=found)


def check(card: Checkable, dataset_id: int | None) -> Checked:
    """A chat model's replies are kept with the dataset, so that neither a restart nor `score` pays for them again."""
    metric = support_metric()
    settings = metric.settings({})
    with _checking, asking(StoredReplies(None, dataset_id) if dataset_id and settings["url"] else None):
        metric.check(settings)  # only `download` may download
        support = _remembered(card) or check_summary(card.text, card.source, metric.checker(settings))
        with _remembering:
            _checked[_key(card)] = support
    return checked(card, support)


def download(is_owner: bool) -> None:
    if not is_owner:
        raise UserError("Only the dashboard's owner can download the model.")
    metric = support_metric()
    with _checking:
        metric.prepare(metric.settings({}), "auto")


def _checker(is_owner: bool) -> Checker:
    """Says who would judge: a model on this machine, one still to download, or a chat server."""
    metric = support_metric()
    settings = metric.settings({})
    named = settings["model"]
    if settings["url"]:
        metric.check(settings)
        return Checker(state="remote", says=f"Checking sends parts of the paper to the chat model {named}.")
    if model_here(named):
        return Checker(state="here", says="")
    if not is_owner:
        raise UserError("There are no verdicts until the study's owner has downloaded the model.")
    says = f"Verdicts need the model {named or DEFAULT_MODEL}, which is downloaded once and runs on this machine."
    return Checker(state="absent", says=says, size=hub.megabytes(known_size(named) or hub.download_size(named)))


def _remembered(card: Checkable) -> Support | None:
    with _remembering:
        return _checked.get(_key(card))


def _key(card: Checkable) -> str:
    metric = support_metric()
    texts = [(text.sha256, hash(text.spans)) for text in (card.text, card.source)]
    return digest([metric.signature(metric.settings({})), texts])
