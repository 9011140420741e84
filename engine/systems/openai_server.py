"""A model behind a server that speaks OpenAI's chat API, as vLLM, Ollama and llama.cpp do."""

from pathlib import Path
from typing import Any, ClassVar

from engine.models import chat
from engine.models.chat_requests import DEFAULTS, Request, check_address, check_settings
from engine.systems.base import Example, Settings, Summary
from engine.systems.prompted import Prompted, instruction, summary_of
from engine.text.tasks import Task


class OpenAIServer(Prompted):
    revision: ClassVar[int] = 2
    remote: ClassVar[bool] = True

    def defaults(self, task: Task) -> dict[str, Any]:
        return DEFAULTS | super().defaults(task) | {"source_words": 0}

    def located(self, entry: Settings, folder: Path) -> Settings:
        return entry

    def settings(self, task: Task, given: Settings) -> dict[str, Any]:
        settings = super().settings(task, given)
        check_address(settings["url"])
        return settings

    def weights(self, task: Task, settings: Settings) -> str:
        check_settings(settings)
        return super().weights(task, settings)

    def summarize(self, example: Example, settings: Settings, device: str = "auto") -> Summary:
        return chat.ask(*self.requests(example, settings))

    def requests(self, example: Example, settings: Settings) -> list[Request[Summary]]:
        limit = settings["source_words"]
        reading = self.reading_of(example, settings, lambda text: not limit or len(text.split()) <= limit)
        prompt = (settings["prompt"] or instruction(example.task)).replace("{source}", reading.text)
        return [Request(self.name, settings, prompt, lambda reply: summary_of(reply, reading, settings))]
