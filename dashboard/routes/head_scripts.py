"""Loads some scripts ahead of Streamlit's own. A component would miss the first click, key or change of address."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dashboard.components import ASSETS

_SCRIPTS = [
    f'<script type="module" src="{ASSETS.path}/page/{name}.js"></script>' for name in ("history", "clicks", "drafts")
]
_HEAD = "".join(["<head>", *_SCRIPTS]).encode()


class HeadScripts:
    """Middleware that adds the scripts to the HTML of every page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (
            scope["type"] != "http"
            or scope["method"] != "GET"
            or "text/html" not in Headers(scope=scope).get("accept", "")
        ):
            return await self.app(scope, receive, send)
        asked = MutableHeaders(scope=scope)
        for name in ("accept-encoding", "if-none-match", "if-modified-since"):  # the page is needed whole and plain
            del asked[name]
        held: list[Message] = []

        async def add_script(message: Message) -> None:
            if not held and not _starts_page(message):
                return await send(message)
            held.append(message)
            if message["type"] == "http.response.body" and not message.get("more_body"):
                start, *parts = held
                page = b"".join(part["body"] for part in parts).replace(b"<head>", _HEAD, 1)
                MutableHeaders(scope=start)["content-length"] = str(len(page))
                await send(start)
                await send({"type": "http.response.body", "body": page})

        await self.app(scope, receive, add_script)


def _starts_page(message: Message) -> bool:
    if message["type"] != "http.response.start":
        return False
    return Headers(raw=message["headers"]).get("content-type", "").startswith("text/html")
