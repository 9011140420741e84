"""Encoder-decoder systems: `lstm`, `fconv`, `c2c`, and any model folder of the user's."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, ClassVar

from engine.errors import UserError
from engine.paths import WEIGHTS
from engine.seq2seq.config import Decoding
from engine.seq2seq.folders import describe, load_model, model_hash
from engine.systems.base import Example, Settings, Summary, System
from engine.text import Text
from engine.text.tasks import TASKS, Task


@dataclass(frozen=True)
class Neural(System):
    """`shipped` names the folder under engine/weights for each task. The setting `model` replaces it."""

    shipped: Mapping[str, str] = field(default_factory=dict)

    slow: ClassVar[bool] = True
    extracts: ClassVar[bool] = False

    def supports(self, task: Task) -> bool:
        if not self.preset.get("model"):
            return task.name in self.shipped
        learnt, _ = self._described(task)
        if learnt in TASKS and task.name not in TASKS:  # the user's own task can borrow a model that reads its source
            return TASKS[learnt].source == task.source
        return learnt in (task.name, "any")

    def defaults(self, task: Task) -> dict[str, Any]:
        return {"model": "", "sentences": 0, "words": 0} | asdict(self._described(task)[1])

    def settings(self, task: Task, given: Settings) -> dict[str, Any]:
        # The defaults are the model's own, so which model it is must be settled first.
        chosen = replace(self, preset={**self.preset, **{key: given[key] for key in given.keys() & {"model"}}})
        settings = System.settings(chosen, task, given)
        if "min_words" not in {*self.preset, *given}:  # the model's own floor gives way to the user's limit
            settings["min_words"] = max(1, min(settings["min_words"], settings["max_words"]))
        decoding_of(settings)
        return settings

    def weights(self, task: Task, settings: Settings) -> str:
        return model_hash(self.folder(task, settings))

    def check_device(self, device: str) -> None:
        if device not in ("auto", "cpu"):
            from engine.models.devices import choose_device

            choose_device(device)

    def summarize(self, example: Example, settings: Settings, device: str = "auto") -> Summary:
        decoding = decoding_of(settings)
        # Made to write more than its source holds, a model babbles.
        decoding = replace(decoding, min_words=min(decoding.min_words, len(example.source.content.split())))
        if words := settings["words"]:
            # Some room below the limit lets the model finish a sentence.
            decoding = replace(decoding, min_words=min(decoding.min_words, max(1, words * 3 // 4)), max_words=words)
        model = load_model(self.folder(example.task, settings), device)
        (output,) = model.generate([example.source.content], decoding)
        text = whole = Text.of(output.text)
        if settings["sentences"]:
            text = Text.from_sentences(text.sentences[: settings["sentences"]])
        is_cut = output.cut_off and len(text.spans) == len(whole.spans)
        return Summary(text, read_until=output.read_until, answer_cut=is_cut)

    def folder(self, task: Task, settings: Settings) -> Path:
        if settings.get("model"):
            return Path(settings["model"]).expanduser()
        if name := self.shipped.get(task.name) or self.shipped.get("any"):
            return WEIGHTS / name
        raise UserError(
            f"{self.name} has no model for the task {task.name}. Train one with `sumscope train seq2seq`, "
            'and name its folder in the settings file: model = "FOLDER".'
        )

    def _described(self, task: Task) -> tuple[str, Decoding]:
        try:
            return describe(self.folder(task, self.preset))
        except UserError:  # a broken model is still listed, and `weights` says what is wrong with it
            return "any", Decoding()


def decoding_of(settings: Settings) -> Decoding:
    return Decoding(**{each.name: settings[each.name] for each in fields(Decoding)})
