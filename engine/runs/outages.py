"""Decides when a system or a metric has failed so often that the rest of the work goes on without it."""

import logging
import threading
from collections import defaultdict
from collections.abc import Mapping

from engine.pipeline.evaluation import Failure

log = logging.getLogger(__name__)

# Papers in a row. An error or a timeout may be the paper's own doing, so it takes more of those.
_UNAVAILABLE, _FAILING = 3, 10


class Outages:
    """Follows systems or metrics by their ids, from any thread. `names` has their names."""

    def __init__(self, names: Mapping[int, str]) -> None:
        self._names, self._lock = names, threading.Lock()
        self._running: defaultdict[int, dict[str, Failure]] = defaultdict(dict)  # the failures in a row, by paper
        self.given_up: set[int] = set()

    def record(self, key: int, paper: str, result: object) -> None:
        with self._lock:
            if key in self.given_up:
                return
            failures = self._running[key]
            if not isinstance(result, Failure):
                failures.clear()
            elif result.unavailable or result.of_server:
                failures[paper] = result
            if len(failures) >= _FAILING or sum(one.unavailable for one in failures.values()) >= _UNAVAILABLE:
                self.given_up.add(key)

    def report(self, remedy: str) -> None:
        for key in self.given_up:
            failed = len(self._running[key])
            log.warning("%s was given up, as it failed %d times running. %s", self._names[key], failed, remedy)
