"""A Hugging Face model, encoder-decoder or chat, from the hub or from a folder. Its own code is never run."""

import threading
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, ClassVar

from engine.errors import UnavailableError, UserError
from engine.models import hub
from engine.models.chat_requests import messages
from engine.models.generation import for_summaries, generate
from engine.systems.base import Example, Settings, Summary
from engine.systems.prompted import Prompted, instruction, summary_of
from engine.text.tasks import Task

_USUAL_LIMIT = 1024
_turn = threading.Lock()  # the dashboard's threads share a model, and a tokenizer takes one at a time


class HuggingFace(Prompted):
    revision: ClassVar[int] = 3
    large: ClassVar[bool] = True

    def defaults(self, task: Task) -> dict[str, Any]:
        """0 leaves a limit or the beam to the model. A news model's least length is too long for one sentence."""
        lengths = {"max_tokens": 64 if task.name == "title" else 512, "min_tokens": 1 if task.sentences == 1 else 0}
        return super().defaults(task) | lengths | {"source_tokens": 0, "beam": 0}

    def settings(self, task: Task, given: Settings) -> dict[str, Any]:
        settings = super().settings(task, given)
        if not settings["max_tokens"]:
            raise UserError("The setting max_tokens must be at least 1.")
        return settings

    def located(self, entry: Settings, folder: Path) -> Settings:
        local = super().located(entry, folder)
        return local if "model" in entry and Path(local["model"]).is_dir() else entry

    def check_device(self, device: str) -> None:
        if device not in ("auto", "cpu"):
            from engine.models.devices import choose_device

            choose_device(device)

    def weights(self, task: Task, settings: Settings) -> str:
        return _version(settings["model"]) + super().weights(task, settings)

    def summarize(self, example: Example, settings: Settings, device: str = "auto") -> Summary:
        (summary,) = self.summarize_all([example], settings, device)
        if isinstance(summary, UserError):
            raise summary
        return summary

    def summarize_all(self, examples: Sequence[Example], settings: Settings, device: str) -> list[Summary | UserError]:
        with _turn:
            version = _version(settings["model"])
            tokenizer, model = _load(hub.fetch(settings["model"]), version, device)
            limit = _limit(tokenizer, model.config, settings)
            readings, prompts = [], []
            for example in examples:
                encoded = partial(_encoded, tokenizer, model.config, example.task, settings)
                readings.append(self.reading_of(example, settings, partial(_fits, encoded, limit)))
                prompts.append(encoded(readings[-1].text))
            replies = generate(tokenizer, model, prompts, settings, version[:12])
        summaries: list[Summary | UserError] = []
        for reply, reading in zip(replies, readings, strict=True):
            try:
                summaries.append(summary_of(reply, reading, settings))
            except UserError as error:
                summaries.append(error)
        return summaries


def _fits(encoded: Callable[[str], list[int]], limit: int, source: str) -> bool:
    return len(encoded(source)) <= limit


def _encoded(tokenizer: Any, config: Any, task: Task, settings: Settings, source: str) -> list[int]:
    usual = for_summaries(config).get("prefix", "") + "{source}" if config.is_encoder_decoder else instruction(task)
    turns = messages(settings["system_prompt"], (settings["prompt"] or usual).replace("{source}", source))
    if config.is_encoder_decoder or not tokenizer.chat_template:
        return list(tokenizer("\n\n".join(turn["content"] for turn in turns), verbose=False)["input_ids"])
    filled = tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True)
    return list(tokenizer(filled, add_special_tokens=False, verbose=False)["input_ids"])


def _limit(tokenizer: Any, config: Any, settings: Settings) -> int:
    """In tokens, with the prompt. A model with no encoder needs room for its answer too.

    `source_tokens` can pass the tokenizer's limit, which is only the length that T5 was trained on, but not the number
    of positions that a model has.
    """
    wanted, for_answer = settings["source_tokens"], 0 if config.is_encoder_decoder else settings["max_tokens"]
    window = hub.positions(config) if wanted else hub.stated_window(tokenizer, config)
    return min(window - for_answer, wanted or window) if window else wanted or _USUAL_LIMIT


def _version(name: str) -> str:
    """Returns the hub's commit or a hash of the folder, without downloading the weights."""
    folder = hub.local_folder(name)
    return hub.version(folder) if folder else _commit(name)


@cache
def _commit(name: str) -> str:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, "config.json")).parent.name
    except Exception as error:  # the hub's client has many kinds, from several libraries
        raise hub.not_given(name, error) from error


@lru_cache(maxsize=4)
def _load(folder: Path, version: str, device: str) -> tuple[Any, Any]:
    import transformers

    try:
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    except Exception as error:  # a damaged model can raise anything
        raise UnavailableError(f"{folder} cannot be loaded ({hub.first_line(error)}). Check the model.") from error
    return hub.load(folder, "AutoModelForSeq2SeqLM" if config.is_encoder_decoder else "AutoModelForCausalLM", device)
