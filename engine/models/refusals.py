"""Reads a chat server's refusal: whose fault it is, whether to try again, and what the user can do."""

import json
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from engine.errors import ServerError, UnavailableError, UserError

_ABOUT_THE_PROMPT = (400, 413, 422)
_WORTH_RETRYING = (408, 409, 429)  # and every status from 500 on
_FLAGGED = re.compile(r"flagged|moderation|content.(?:policy|filter)|guardrail|safety|prompt injection", re.IGNORECASE)
_OF_THE_KEY = re.compile(r"key|token|auth|credential|permission", re.IGNORECASE)
_TOO_LONG = re.compile(
    r"""context.(?:length|size|window)|maximum\ context|(?<!tokens\ is\ )too\ (?:long|large|many\ tokens)|max.model.len
    |(?:input|prompt).{0,60}(?:exceeds|must\ be\ <=|longer\ than)""",
    re.IGNORECASE | re.VERBOSE,
)
_NOT_TAKEN = re.compile(r"unsupported|not supported|does not support|unrecogni[sz]ed|extra inputs", re.IGNORECASE)
_LIMITS = re.compile(r"\b(?:max_tokens|max_completion_tokens|temperature)\b")
_SHORTEN = "The paper is too long for it. Give the server a longer context, or set source_words, which cuts papers."


class PassingError(ServerError):
    """A failure that may be over by the next try. `wait` is the server's own advice, in seconds."""

    def __init__(self, message: str, is_overrun: bool = False, wait: float | None = None) -> None:
        super().__init__(message)
        self.is_overrun, self.wait = is_overrun, wait


class UnreachableError(PassingError, UnavailableError):
    pass


class ParameterError(UnavailableError):
    """The model does not take one of the request's fields."""

    def __init__(self, message: str, parameter: str) -> None:
        super().__init__(message)
        self.parameter = parameter


def refusal(url: str, status: int, text: str, headers: Mapping[str, str]) -> UserError:
    """`status` is 0 for an error that names none. `text` must have no key in it."""
    said = " ".join(_message_in(text).split())[:300]
    message = f"{url} answered {status or 'with an error'}: {said}"
    if status == 403 and _FLAGGED.search(text):
        return UserError(f"the server flagged this paper, and would not read it (403): {said}")
    if status == 401 or (status == 403 and _OF_THE_KEY.search(text[:500])):  # it often quotes a part of the key
        return UnavailableError(f"{url} refused the key ({status}). Check key_variable.")
    if status == 403:  # a firewall may block some papers for what they say
        return ServerError(f"{message.rstrip('. ')}. If it refuses every paper, check key_variable.")
    if status in (0, *_ABOUT_THE_PROMPT) and _NOT_TAKEN.search(text) and (parameter := _LIMITS.search(text)):
        return ParameterError(message, parameter[0])
    if status == 429 and "insufficient_quota" in text:
        return UnavailableError(message)
    if status == 413 or (_TOO_LONG.search(text) and (status != 429 or "too large" in text)):
        advised = f"{message.rstrip('. ')}. {_SHORTEN}"
        # llama.cpp fails requests that fit its context one by one, but not together.
        return PassingError(advised, True) if status >= 500 else UserError(advised)
    if status in _WORTH_RETRYING or status >= 500:
        return PassingError(message, status == 429, _seconds_to_wait(headers.get("retry-after", "")))
    if status in _ABOUT_THE_PROMPT:
        return UserError(message)
    return UnavailableError(message) if status else ServerError(message)


def _message_in(text: str) -> str:
    try:
        return str(json.loads(text)["error"]["message"])
    except (LookupError, TypeError, ValueError):
        return text


def _seconds_to_wait(retry_after: str) -> float | None:
    """Reads a Retry-After header, which holds seconds or a date."""
    try:
        if retry_after.replace(".", "", 1).isdecimal():
            return float(retry_after)
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except ValueError:
        return None
