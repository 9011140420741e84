"""Keeps chat servers' replies with the dataset that they are about, so that none is paid for twice."""

from collections.abc import Sequence

from db import replies
from engine.models.chat import Answered
from engine.models.replies import Reply, Usage
from engine.store.connection import Location, connect


class StoredReplies:
    """Finds the replies that were stored before it was made. A command's own are in its session."""

    def __init__(self, db: Location, dataset_id: int) -> None:
        self._db, self._dataset_id = db, dataset_id
        with connect(db) as connection:
            self._made = replies.requests_made(connection, dataset_id)

    def find(self, key: str) -> Reply | None:
        if not self._made.get(key):
            return None
        with connect(self._db) as connection:
            stored = replies.reply(connection, self._dataset_id, key)
        return Reply(stored["text"], Usage.of(stored)) if stored else None

    def has_failed(self, key: str) -> bool:
        return self._made.get(key) is False

    def save(self, answered: Sequence[Answered]) -> None:
        rows = [
            {"key": key, "attempt": attempt, "reply": reply and {"text": reply.text, **reply.usage._asdict()}}
            for key, attempt, reply in answered
        ]
        with connect(self._db, write=True) as connection:
            replies.put(connection, self._dataset_id, rows)


def next_attempt(db: Location, dataset_id: int) -> int:
    """Returns a value of the setting `attempt` under which nothing has been asked yet."""
    with connect(db) as connection:
        return replies.last_attempt(connection, dataset_id) + 1
