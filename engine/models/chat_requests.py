"""What a chat server is asked, and the settings that say how."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar
from urllib.parse import urlsplit

from engine.config import Settings
from engine.errors import UserError
from engine.hashing import digest
from engine.models.replies import Reply

T = TypeVar("T")

# A max_tokens of 0 is no limit. The settings name the variable that holds the key, so that no key is ever stored.
DEFAULTS: dict[str, Any] = {"url": "", "model": "", "max_tokens": 0, "temperature": 0.0, "reasoning": False}
DEFAULTS |= {"attempt": 1, "key_variable": "", "timeout": 600.0, "retries": 4, "concurrency": 8}
MOST_IN_FLIGHT = 256

_INCIDENTAL = ("key_variable", "timeout", "retries", "concurrency")
_UNSET = (("attempt", 1), ("system_prompt", ""))
_CHARACTERS_A_TOKEN = 4


@dataclass(frozen=True)
class Request(Generic[T]):
    """`read` makes an answer of a reply, or raises UserError if it is of no use. `asker` is the system or metric."""

    asker: str
    settings: Settings
    prompt: str
    read: Callable[[Reply], T]

    @property
    def messages(self) -> list[dict[str, str]]:
        return messages(self.settings.get("system_prompt", ""), self.prompt)

    @cached_property
    def key(self) -> str:
        """Equal for requests that can share a reply. Two askers that sample must each get a reply of their own."""
        names = ("url", "model", "max_tokens", "temperature", "reasoning", "attempt")
        is_sampled = self.settings["temperature"] or self.settings["reasoning"]
        return digest([self.messages, [self.settings[name] for name in names], self.asker if is_sampled else ""])

    @property
    def estimated_tokens(self) -> int:
        return sum(len(message["content"]) for message in self.messages) // _CHARACTERS_A_TOKEN


def messages(system_prompt: str, prompt: str) -> list[dict[str, str]]:
    turns = {"system": system_prompt, "user": prompt}
    return [{"role": role, "content": content} for role, content in turns.items() if content]


def deciding(settings: Settings) -> dict[str, Any]:
    """Returns the settings that an answer depends on, which identify a run or a score."""
    return {key: value for key, value in settings.items() if key not in _INCIDENTAL and (key, value) not in _UNSET}


def in_flight(settings: Iterable[Settings]) -> int:
    """Returns how many requests can be in flight at once for all of these. Those for one model share its limit."""
    return sum(most for _, _, most in {(one["url"], one["model"], one["concurrency"]) for one in settings})


def check_address(url: str) -> None:
    try:
        parts = urlsplit(url)
        plain = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not {*"@?#"} & {*url}
    except ValueError:
        plain = False
    if not plain:
        raise UserError(
            'It needs an address such as url = "http://localhost:8000/v1", with no password or query in it. '
            "Put a key in an environment variable, and name that as key_variable."
        )


def check_settings(settings: Settings) -> None:
    """Raises UserError if the settings are not enough to ask a model. The server is not contacted."""
    check_address(settings["url"])
    if not settings["model"]:
        raise UserError('It names no model. Add model = "NAME" to its entry in the settings file.')
    if not 0 < settings["concurrency"] <= MOST_IN_FLIGHT:
        raise UserError(f"The setting concurrency must be from 1 to {MOST_IN_FLIGHT}.")
    if not 0 < settings["attempt"] < 10**6:
        raise UserError("The setting attempt counts from 1.")
    key_of(settings)


def key_of(settings: Settings) -> str:
    """No message repeats the variable's name, in case a key was typed in its place."""
    key = os.environ.get(settings["key_variable"], "").strip()
    if settings["key_variable"] and not (key and key.isascii() and key.isprintable()):
        raise UserError("The environment variable that key_variable names is not set, or holds no key. Export it.")
    return key
