"""Select sentences with an extractive system, then rewrite each with `fconv`."""

from dataclasses import dataclass
from typing import Any

from engine.errors import UserError
from engine.seq2seq.folders import load_model
from engine.systems.base import Example, Settings, Summary
from engine.systems.neural import Neural, decoding_of
from engine.systems.selectors import WithSelector
from engine.text import Text
from engine.text.tasks import Task


@dataclass(frozen=True)
class Hybrid(Neural, WithSelector):
    """`sentences` and `words` replace the selector's own length; the decoding settings apply to each sentence."""

    def supports(self, task: Task) -> bool:
        return task.source == "body"

    def defaults(self, task: Task) -> dict[str, Any]:
        return super().defaults(task) | {"selector": "ranker"}

    def weights(self, task: Task, settings: Settings) -> str:
        return (
            f"{super().weights(task, settings)}+{self.selector_weights(settings['selector'], task, _lengths(settings))}"
        )

    def summarize(self, example: Example, settings: Settings, device: str = "auto") -> Summary:
        selector, its = self.selector(settings["selector"], example.task, _lengths(settings))
        extract = selector.summarize(example, its, device)
        if extract.selected is None:
            raise UserError(f"{selector.name} selects no sentences. Set selector to an extractive system.")
        model = load_model(self.folder(example.task, settings), device)
        outputs = model.generate(extract.text.sentences, decoding_of(settings))
        cut = sum(output.read_until is not None for output in outputs)
        note = f"The rewriter read only the beginning of {cut} of the selected sentences." if cut else ""
        text = Text.from_sentences(output.text for output in outputs)
        note, answer_cut = f"{extract.note} {note}".strip(), any(output.cut_off for output in outputs)
        return Summary(text, None, extract.read_until, note, bool(cut), answer_cut)


def _lengths(settings: Settings) -> Settings:
    return {key: settings[key] for key in ("sentences", "words")}
