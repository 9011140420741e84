"""Admits people by their links, and signs annotators out."""

from starlette.requests import HTTPConnection, Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from dashboard.routes.access import GATE
from engine.studies.blind import invitation_key
from engine.studies.invitations import guest_with

_COOKIE_SECONDS = 180 * 24 * 3600


def with_cookie(response: Response, request: HTTPConnection, name: str, token: str) -> Response:
    secure = request.headers.get("x-forwarded-proto", request.scope["scheme"]) == "https"
    response.set_cookie(name, token, _COOKIE_SECONDS, httponly=True, samesite="lax", secure=secure)
    return response


def _join(request: Request) -> Response:
    token = request.path_params["token"]
    if GATE.is_owners(token):
        return with_cookie(RedirectResponse("/", 303), request, GATE.owner_cookie, token)
    if not (guest := guest_with(token)):
        return PlainTextResponse("This link is wrong, or was revoked. Ask the study's owner for a new one.", 403)
    response = RedirectResponse(f"/annotate?invitation={invitation_key(guest)}", 303)
    # A browser is one person in each study, so that nobody answers in the queue of whoever sat there before.
    for other in GATE.visitor(request.cookies).guests.values():
        if other.study.id == guest.study.id and other.person_id != guest.person_id:
            response.delete_cookie(GATE.guest_cookie(other))
    with_cookie(response, request, GATE.latest_cookie, invitation_key(guest))
    return with_cookie(response, request, GATE.guest_cookie(guest), token)


def _sign_out(request: Request) -> Response:
    """Drops every invitation, since the next person at this browser must find none."""
    response = JSONResponse({})
    for name in GATE.invitations(request.cookies):
        response.delete_cookie(name)
    return response


ROUTES = [Route("/join/{token:path}", _join), Route("/sign-out", _sign_out, methods=["POST"])]
