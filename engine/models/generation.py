"""Has a Hugging Face model answer prompts, in batches and without sampling, so that a run repeats."""

import time
from collections.abc import Sequence
from typing import Any

from engine.config import Settings
from engine.errors import UserError
from engine.models import hub
from engine.models.replies import Reply, Usage
from engine.text.thoughts import has_thoughts, unclosed_thoughts, without_thoughts

_BATCH_TOKENS = {"cpu": 4096, "cuda": 32_768, "mps": 8192}  # of prompts, with their padding
_DECODING = (
    "num_beams",
    "length_penalty",
    "no_repeat_ngram_size",
    "repetition_penalty",
    "early_stopping",
    "min_length",
)


def for_summaries(config: Any) -> dict[str, Any]:
    """Returns the prefix and decoding settings that a model of several tasks, such as T5, has for summarising."""
    return dict((getattr(config, "task_specific_params", None) or {}).get("summarization", {}))


def generate(tokenizer: Any, model: Any, prompts: Sequence[list[int]], settings: Settings, version: str) -> list[Reply]:
    """Returns a reply to each prompt. Those of like length are batched together, and share the time that it takes."""
    replies = {}
    for batch in hub.batches({n: len(prompt) for n, prompt in enumerate(prompts)}, _BATCH_TOKENS[model.device.type]):
        started = time.monotonic()
        answers = _answers(tokenizer, model, [prompts[n] for n in batch], settings)
        seconds = round((time.monotonic() - started) / len(batch), 3)
        for n, written in zip(batch, answers, strict=True):
            finish_reason = "length" if len(written) >= settings["max_tokens"] else "stop"
            usage = Usage(len(prompts[n]), len(written), finish_reason, seconds, version)
            replies[n] = Reply(answer_in(tokenizer, model.config, prompts[n], written), usage)
    return [replies[n] for n in range(len(prompts))]


def _answers(tokenizer: Any, model: Any, prompts: Sequence[list[int]], settings: Settings) -> list[list[int]]:
    """Returns each answer's tokens, up to and with the one that ends it."""
    import torch

    ends = torch.tensor(model.generation_config.eos_token_id or ()).flatten().tolist()
    padding = next(one for one in (tokenizer.pad_token_id, *ends, 0) if one is not None)
    has_encoder = model.config.is_encoder_decoder

    def padded(rows: Sequence[Sequence[int]], value: int) -> Any:
        tensors, side = [torch.tensor(row) for row in rows], "right" if has_encoder else "left"
        return torch.nn.utils.rnn.pad_sequence(tensors, True, value, side).to(model.device)

    given, options = padded(prompts, padding), _options(model, settings)
    if model.config.model_type == "led":  # its authors summarise with global attention on the first token
        options["global_attention_mask"] = torch.zeros_like(given)
        options["global_attention_mask"][:, 0] = 1
    try:
        mask = padded([[1] * len(prompt) for prompt in prompts], 0)
        output = model.generate(given, attention_mask=mask, pad_token_id=padding, **options)
    except torch.OutOfMemoryError as error:
        raise UserError("memory ran out. Lower source_tokens or beam.") from error
    except (IndexError, RuntimeError, ValueError) as error:
        raise UserError(f"the model failed ({hub.first_line(error)}). Check max_tokens and beam.") from error
    rows = output[:, 1 if has_encoder else given.shape[1] :].tolist()
    return [row[: next((at + 1 for at, token in enumerate(row) if token in ends), len(row))] for row in rows]


def _options(model: Any, settings: Settings) -> dict[str, Any]:
    options = {key: value for key, value in for_summaries(model.config).items() if key in _DECODING}
    if settings["beam"]:
        options["num_beams"] = settings["beam"]
    least = options.get("min_length") or model.generation_config.min_length or 0
    if settings["min_tokens"] or settings["words"] or settings["sentences"] or least >= settings["max_tokens"]:
        options |= {"min_length": 0, "min_new_tokens": settings["min_tokens"]}
    return options | {"max_new_tokens": settings["max_tokens"], "do_sample": False}


def answer_in(tokenizer: Any, config: Any, prompt: list[int], written: list[int]) -> str:
    """The marks around thoughts are often special tokens, so those are dropped only after the thoughts are."""
    opened = "" if config.is_encoder_decoder else unclosed_thoughts(tokenizer.decode(prompt[-8:]))
    if has_thoughts(whole := opened + tokenizer.decode(written)):
        written = tokenizer.encode(without_thoughts(whole), add_special_tokens=False)
    answer = tokenizer.decode(written, skip_special_tokens=True)
    return str(answer.replace("<n>", "\n") if "pegasus" in config.model_type else answer).strip()
