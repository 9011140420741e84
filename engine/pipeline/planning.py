"""Turns what a user asked for into systems that are ready to run."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from engine.errors import UserError
from engine.names import some
from engine.pipeline.evaluation import Plan
from engine.systems.base import Settings, System
from engine.systems.prompted import Prompted
from engine.systems.registry import system_named, systems
from engine.text.tasks import TASKS, Task

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SystemInfo:
    """Describes a system. If it is not ready, `problem` says why and what to do."""

    name: str
    description: str
    tasks: tuple[str, ...]
    ready: bool
    problem: str
    ceiling: bool


def list_systems() -> list[SystemInfo]:
    """Returns every system, with the shipped tasks that it does and whether it can run."""
    found = []
    for system in systems().values():
        tasks = [task for task in TASKS.values() if system.does(task)]
        problem = ""
        try:
            for task in tasks:
                system.weights(task, system.settings(task, {}))
        except UserError as error:
            problem = str(error)
        names = tuple(task.name for task in tasks)
        found.append(SystemInfo(system.name, system.description, names, not problem, problem, system.ceiling))
    return found


def plan(
    task: Task,
    names: str | Sequence[str | System] | None,
    settings: Settings,
    device: str,
    report: Callable[[str], None],
    remote: Collection[str] = (),
) -> list[Plan]:
    """With no names, every system of the task that runs on this machine, and those named in `remote`.

    Of several, one that is not ready is left out, and `report` is told. A setting goes to each system that takes it,
    and some system must.
    """
    chosen = _chosen(task, [names] if isinstance(names, str) else names, remote)
    _check(settings, list(dict.fromkeys(key for system in chosen for key in system.defaults(task))))
    plans = []
    for system in chosen:
        system.check_device(device)
        own = {key: value for key, value in settings.items() if key in system.defaults(task)}
        try:
            resolved = system.settings(task, own)
            plans.append(Plan(system, resolved, system.weights(task, resolved), device))
        except UserError as error:
            if len(chosen) == 1 or own.keys() - {"sentences", "words"}:
                raise
            report(f"{system.name} is not ready: {error}")
    return plans


def remote_systems(task: Task | None = None) -> list[str]:
    """Returns the names of the systems that send a paper to a server, and so run only when they are named."""
    return [name for name, system in systems().items() if system.remote and (task is None or system.does(task))]


def say_which_need_naming(task: Task) -> None:
    if remote := remote_systems(task):
        log.warning("Left out, since papers go to a server only for a system that you name: %s.", some(remote))


def with_length(settings: Settings | None, sentences: int | None, words: int | None) -> Settings:
    lengths = {key: value for key, value in (("sentences", sentences), ("words", words)) if value is not None}
    if any(value < 1 for value in lengths.values()):
        raise UserError("A summary's length must be at least 1.")
    return {**(settings or {}), **lengths}


def _chosen(task: Task, names: Sequence[str | System] | None, remote: Collection[str]) -> list[System]:
    known = systems()
    able = {name: system for name, system in known.items() if system.does(task)}
    if not names:
        return [system for name, system in able.items() if not system.remote or name in remote]
    chosen = {}
    for name in names:
        for system in [name] if isinstance(name, System) else _named(name, known):
            if not system.does(task):
                raise UserError(f"{system.name} does not do the task {task.name}. These do: {', '.join(able)}.")
            chosen[system.name] = system
    return list(chosen.values())


def _named(name: str, known: Mapping[str, System]) -> Sequence[System]:
    """The name of an entry with several prompts stands for them all."""
    prompts = [one for one in known.values() if isinstance(one, Prompted) and one.entry == name]
    return prompts if prompts and name not in known else [system_named(name)]


def _check(settings: Settings, known: Sequence[str]) -> None:
    for key in settings:
        if key not in known:
            raise UserError(f"No chosen system has the setting {key!r}. They have: {', '.join(known)}.")
