"""The routes through which the browser saves labels and corrections.

They stand beside Streamlit's reruns, not in them: a rerun can be overtaken by the next, and a request cannot.
"""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from dashboard.routes.access import GATE
from engine.citances.corrections import apply_corrections, correction_state
from engine.errors import UserError
from engine.labels.editing import apply_changes
from engine.labels.review_state import review_state
from engine.store.datasets import database_id
from engine.studies import blind
from engine.studies.study import find_study

_MAX_BYTES = 8 * 2**20


class _Sent(NamedTuple):
    database: str
    changes: list[dict[str, Any]]
    shown: list[int]  # the summaries or citances on screen

    def check(self, database: str) -> None:
        if self.database != database:
            raise UserError("The server now has another database than this page came from.")


def _reviews(request: Request, sent: _Sent) -> dict[str, Any]:
    sent.check(database_id())
    settling = request.query_params.get("settling")
    context = find_study(settling).context(adjudication=True) if settling else None
    return {"refused": apply_changes(sent.changes, context), **review_state(sent.shown, context)}


def _annotations(request: Request, sent: _Sent) -> dict[str, Any]:
    guest = GATE.guest(request.cookies, sent.database or "unnamed")
    return blind.exchange(guest, sent.changes, sent.shown)


def _corrections(request: Request, sent: _Sent) -> dict[str, Any]:
    sent.check(database_id())
    return {"refused": apply_corrections(sent.changes) if sent.changes else {}, **correction_state(sent.shown)}


def _route(path: str, save: Callable[[Request, _Sent], dict[str, Any]]) -> Route:
    async def exchange(request: Request) -> Response:
        """Stores the changes sent, and answers with all that is said of what is shown. Any 200 acknowledges them.

        The answer's `now` is the server's clock in milliseconds, by which the browser dates its next changes.
        """
        try:
            if int(request.headers.get("content-length", _MAX_BYTES)) >= _MAX_BYTES:
                raise ValueError
            body = await request.json()
            shown = [one for one in map(int, body["summaries"]) if 0 <= one < 2**31]
            sent = _Sent(str(body["database"]), [dict(change) for change in body["changes"]], shown)
        except (KeyError, TypeError, ValueError, OverflowError):
            return PlainTextResponse("The request is malformed or too large.", 400)
        try:
            return JSONResponse(await run_in_threadpool(save, request, sent) | {"now": time.time_ns() // 10**6})
        except UserError as error:
            return PlainTextResponse(str(error), 503)

    return Route(path, exchange, methods=["POST"])


ROUTES = [_route("/reviews", _reviews), _route("/annotations", _annotations), _route("/corrections", _corrections)]
