"""Lets through only what its sender may ask for, over HTTP and WebSocket alike."""

import ipaddress
import re
from collections.abc import Mapping

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from dashboard.routes.access import GATE, RESTARTED, REVOKED, Visitor
from dashboard.routes.sign_in import with_cookie
from engine.errors import UserError

_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via")
_FOR_ANYONE = re.compile(r"/join/.*|/_stcore/health")
_CODE = re.compile(r"/(?:static|assets-\w+)/(?:[\w@~-][\w@~.-]*/?)+")  # Streamlit's and ours; it holds no data
_FOR_GUESTS = re.compile(r"/annotate|/annotations|/sign-out|/api/queue(?:/claims)?")
_NO_LINK = (
    "This dashboard needs a link, and this browser has none that is valid. Annotators get theirs from the study's "
    "owner. The owner's is printed by “sumscope serve”."
)


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        needs_no_database = GATE.team and _CODE.fullmatch(scope["path"])
        if refusal := _refusal(request) if needs_no_database else await run_in_threadpool(_refusal, request):
            return await (refusal if scope["type"] == "http" else WebSocketClose(1008))(scope, receive, send)

        async def checked() -> Message:
            """A tab that is already open loses its access at its next request."""
            message = await receive()
            refusal = message["type"] == "websocket.receive" and await run_in_threadpool(_refusal, request)
            if refusal and refusal.status_code == 403:
                await send({"type": "websocket.close", "code": 1008})
                return {"type": "websocket.disconnect", "code": 1008}
            return message

        async def remembering(message: Message) -> None:
            """Whoever has the dashboard to themselves stays its owner when they invite somebody."""
            if message["type"] == "http.response.start":
                cookie = with_cookie(Response(), request, GATE.owner_cookie, GATE.token).headers["set-cookie"]
                MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        path = scope["path"]
        alone = not (
            GATE.team or GATE.invitations(request.cookies) or _FOR_ANYONE.fullmatch(path) or _CODE.fullmatch(path)
        )
        await self.app(scope, checked, remembering if alone else send)


def _refusal(request: HTTPConnection) -> Response | None:
    headers, path = request.headers, request.scope["path"]
    hosts = [headers.get("host", ""), headers.get("x-forwarded-host")]
    direct = is_loopback(re.sub(r":\d+$", "", headers.get("host", "")).strip("[]")) and not any(
        name.startswith(_PROXY_HEADERS) for name in headers
    )
    try:
        if "origin" in headers and headers["origin"].partition("://")[2] not in hosts:
            return PlainTextResponse("The request came from another site.", 403)
        if not (direct or GATE.is_team()):
            return PlainTextResponse("Without --team, Sumscope answers only at localhost, and through no proxy.", 403)
        if _FOR_ANYONE.fullmatch(path) or _CODE.fullmatch(path):
            return None
        visitor = GATE.visitor(request.cookies)
    except UserError as error:  # the database is out of reach, so nobody can be told from anybody else
        known = GATE.is_owners(request.cookies.get(GATE.owner_cookie, ""))
        return None if known else PlainTextResponse(str(error) if direct and not GATE.team else "Try again later.", 503)
    if visitor.owner or (visitor.guests and _FOR_GUESTS.fullmatch(path)):
        return None
    if visitor.guests and path == "/":
        return RedirectResponse(f"/annotate?{request.url.query}", 303)
    return PlainTextResponse(_reason(visitor, request.cookies), 403)


def _reason(visitor: Visitor, cookies: Mapping[str, str]) -> str:
    """Says why a browser is refused, and what to do. An open tab shows this too."""
    reasons = []
    if visitor.guests:
        reasons.append("Your invitation opens only your own queue, at this address without its path.")
    elif GATE.invitations(cookies):
        reasons.append(REVOKED)
    if GATE.was_owner(cookies):
        reasons.append(RESTARTED)
    return " ".join(reasons) or _NO_LINK
