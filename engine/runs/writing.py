"""Does a run's papers with the models that this process alone must use: a large one, and those behind servers."""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from engine.pipeline.evaluation import Plan, written
from engine.pipeline.threads import in_threads
from engine.runs.outages import Outages
from engine.runs.paper_work import Done, Work, do_work

_BATCH = 8  # papers


def by_large_model(work: Iterable[Work], run_id: int, outages: Outages) -> Generator[Done]:
    """Takes the work of one run, and has its model write a batch of papers at a time."""
    waiting = iter(work)
    while batch := list(islice(waiting, _BATCH)):
        yield from map(do_work, _written(batch, run_id, outages))


def by_servers(work: Iterable[Work], threads: int, outages: Outages, idle: Callable[[], None]) -> Generator[Done]:
    """Asks for every summary by itself, and scores each here while the others are on their way."""

    def ask(one: Work) -> Work:
        (run_id,) = one.steps
        return replace(one, steps={}) if run_id in outages.given_up else _written([one], run_id, outages)[0]

    yield from map(do_work, in_threads(ask, _step_by_step(work), threads, idle))


def _step_by_step(work: Iterable[Work]) -> Iterator[Work]:
    for one in work:
        for place, (run_id, step) in enumerate(one.steps.items()):
            yield replace(one, steps={run_id: step}, needs_profile=one.needs_profile and not place)


def _written(batch: list[Work], run_id: int, outages: Outages) -> list[Work]:
    """Puts the summary, or the failure, in place of each plan."""
    plans = {one.paper_id: plan for one in batch if isinstance(plan := one.steps.get(run_id), Plan)}
    unwritten = [one for one in batch if one.paper_id in plans]
    results = written(next(iter(plans.values())), [one.stored.example for one in unwritten]) if plans else []
    steps = {one.paper_id: {run_id: result} for one, result in zip(unwritten, results, strict=True)}
    for one, result in zip(unwritten, results, strict=True):
        outages.record(run_id, one.name, result)
    return [replace(one, steps=steps.get(one.paper_id, one.steps)) for one in batch]
