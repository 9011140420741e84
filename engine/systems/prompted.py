"""What models made elsewhere share: a prompt, a limit to what they read, and an answer in free text."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from engine.errors import UserError
from engine.models.chat_requests import deciding
from engine.models.replies import Reply
from engine.systems.base import Example, Settings, Summary
from engine.systems.extractive import extract
from engine.systems.selectors import WithSelector
from engine.text import Text
from engine.text.limits import check_summary_length
from engine.text.structure import structure_of
from engine.text.tasks import Task

_INSTRUCTIONS = {
    "title": "Write the title of the scientific paper that has this abstract. Answer with the title alone.",
    "abstract": "Write the abstract of this scientific paper, in about 250 words. Answer with the abstract alone.",
}
_ANY_TASK = "Summarise this scientific paper. Answer with the summary alone."


@dataclass(frozen=True)
class Reading:
    """What a model is given of a source, and what the user is told of the rest."""

    text: str
    read_until: int | None = None
    note: str = ""


@dataclass(frozen=True)
class Prompted(WithSelector):
    entry: str = field(default="", kw_only=True)  # of the settings file, if this is one of its several prompts

    slow: ClassVar[bool] = True
    extracts: ClassVar[bool] = False

    def defaults(self, task: Task) -> dict[str, Any]:
        return {"model": "", "prompt": "", "system_prompt": "", "selector": "", "sentences": 0, "words": 0}

    def deciding(self, settings: Settings) -> Settings:
        return deciding(settings)

    def with_prompts(self, name: str, prompt: str, system_prompt: str | None = None) -> Self:
        """Returns the same model under the name SYSTEM/NAME, asked in other words."""
        prompts = {"prompt": prompt} | ({} if system_prompt is None else {"system_prompt": system_prompt})
        return replace(
            self,
            name=f"{self.entry or self.name}/{name}",
            entry=self.entry or self.name,
            preset={**self.preset, **prompts},
        )

    def settings(self, task: Task, given: Settings) -> dict[str, Any]:
        settings = super().settings(task, given)
        if not settings["model"]:
            raise UserError(f'{self.name} names no model. Add model = "NAME" to its entry in the settings file.')
        if settings["prompt"] and settings["prompt"].count("{source}") != 1:
            raise UserError(f"{self.name}'s prompt must hold {{source}} once, where the paper's text goes.")
        if "{source}" in settings["system_prompt"]:
            raise UserError(f"{self.name}'s system prompt is sent as it is. Put {{source}} in its prompt.")
        return settings

    def weights(self, task: Task, settings: Settings) -> str:
        return self.selector_weights(settings["selector"], task, {}) if settings["selector"] else ""

    def reading_of(self, example: Example, settings: Settings, fits: Callable[[str], bool]) -> Reading:
        """The longest beginning that fits; or, with a selector, its choice of sentences up to as many words."""
        source = example.source.content
        beginning = _beginning(source, fits)
        if beginning == source:
            return Reading(source)
        if not settings["selector"]:
            return Reading(beginning, read_until=len(beginning))
        selector, its = self.selector(settings["selector"], example.task, {"words": len(beginning.split())})
        chosen = selector.summarize(example, its).text
        text = _beginning(chosen.content, fits)
        count = sum(start < len(text) for start, _ in chosen.spans)
        return Reading(
            text, note=f"It read {count} of {len(example.source.spans)} sentences, chosen by {selector.name}."
        )


def instruction(task: Task) -> str:
    return _INSTRUCTIONS.get(task.name, _ANY_TASK) + "\n\n{source}"


def _beginning(text: str, fits: Callable[[str], bool]) -> str:
    if fits(text):
        return text
    ends = [word.end() for word in re.finditer(r"\S{1,40}", text)]
    count = bisect_left(ends, True, key=lambda end: not fits(text[:end]))
    if not count:
        raise UserError("its prompt and max_tokens leave no room for the paper. Shorten one of them.")
    return text[: ends[count - 1]]


def summary_of(reply: Reply, reading: Reading, settings: Settings) -> Summary:
    check_summary_length(reply.text)
    text = Text.of_summary(reply.text)
    if not text:
        raise UserError(
            "it ran out of tokens before it answered. Raise max_tokens." if reply.cut_off else "it answered nothing."
        )
    summary = kept_to_length(text, settings)
    is_cut = reply.cut_off and summary.text is text
    tokens = reply.usage.completion_tokens or settings["max_tokens"]
    stopped = f"It was stopped at {tokens} tokens." if tokens else "It was stopped at the server's limit."
    note = " ".join(filter(None, [reading.note, stopped if is_cut else summary.note]))
    return Summary(summary.text, None, reading.read_until, note, bool(reading.note), is_cut, reply.usage)


def kept_to_length(text: Text, settings: Settings) -> Summary:
    """Ends the text after the last statement that the length allows. Headings and chatter take up none of it."""
    if not (settings["sentences"] or settings["words"]):
        return Summary(text)
    structure = structure_of(text)
    stated = structure.statements
    kept = len(extract(structure.prose, range(len(stated)), settings).text.spans)
    if kept == len(stated):
        return Summary(text)
    spans = text.spans[: stated[kept - 1].sentence + 1]
    note = f"Its first {kept} of {len(stated)} sentences are kept, for the length."
    return Summary(Text(text.content[: spans[-1][1]], spans), note=note)
