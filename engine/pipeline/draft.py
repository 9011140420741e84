"""A paper that is summarised live and not stored, with the summaries made of it so far."""

import threading
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache

from engine.errors import UserError
from engine.pipeline.evaluation import Failure, Plan, Result, evaluate
from engine.pipeline.live import example_of, plans_for, warm_up
from engine.pipeline.threads import in_threads
from engine.systems.base import Summary, System
from engine.systems.edited_prompts import EditedPrompt
from engine.text import Paper


@cache
def warming() -> threading.Thread:
    """Loads what scoring needs, while a person is still pasting."""
    thread = threading.Thread(target=warm_up, daemon=True)
    thread.start()
    return thread


class Draft:
    """`remote` has the systems to whose servers the paper may be sent. Each writes once, however many tabs ask."""

    def __init__(self, paper: Paper, remote: Collection[str]) -> None:
        example_of(paper, "abstract")  # raises if there is nothing to summarise
        self.paper, self.remote = paper, set(remote)
        self.edited: dict[tuple[str, str], System] = {}  # systems with a prompt that was typed, by task and name
        self._results: dict[tuple[str, str], Result | Failure] = {}  # by task and system
        self._writing: defaultdict[tuple[str, str], threading.Lock] = defaultdict(threading.Lock)

    def plans(self, task: str, remark: Callable[[str], None] = lambda _: None) -> list[Plan]:
        """Returns what can summarise the paper. `remark` hears of what cannot, and of a part that stands in."""
        example, stand_in = example_of(self.paper, task)
        if stand_in:
            remark(stand_in)
        edited = [self.edited[task, name] for name in self.tried(task)]
        plans = list(plans_for(example, None, {}, "auto", remark, self.remote))
        return [*plans_for(example, edited[::-1], {}, "auto", remark), *plans] if edited else plans

    def tried(self, task: str) -> list[str]:
        """Returns the names of the edited prompts, oldest first."""
        return [name for of, name in list(self.edited) if of == task]

    def add(self, task: str, edited: EditedPrompt) -> None:
        """Has the paper summarised with this prompt too. Raises UserError if it cannot be."""
        system = edited.applied()
        if (task, system.name) in self.edited:
            raise UserError(f"{system.name} has been tried already. Give this prompt another name.")
        next(plans_for(example_of(self.paper, task)[0], [system], {}, "auto", lambda _: None))
        self.edited[task, system.name] = system

    def summarise(self, task: str, slow: int) -> list[tuple[System, Result | Failure | None]]:
        """Runs the quick systems and `slow` more of the others. A system that has yet to write has None.

        Unless `slow` is 0, all the servers are asked too, at once.
        """
        warming().join()
        plans, example = self.plans(task), example_of(self.paper, task)[0]
        waiting = [one for one in plans if (task, one.system.name) not in self._results]

        def write(one: Plan) -> None:
            with self._writing[key := (task, one.system.name)]:
                if key not in self._results:
                    self._results[key] = evaluate(one, example)

        local = [one for one in waiting if not one.system.remote]
        remote = [one for one in waiting if one.system.remote] if slow else []
        for one in [one for one in local if not one.system.slow] + [one for one in local if one.system.slow][:slow]:
            write(one)
        list(in_threads(write, remote, len(remote) or 1))
        return [(one.system, self._results.get((task, one.system.name))) for one in plans]

    def summaries(self) -> dict[tuple[str, str], Summary]:
        """Returns the summaries by task and system, after waiting for any that is being written."""
        for lock in list(self._writing.values()):
            with lock:
                pass
        return {key: result.summary for key, result in list(self._results.items()) if isinstance(result, Result)}

    def corrected(self, paper: Paper) -> "Draft":
        """Returns a draft of the corrected paper. It takes over each summary whose system would be given the same."""
        draft = Draft(paper, self.remote)
        draft.edited = dict(self.edited)
        made = self.summaries()
        for task in {task for task, _ in made}:
            with suppress(UserError):  # the correction has taken the task away
                before, after = (example_of(one, task)[0] for one in (self.paper, paper))
                for system in (one.system for one in draft.plans(task) if (task, one.system.name) in made):
                    if before == (after if system.ceiling else replace(after, references=before.references)):
                        draft._results[task, system.name] = evaluate(made[task, system.name], after)
        return draft
