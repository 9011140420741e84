"""What chat servers answered about a dataset's papers."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, func, select

from db.rows import add_missing, find
from db.schema import replies


def requests_made(connection: Connection, dataset_id: int) -> dict[str, bool]:
    """Returns the key of each request, with whether it was answered."""
    query = select(replies.c.key, replies.c.reply.is_not(None)).filter_by(dataset_id=dataset_id)
    return {key: bool(is_answered) for key, is_answered in connection.execute(query)}


def reply(connection: Connection, dataset_id: int, key: str) -> Any:
    row = find(connection, replies, dataset_id=dataset_id, key=key)
    return row and row.reply


def put(connection: Connection, dataset_id: int, rows: Sequence[Mapping[str, Any]]) -> None:
    """A reply takes the place of an earlier one, which was of no use. A failure takes the place of nothing."""
    answered = [row["key"] for row in rows if row["reply"]]
    connection.execute(replies.delete().where(replies.c.dataset_id == dataset_id, replies.c.key.in_(answered)))
    add_missing(connection, replies, [{"dataset_id": dataset_id, **row} for row in rows])


def last_attempt(connection: Connection, dataset_id: int) -> int:
    return connection.scalar(select(func.max(replies.c.attempt)).filter_by(dataset_id=dataset_id)) or 1
