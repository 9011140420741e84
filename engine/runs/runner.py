"""Stores each system's summary of each paper. Papers are committed as they finish, so a killed run resumes."""

import logging
import math
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from typing import Any

from sqlalchemy import Connection, Row

from db import papers, runs
from engine.hashing import digest
from engine.metrics.scoring import signatures
from engine.metrics.wordnet import HOW_TO_INSTALL, wordnet_path
from engine.models.chat import asking
from engine.models.chat_requests import in_flight
from engine.names import some
from engine.pipeline.cluster import on_cluster
from engine.pipeline.evaluation import Failure, Plan
from engine.pipeline.workers import in_parallel
from engine.progress import Outcome, Progress
from engine.runs.outages import Outages
from engine.runs.paper_work import Done, Maker, Work, do_work, load_work, lost_work, save_work
from engine.runs.realignment import renew_alignments
from engine.runs.writing import by_large_model, by_servers
from engine.store.connection import Location, connect
from engine.store.datasets import Scope, minding_removal
from engine.store.replies import StoredReplies
from engine.store.runs import was_ceiling
from engine.systems.base import Settings

log = logging.getLogger(__name__)

_LOADED_AT_ONCE = 32
_SECONDS_BETWEEN_SAVES = 1  # a commit costs more than a quick system does, so papers that finish together share one


@dataclass(frozen=True)
class Run:
    """A run to fill: its identity, and where its summaries come from."""

    system: str
    revision: int
    settings: Settings
    weights: str
    ceiling: bool | None  # None keeps what was last said of the system
    maker: Maker

    def key(self, scope: Scope) -> str:
        return run_key(scope.dataset, scope.task.name, vars(self))

    def covers(self, paper: Row) -> bool:
        if isinstance(self.maker, Plan):
            return paper.has_reference or not self.ceiling
        return paper.id in self.maker

    @property
    def remote(self) -> bool:
        return isinstance(self.maker, Plan) and self.maker.system.remote

    @property
    def large(self) -> bool:
        return isinstance(self.maker, Plan) and self.maker.system.large

    @classmethod
    def of(cls, plan: Plan) -> "Run":
        system = plan.system
        return cls(system.name, system.revision, system.deciding(plan.settings), plan.weights, system.ceiling, plan)


def fill(
    db: Location,
    scope: Scope,
    wanted: Sequence[Run],
    chosen: Sequence[Row],
    outcome: Outcome,
    jobs: int | None,
    progress: Progress,
    client: Any = None,
) -> None:
    """Gives each chosen paper a summary in each run, with a score under each of today's signatures.

    The work is done on this machine, or through `client` on a Dask cluster. Servers are asked from this process.
    """
    with minding_removal(db, scope):
        renew_alignments(db, scope)
        filling = _Filling(db, scope, wanted, outcome)
        pending = filling.start(chosen)
        if pending:
            filling.work_through(pending, jobs, progress, client)
        filling.finish()


class _Filling:
    """The runs that are being filled together, and how each has fared so far."""

    def __init__(self, db: Location, scope: Scope, wanted: Sequence[Run], outcome: Outcome) -> None:
        self.db, self.scope, self.outcome = db, scope, outcome
        self.made, self.cut_sources, self.cut_answers = Counter[str](), Counter[str](), Counter[str]()
        self.unsaved: list[Done] = []
        self.noted: defaultdict[str, set[str]] = defaultdict(set)  # the papers, by what a metric said of their scores
        with connect(db, write=True) as connection:
            self.runs = {_start(connection, scope, one): one for one in wanted}
            self.metric_ids = {name: runs.add_metric(connection, name, text) for name, text in signatures().items()}
            papers.touch(connection, scope.dataset_id)
        with connect(db) as connection:
            metrics = list(self.metric_ids.values())
            self.finished = {run_id: runs.finished_papers(connection, run_id, metrics) for run_id in self.runs}
        self.outages = Outages({run_id: one.system for run_id, one in self.runs.items()})

    def missing(self, run_ids: Collection[int], paper: Row) -> dict[int, Maker]:
        return {
            run_id: self.runs[run_id].maker
            for run_id in run_ids
            if paper.id not in self.finished[run_id] and self.runs[run_id].covers(paper)
        }

    def start(self, chosen: Sequence[Row]) -> list[Row]:
        """Returns the papers that lack something. Their runs count as interrupted until `finish`."""
        self.outcome.already_stored += sum(row.id in done for done in self.finished.values() for row in chosen)
        if unscored := [row.name for row in chosen if not row.has_reference]:
            log.warning("No reference, so no ROUGE, METEOR or oracle: %s.", some(unscored))
        pending = [row for row in chosen if self.missing(self.runs, row)]
        if pending and not wordnet_path():
            log.warning("WordNet is not installed, so METEOR matches no synonyms. To get it: %s", HOW_TO_INSTALL)
        with connect(self.db, write=True) as connection:
            runs.set_interrupted(
                connection, {run_id for row in pending for run_id in self.missing(self.runs, row)}, True
            )
        return pending

    def work_through(self, pending: Sequence[Row], jobs: int | None, progress: Progress, client: Any) -> None:
        """Workers do the small systems first. Then each large model takes its turn, and last the servers."""
        remote = [run_id for run_id, one in self.runs.items() if one.remote]
        large = [run_id for run_id, one in self.runs.items() if one.large and not client]
        others = [run_id for run_id in self.runs if run_id not in (*remote, *large)]
        passes = [self._by_workers(pending, others, jobs, client)]
        passes += [by_large_model(self._work(pending, [run_id]), run_id, self.outages) for run_id in large]
        passes += [self._by_servers(pending, remote)] if remote else []
        total, tried, saved_at = sum(len(self.missing(self.runs, row)) for row in pending), 0, -math.inf
        progress(0, len(pending))
        try:
            for results in passes:
                with closing(results):
                    for done in results:
                        self._tally(done)
                        if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                            self._save()
                            saved_at = time.monotonic()
                        tried += len(done.results)
                        if done.results and tried < total:
                            progress(tried * len(pending) // total, len(pending))
                self._save()
        finally:
            self._save()
        progress(len(pending), len(pending))

    def finish(self) -> None:
        with connect(self.db, write=True) as connection:
            runs.set_interrupted(connection, self.runs.keys() - self.outages.given_up, False)
            papers.touch(connection, self.scope.dataset_id)
        self.outages.report("Run again to fill its gaps.")
        for note, names in self.noted.items():
            log.warning("%s That holds for %s.", note, some(sorted(names)))
        for system, made in self.made.items():
            if cut := self.cut_sources[system]:
                log.warning("%s read only a part of %d of %d papers. Compare shows which.", system, cut, made)
            if cut := self.cut_answers[system]:
                log.warning("%s reached its limit in %d of %d answers, which are cut off.", system, cut, made)

    def _by_workers(
        self, pending: Sequence[Row], run_ids: Sequence[int], jobs: int | None, client: Any
    ) -> Generator[Done]:
        work, count = self._work(pending, run_ids), sum(bool(self.missing(run_ids, row)) for row in pending)
        results = on_cluster(client, do_work, work, lost_work) if client else in_parallel(do_work, work, count, jobs)
        with closing(results):
            for done in results:
                for run_id, result in done.results.items():
                    self.outages.record(run_id, done.name, result)
                yield done

    def _by_servers(self, pending: Sequence[Row], run_ids: Sequence[int]) -> Generator[Done]:
        makers = (self.runs[run_id].maker for run_id in run_ids)
        threads = in_flight(plan.settings for plan in makers if isinstance(plan, Plan))
        with asking(StoredReplies(self.db, self.scope.dataset_id)):
            yield from by_servers(self._work(pending, run_ids), threads, self.outages, self._save)

    def _work(self, pending: Sequence[Row], run_ids: Sequence[int]) -> Iterator[Work]:
        missing = partial(self.missing, run_ids)
        rows = list(filter(missing, pending))
        for start in range(0, len(rows), _LOADED_AT_ONCE):
            with connect(self.db) as connection:
                loaded = load_work(connection, self.scope, rows[start : start + _LOADED_AT_ONCE], missing)
            for work in loaded:
                if self.outages.given_up.issuperset(run_ids):
                    return
                steps = {key: step for key, step in work.steps.items() if key not in self.outages.given_up}
                yield replace(work, steps=steps)

    def _tally(self, done: Done) -> None:
        self.unsaved.append(done)
        for run_id, result in done.results.items():
            system = self.runs[run_id].system
            if isinstance(result, Failure):
                self.outcome.report(f"{system} failed on {done.name}: {result.message}")
                if result.traceback:
                    log.debug("%s", result.traceback)
            else:
                self.outcome.stored += 1
                self.made[system] += 1
                self.cut_sources[system] += result.summary.source_cut
                self.cut_answers[system] += result.summary.answer_cut
                for note in filter(None, (score.note for score in result.scores.values())):
                    self.noted[note].add(done.name)

    def _save(self) -> None:
        """Stores the papers that have finished since, in one transaction."""
        if self.unsaved:
            with connect(self.db, write=True) as connection:
                save_work(connection, self.scope, self.unsaved, self.metric_ids)
            self.unsaved.clear()


def run_key(dataset: str, task: str, run: Mapping[str, Any]) -> str:
    return digest([dataset, task, {name: run[name] for name in ("system", "revision", "settings", "weights")}])[:12]


def _start(connection: Connection, scope: Scope, one: Run) -> int:
    identity = {"system": one.system, "revision": one.revision, "settings": dict(one.settings), "weights": one.weights}
    ceiling = was_ceiling(connection, scope, one.system) if one.ceiling is None else one.ceiling
    return runs.start_run(
        connection, one.key(scope), task_id=scope.task_id, ceiling=ceiling, version=version("sumscope"), **identity
    )
