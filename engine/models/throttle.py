"""Keeps a number of requests in flight, and fewer after a server has said that they are too many."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Throttle:
    """The limit halves when the server is overrun, and grows by one with each round of answers, as in TCP."""

    def __init__(self, most: int) -> None:
        self.answered = 0
        self._most, self._limit, self._busy = most, float(most), 0
        self._slowed_at = self._paused_until = 0.0
        self._queue, self._freed = asyncio.Lock(), asyncio.Event()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._queue:
            while (pause := self._paused_until - time.monotonic()) > 0 or self._busy >= int(self._limit):
                self._freed.clear()
                await (asyncio.sleep(pause) if pause > 0 else self._freed.wait())
            self._busy += 1
        try:
            yield
        finally:
            self._busy -= 1
            self._freed.set()

    def speed_up(self) -> None:
        self.answered += 1
        self._limit = min(self._most, self._limit + 1 / self._limit)

    def slow_down(self, sent_at: float, pause: float) -> None:
        """Requests that were sent before the last slowing tell nothing new, so they do not halve the limit again."""
        self._paused_until = max(self._paused_until, time.monotonic() + pause)
        if sent_at > self._slowed_at:
            self._limit, self._slowed_at = max(1, self._limit / 2), time.monotonic()
