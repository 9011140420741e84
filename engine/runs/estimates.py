"""Says how much a command will send to chat servers, before it sends anything."""

import logging
from collections import Counter
from collections.abc import Iterable
from typing import Any

from engine.errors import UserError
from engine.models.chat import Store, is_answered
from engine.models.chat_requests import Request
from engine.names import counted
from engine.store.connection import Location
from engine.store.datasets import Scope
from engine.store.replies import next_attempt

log = logging.getLogger(__name__)


def say_what_will_be_sent(requests: Iterable[Request[Any]], store: Store) -> None:
    """Counts each asker's requests, but for those that a stored reply answers and those that repeat another."""
    seen: set[str] = set()
    new, tokens, reused = Counter[str](), Counter[str](), Counter[str]()
    servers: dict[str, str] = {}
    for request in requests:
        servers[request.asker] = request.settings["url"]
        if request.key in seen:
            continue
        seen.add(request.key)
        if is_answered(request, store):
            reused[request.asker] += 1
        else:
            new[request.asker] += 1
            tokens[request.asker] += request.estimated_tokens
    for asker, url in servers.items():
        size = f", about {int(float(f'{tokens[asker]:.2g}')):,} tokens," if new[asker] else ""
        stored = f" Stored replies that it uses again: {reused[asker]:,}." if reused[asker] else ""
        log.warning("%s will send %s%s to %s.%s", asker, counted(new[asker], "request"), size, url, stored)


def new_attempt(db: Location, scope: Scope, any_asks: bool) -> int:
    """Returns the `attempt` under which a server is asked anew. Results are never overwritten, so it makes new ones."""
    if not any_asks:
        raise UserError("Nothing that you named asks a chat server, so there is nothing to ask again.")
    attempt = next_attempt(db, scope.dataset_id)
    log.warning("This is attempt %d. To go on with it later, give the setting attempt=%d instead.", attempt, attempt)
    return attempt
