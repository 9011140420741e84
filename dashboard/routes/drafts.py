"""The pasted papers that are being looked at. They are held in memory under a key in the URL, to survive a reload."""

import secrets
import threading
from dataclasses import dataclass, field

from engine.pipeline.evaluation import Failure, Result
from engine.text import Paper

_HELD = 50


@dataclass
class Draft:
    """A paper that is not stored, with the summaries made so far by task and system."""

    paper: Paper
    remote: set[str]  # the systems to whose servers it may be sent
    results: dict[tuple[str, str], Result | Failure] = field(default_factory=dict)


_drafts: dict[str, Draft] = {}  # the one that was used longest ago first
_lock = threading.Lock()


def hold(paper: Paper, remote: set[str]) -> str:
    """Returns the key of a new draft. The one that was used longest ago makes room for it."""
    key = secrets.token_hex(6)
    with _lock:
        _drafts[key] = Draft(paper, remote)
        if len(_drafts) > _HELD:
            del _drafts[next(iter(_drafts))]
    return key


def find(key: str) -> Draft | None:
    """Returns the draft, or None if the server has been restarted or has let it go."""
    with _lock:
        if key in _drafts:
            _drafts[key] = _drafts.pop(key)
        return _drafts.get(key)
