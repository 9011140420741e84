"""A Python function of the user's. It takes the source, and returns a text or the numbers of its chosen sentences."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar

from engine.errors import UserError
from engine.models import plug_ins
from engine.systems.base import Example, Settings, Summary, System
from engine.systems.extractive import extract
from engine.systems.prompted import kept_to_length
from engine.text import Text
from engine.text.limits import check_summary_length
from engine.text.tasks import Task
from engine.text.thoughts import sentences_without_thoughts, without_thoughts

_OURS = {"function": "", "sentences": 0, "words": 0}


class Function(System):
    """Any other setting of its entry is passed as a keyword argument."""

    slow: ClassVar[bool] = True

    def defaults(self, task: Task) -> dict[str, Any]:
        return {**self.preset, **_OURS}

    def settings(self, task: Task, given: Settings) -> dict[str, Any]:
        """Its own arguments stay as the settings file has them: lists and negative numbers too."""
        ours = replace(self, preset={key: value for key, value in self.preset.items() if key in _OURS})
        theirs = {
            key: plug_ins.argument(key, given.get(key, self.preset[key]), self.preset[key])
            for key in self.preset.keys() - _OURS
        }
        return theirs | System.settings(ours, task, {key: value for key, value in given.items() if key in _OURS})

    def located(self, entry: Settings, folder: Path) -> Settings:
        return plug_ins.located(entry, folder)

    def weights(self, task: Task, settings: Settings) -> str:
        """A change to its file makes a new run."""
        return plug_ins.find(settings["function"])[1]

    def summarize(self, example: Example, settings: Settings, device: str = "auto") -> Summary:
        function, _ = plug_ins.find(settings["function"])
        arguments = {key: value for key, value in settings.items() if key not in _OURS}
        return summary_by(lambda source: function(source, **arguments), example.source, settings)


def summary_by(function: Callable[[Text], Any], source: Text, settings: Settings) -> Summary:
    """Calls a user's function, and makes a summary of the text, sentences or sentence numbers that it returns."""
    with plug_ins.users_code("it raised"):
        made = function(source)
        made = made if isinstance(made, str | bytes | dict) or not isinstance(made, Iterable) else list(made)
    if isinstance(made, list) and made and all(isinstance(one, Integral) and type(one) is not bool for one in made):
        if not 0 <= min(made) <= max(made) < (count := len(source.spans)):
            raise UserError(f"it chose a sentence that the source lacks. They are numbered 0 to {count - 1}.")
        return extract(source, dict.fromkeys(map(int, made)), settings)
    if not isinstance(made, str | list) or not all(isinstance(one, str) for one in made):
        raise UserError(f"it returned {made!r:.60}, not a text, a list of sentences or a list of their numbers.")
    made = without_thoughts(made) if isinstance(made, str) else sentences_without_thoughts(made)
    check_summary_length(made if isinstance(made, str) else " ".join(made))
    text = Text.of_summary(made.strip()) if isinstance(made, str) else Text.from_sentences(made)
    if not text:
        raise UserError("it returned nothing.")
    return kept_to_length(text, settings)
