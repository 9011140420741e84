"""The routes through which the browser gets an open paper's evidence, and has its summaries checked one at a time.

They stand beside Streamlit's reruns, so the page stays usable while the model works. Their results are not stored:
papers that somebody chose to open are no sample, and must not enter a leaderboard's mean.
"""

import threading
from collections.abc import Callable
from typing import Any

from cachetools import LRUCache
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from dashboard.routes import claims
from dashboard.routes.access import GATE
from dashboard.routes.open_papers import Checkable, OpenPaper, identity, open_paper
from engine.errors import UserError
from engine.hashing import digest
from engine.models import hub
from engine.pipeline.checking import support_metric
from engine.support.checking import check_summary
from engine.support.model_choice import DEFAULT_MODEL, known_size, model_here
from engine.support.results import Support
from engine.text import Text

_checked: LRUCache[str, Support] = LRUCache(2000)
_remembering = threading.Lock()
_checking = threading.Lock()  # one model, and one download, however many tabs ask


def _known(request: Request, paper: OpenPaper) -> dict[str, Any]:
    """Returns what can be said of each card without running a model, and whether the model is here."""
    try:
        checker = _checker(request)
    except UserError as error:
        checker = {"state": "unusable", "says": str(error)}

    def drawn(card: Checkable) -> dict[str, Any]:
        remembered = _remembered(_key(card.text, paper.source)) if checker["state"] in ("here", "remote") else None
        return _drawn(card, paper.source, card.stored or remembered)

    return {"checker": checker, "cards": [card and drawn(card) for card in paper.cards]}


def _check(request: Request, paper: OpenPaper) -> dict[str, Any]:
    number = request.path_params["card"]
    if number >= len(paper.cards) or not (card := paper.cards[number]):
        raise UserError("This paper has no such summary. Reload the page.")
    metric = support_metric()
    settings = metric.settings({})
    with _checking:
        metric.check(settings)  # only `_download` may download
        key = _key(card.text, paper.source)
        support = _remembered(key) or check_summary(card.text, paper.source, metric.checker(settings))
        with _remembering:
            _checked[key] = support
    return _drawn(card, paper.source, support)


def _download(request: Request, paper: OpenPaper) -> dict[str, Any]:
    if not GATE.visitor(request.cookies).owner:
        raise UserError("Only the dashboard's owner can download the model.")
    metric = support_metric()
    with _checking:
        metric.prepare(metric.settings({}), "auto")
    return _checker(request)


def _checker(request: Request) -> dict[str, str]:
    """Says who would judge: a model on this machine, one still to download, or a chat server."""
    metric = support_metric()
    settings = metric.settings({})
    named = settings["model"]
    if settings["url"]:
        metric.check(settings)
        return {"state": "remote", "says": f"Checking sends parts of the paper to the chat model {named}."}
    if model_here(named):
        return {"state": "here", "says": ""}
    if not GATE.visitor(request.cookies).owner:
        raise UserError("There are no verdicts until the study's owner has downloaded the model.")
    size = hub.megabytes(known_size(named) or hub.download_size(named))
    says = f"Verdicts need the model {named or DEFAULT_MODEL}, which is downloaded once and runs on this machine."
    return {"state": "absent", "says": says, "size": size}


def _drawn(card: Checkable, source: Text, support: Support | None) -> dict[str, Any]:
    weighed = claims.suggestions(card.text, source, card.taxonomy, support) if support and card.taxonomy else None
    return claims.drawn(card.text, source, support) | {"suggestions": weighed}


def _remembered(key: str) -> Support | None:
    with _remembering:
        return _checked.get(key)


def _key(summary: Text, source: Text) -> str:
    metric = support_metric()
    return digest([metric.signature(metric.settings({})), identity(summary), identity(source)])


def _route(path: str, method: str, answer: Callable[[Request, OpenPaper], dict[str, Any]]) -> Route:
    async def respond(request: Request) -> Response:
        paper = open_paper(request.path_params["token"])
        if paper is None:
            return PlainTextResponse("The server no longer has this paper open. Reload the page.", 404)
        try:
            return JSONResponse(await run_in_threadpool(answer, request, paper), headers={"Cache-Control": "no-store"})
        except UserError as error:
            return PlainTextResponse(str(error), 503)

    return Route(path, respond, methods=[method])


ROUTES = [
    _route("/claims/{token}", "GET", _known),
    _route("/claims/{token}/model", "POST", _download),
    _route("/claims/{token}/{card:int}", "POST", _check),
]
