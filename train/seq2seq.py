"""From files of papers to a model folder, with our own loop or with fairseq."""

import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path
from statistics import median_low
from typing import Any

import torch
from torch import distributed

from engine.errors import UserError
from engine.models.devices import choose_own_device, memory_advice
from engine.readers import read_papers
from engine.readers.files import Report
from train import fairseq
from train.loop import History, Schedule, Validation, run_loop
from train.output import writing_to
from train.pair_file import PairFile
from train.pairs import PAIRS
from train.presets import Preset
from train.validation import validate
from train.workspace import Workspace

log = logging.getLogger(__name__)

BACKENDS = ("native", "fairseq")


@dataclass(frozen=True, kw_only=True)
class Plan:
    task: str
    preset: Preset
    train: list[Path]
    valid: list[Path]
    out: Path
    schedule: Schedule
    init: Path | None = None
    seed: int = 0
    backend: str = "native"
    device: str = "auto"

    def recipe(self) -> dict[str, Any]:
        """What must stay the same for a run to be resumed."""
        preset = asdict(self.preset)
        del preset["epochs"]
        recipe = {"task": self.task, "backend": self.backend, "seed": self.seed, "init": bool(self.init)}
        recipe |= {"train bytes": _bytes_in(self.train), "valid bytes": _bytes_in(self.valid)}
        recipe |= {"processes": int(os.environ.get("WORLD_SIZE", 1))}
        return json.loads(json.dumps(recipe | preset.pop("shape") | preset.pop("decoding") | preset))


def is_main_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


def train_seq2seq(plan: Plan, progress: Callable[[History], None], report: Report) -> History:
    """Train or resume. Files that cannot be read go to `report`."""
    _check(plan)
    device = choose_own_device(plan.device)
    workspace = Workspace(plan.out)
    advice = f"Train into another --out with a smaller --batch-size; --init {plan.out} keeps any model saved so far."
    with writing_to(plan.out), _processes(device) as device, memory_advice(device, advice), _without_denormals():
        if is_main_process() and not workspace.is_prepared(plan.recipe()):
            _prepare(plan, workspace, report)
        if distributed.is_initialized():
            distributed.barrier()
        if plan.backend == "native":
            return run_loop(workspace, plan.preset, plan.schedule, plan.seed, device, progress)
        model, steps = fairseq.run_fairseq(workspace, plan.preset, plan.schedule, plan.seed, device)
        scores = validate(model, list(workspace.pairs("valid").spread(plan.schedule.valid_pairs)))
        return History(step=steps, steps=steps, validations=[Validation(steps, *scores)])


def _check(plan: Plan) -> None:
    if plan.backend not in BACKENDS:
        raise UserError(f"There is no backend '{plan.backend}'. Choose native or fairseq.")
    if plan.backend == "fairseq":
        fairseq.find_environment()
        if plan.init or "RANK" in os.environ:
            raise UserError("--backend fairseq takes no --init, and finds the GPUs itself: start it without torchrun.")


def _prepare(plan: Plan, workspace: Workspace, report: Report) -> None:
    pairs_of, needs = PAIRS[plan.task]
    for split, paths in (("valid", plan.valid), ("train", plan.train)):
        pairs = (pair for paper in read_papers(paths, report) for pair in pairs_of(paper))
        if not workspace.write_pairs(split, pairs):
            raise UserError(
                f"There is nothing to learn task {plan.task} from in {', '.join(map(str, paths))}: it needs papers "
                f"with {needs}. `sumscope read FILE` shows what a file holds."
            )
    workspace.write_start(plan.task, _fitted(plan.preset, workspace.pairs("train")), plan.seed, plan.init)
    workspace.mark_prepared(plan.recipe())


def _fitted(preset: Preset, pairs: PairFile) -> Preset:
    """Made to write more than its references usually hold, a model babbles."""
    usual = median_low(len(target.split()) for _, target in pairs.spread(2000))
    if usual >= preset.decoding.min_words:
        return preset
    log.warning("min_words is lowered to %d, the median length of the references.", usual)
    return preset.changed({"min_words": usual})


@contextmanager
def _processes(device: torch.device) -> Iterator[torch.device]:
    """Joins the other processes, if torchrun started this one, and gives it its own GPU."""
    if "RANK" not in os.environ:
        yield device
        return
    if device.type == "cuda":
        device = choose_own_device(f"cuda:{os.environ.get('LOCAL_RANK', 0)}")
        torch.cuda.set_device(device)
    # The others wait while the first reads the corpus, which can take hours.
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=timedelta(days=1))
    try:
        yield device
    finally:
        distributed.destroy_process_group()


@contextmanager
def _without_denormals() -> Iterator[None]:
    """A CPU is very slow with numbers this close to zero, and sharp attention makes many."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def _bytes_in(paths: list[Path]) -> int:
    for path in paths:
        if not path.exists():
            raise UserError(f"{path}: no such file or folder. Check the path.")
    files = (file for path in paths for file in (path.rglob("*") if path.is_dir() else [path]))
    return sum(file.stat().st_size for file in files if file.is_file())
