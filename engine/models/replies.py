"""Reads what a chat model wrote: its answer apart from its thoughts, and the signs that it gave no whole answer."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from engine.errors import UserError
from engine.text.text import storable
from engine.text.thoughts import has_thoughts, without_thoughts

_OUT_OF_TOKENS = ("length", "max_tokens", "model_length")
_SMALLEST_WINDOW = 64  # tokens; a lower count is a placeholder, or leaves out a cached prompt


class Usage(NamedTuple):
    """What one answer took. Whatever the server does not say is None."""

    prompt_tokens: int | None = None
    completion_tokens: int | None = None  # with the thoughts
    finish_reason: str | None = None
    seconds: float | None = None
    model_version: str | None = None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Takes from a server's or a file's fields those that have the right type."""

        def typed(name: str, *kinds: type) -> Any:
            value: Any = given.get(name)
            if type(value) not in kinds:
                return None
            return storable(value[:200]) if isinstance(value, str) else value if 0 <= value < 2**31 else None

        tokens = typed("prompt_tokens", int), typed("completion_tokens", int)
        return cls(*tokens, typed("finish_reason", str), typed("seconds", int, float), typed("model_version", str))


class Reply(NamedTuple):
    text: str  # without thoughts
    usage: Usage

    @property
    def cut_off(self) -> bool:
        return self.usage.finish_reason in _OUT_OF_TOKENS


def reply_in(completion: Mapping[str, Any], reasoning: bool, seconds: float) -> Reply:
    """Returns the answer in a chat completion, or raises UserError if the model or its server withheld it."""
    choice = completion["choices"][0]
    message, finish_reason = choice["message"], choice.get("finish_reason")
    content = message.get("content") or ""
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    if refusal := next(filter(None, (part.get("refusal") for part in [message, *parts])), None):
        raise UserError(f"the model refused: {' '.join(str(refusal).split())[:200]}")
    if finish_reason == "content_filter":
        raise UserError("the server's content filter withheld the answer, or a part of it.")
    written = "".join(part["text"] for part in parts if part.get("type", "text") in ("text", "output_text"))
    counts = completion["usage"] if isinstance(completion.get("usage"), dict) else {}
    about = {"finish_reason": finish_reason, "seconds": round(seconds, 3), "model_version": completion.get("model")}
    reply = Reply(storable(without_thoughts(written).strip()), Usage.of(counts | about))
    thought_apart = message.get("reasoning") or message.get("reasoning_content") or len(parts) > 1
    # Where the server's template opens the thoughts, thoughts that were cut off look like an answer.
    may_be_thoughts = reasoning and not thought_apart and not has_thoughts(written)
    if reply.cut_off and (may_be_thoughts or (not reply.text and (written or thought_apart))):
        raise UserError("it ran out of tokens while thinking. Raise max_tokens, or the server's own limit.")
    return reply


def is_ollama(completion: Mapping[str, Any]) -> bool:
    return completion.get("system_fingerprint") == "fp_ollama"


def error_in(completion: Mapping[str, Any]) -> tuple[int, str] | None:
    """Returns the status, or 0, and the message of an error that a gateway sent inside a successful response."""
    choice = (completion.get("choices") or [{}])[0]
    error = completion.get("error") or choice.get("error")
    if not error and completion.get("object") == "error":
        error = completion
    if not error:
        return (0, "the model failed while it wrote.") if choice.get("finish_reason") == "error" else None
    if not isinstance(error, dict):
        return 0, str(error)
    code = str(error.get("code"))
    return int(code) if re.fullmatch(r"[45]\d\d", code) else 0, str(error.get("message") or error)


def check_prompt_was_read(prompt: str, tokens_read: int) -> None:
    """Raises UserError if Ollama's count shows that it cut the prompt, which it does without an error.

    No tokenizer has fewer tokens than words. A smaller cut shows as a count that just fills a window, which is a
    power of two, though the prompt has more than four characters for each token.
    """
    if tokens_read < _SMALLEST_WINDOW:
        return
    words = len(prompt.split())
    fills_a_window = tokens_read > 1000 and abs(tokens_read - 2 ** round(math.log2(tokens_read))) <= 2
    if tokens_read < 0.9 * words or (fills_a_window and len(prompt) > 4 * tokens_read):
        raise UserError(
            f"the server cut the prompt: it read only {tokens_read:,} tokens of {words:,} words, and may have lost the "
            "instruction. Give it a longer context (OLLAMA_CONTEXT_LENGTH), or set source_words to "
            f"{tokens_read // 2}."
        )


def json_in(reply: Reply) -> dict[str, Any]:
    """Returns the last JSON object in an answer, which may stand among prose or in a code fence."""
    if reply.cut_off:
        raise UserError("its answer was cut off. Raise max_tokens, or the server's own limit.")
    text, found, end = reply.text, None, 0
    for brace in re.finditer(r"\{", text):
        if brace.start() >= end:
            try:
                found, end = json.JSONDecoder(strict=False).raw_decode(text, brace.start())
            except (ValueError, RecursionError):
                continue
    if found is None:
        raise UserError(f"its answer cannot be parsed as the JSON that was asked for: {text[:80]!r}")
    return dict(found)
