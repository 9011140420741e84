"""Spreads calls that wait for a server over threads of this process."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from itertools import islice
from queue import SimpleQueue
from typing import TypeVar

In = TypeVar("In")
Out = TypeVar("Out")

_AHEAD = 512  # inputs, so that the server need not wait while results are scored


def in_threads(
    function: Callable[[In], Out], inputs: Iterable[In], threads: int, idle: Callable[[], None] = lambda: None
) -> Generator[Out]:
    """Yields results as they come, so that a slow call holds up no other. `idle` is called before each wait."""
    waiting, running, pool = iter(inputs), 0, ThreadPoolExecutor(threads)
    finished: SimpleQueue[Future[Out]] = SimpleQueue()
    try:
        while True:
            for one in islice(waiting, threads + _AHEAD - running):
                pool.submit(copy_context().run, function, one).add_done_callback(finished.put)
                running += 1
            if not running:
                return
            if finished.empty():
                idle()
            running -= 1
            yield finished.get().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def in_threads_in_order(function: Callable[[In], Out], inputs: Iterable[In], threads: int) -> Generator[Out]:
    """Yields results in the order of the inputs. With one thread it reads none ahead, which suits a pipe."""
    if threads == 1:
        yield from map(function, inputs)
        return
    running: deque[Future[Out]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for one in inputs:
            running.append(pool.submit(copy_context().run, function, one))
            while running and (running[0].done() or len(running) > 4 * threads):
                yield running.popleft().result()
        yield from (future.result() for future in running)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
