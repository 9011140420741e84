"""The pasted papers that are being looked at. They are held in memory under a key in the URL, to survive a reload."""

import secrets
import threading

from cachetools import LRUCache
from starlette.requests import Request

from dashboard.routes import sheets
from dashboard.routes.payloads import Message, Page
from dashboard.routes.sheets import Shown
from engine.pipeline.draft import Draft
from engine.pipeline.evaluation import Failure, profile
from engine.pipeline.live import example_of
from engine.reports.paper_view import Entry, PaperView

GONE = "The server no longer holds that paper, as happens when it is restarted. Summarise it again."

_drafts: LRUCache[str, Draft] = LRUCache(50)
_lock = threading.Lock()


def hold(draft: Draft) -> str:
    """Returns the draft's key. The one that was used longest ago makes room for it."""
    with _lock:
        _drafts[key := secrets.token_hex(6)] = draft
    return key


def find(key: str) -> Draft | None:
    with _lock:
        return _drafts.get(key)


def shown(request: Request) -> Shown:
    """A browser that has the paper already is made to wait for one more of the slow systems."""
    asked = request.query_params
    if (draft := find(asked.get("draft", ""))) is None:
        return Shown(Page(address={}, message=Message(text=GONE)))
    paper, task = draft.paper, asked.get("task", "")
    written = draft.summarise(task, slow=int("known" in asked))
    entries = [Entry(system.name, system.ceiling, result or Failure("Writing…")) for system, result in written]
    example, title = example_of(paper, task)[0], paper.title.content or "Untitled paper"
    view = PaperView(paper.id, title, example, profile(example)["reference_alignment"], entries)
    page = Page(address={}, pending=not all(result for _, result in written), preferred=draft.tried(task)[::-1])
    return Shown(page, sheets.compared(view, task))
