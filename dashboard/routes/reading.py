"""The reader's JSON routes. Each list of papers answers an address with a page, and checks that page's claims."""

from collections.abc import Callable, Mapping
from functools import partial

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from dashboard.routes import annotators_queue, claim_checks, compare, drafts, owners_lists
from dashboard.routes.access import GATE, NoAccessError
from dashboard.routes.payloads import Checked, Checks, Page
from dashboard.routes.sheets import Shown
from engine.errors import UserError
from engine.hashing import digest
from engine.store.datasets import scopes

Listing = Callable[[Request], Shown]

_LISTS: dict[str, Listing] = {
    "compare": compare.shown,
    "study": owners_lists.shown,
    "queue": annotators_queue.shown,
    "draft": drafts.shown,
}


def _page(listing: Listing, request: Request) -> Page:
    """`known` is the key of the paper that the browser has already."""
    page, paper = listing(request)
    if paper:
        page["key"] = paper.key
        if paper.key != request.query_params.get("known"):
            page["paper"] = paper.drawn
    return page


def _claims(listing: Listing, request: Request) -> Checks | Checked:
    """GET runs no model. POST checks the text of one `card`, or with none downloads the model."""
    paper, is_owner = listing(request).paper, GATE.visitor(request.cookies).owner
    cards, key = paper.checkable if paper else {}, request.query_params.get("card")
    if not cards or (key and key not in cards):
        raise UserError("There is no such summary to check here. Reload the page.")
    if request.method == "POST" and paper and key:
        return claim_checks.check(cards[key], paper.dataset_id)
    if request.method == "POST":
        claim_checks.download(is_owner)
    return claim_checks.known(cards, is_owner)


def _edition(request: Request) -> dict[str, str]:
    """It differs whenever any papers or results do."""
    return {"edition": digest(repr(scopes()))}


def _route(path: str, answer: Callable[[Request], Mapping[str, object]], *methods: str) -> Route:
    def respond(request: Request) -> Response:
        try:
            return JSONResponse(answer(request), headers={"Cache-Control": "no-store"})
        except UserError as error:
            return PlainTextResponse(str(error), 403 if isinstance(error, NoAccessError) else 503)

    return Route(f"/api/{path}", respond, methods=["GET", *methods])


ROUTES = [
    _route("edition", _edition),
    *(_route(name, partial(_page, listing)) for name, listing in _LISTS.items()),
    *(_route(f"{name}/claims", partial(_claims, listing), "POST") for name, listing in _LISTS.items()),
]
