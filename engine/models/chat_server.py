"""Sends requests to chat servers, many at once, from one thread that the whole process shares."""

import asyncio
import json
import logging
import math
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import openai

from engine.config import Settings
from engine.errors import ServerError, UnavailableError
from engine.models.chat_requests import MOST_IN_FLIGHT, Request, key_of
from engine.models.refusals import ParameterError, PassingError, UnreachableError, refusal
from engine.models.replies import Reply, check_prompt_was_read, error_in, is_ollama, reply_in
from engine.models.throttle import Throttle

log = logging.getLogger(__name__)

Keep = Callable[[Reply | None], None]

_LONGEST_WAIT = 3600  # seconds
_WORTH_A_WORD = 10
_FREE_TRIES = 20  # of a request that is turned away while others are answered

_LENGTHS = ("max_tokens", "max_completion_tokens")

_starting = threading.Lock()


def send(request: Request[Any], keep: Keep) -> Future[Reply]:
    """`keep` is given the reply, or None if the server failed. The request counts as in flight until it returns."""
    settings = request.settings
    with _starting:
        server, loop = _server(settings["url"], settings["model"], key_of(settings), settings["concurrency"]), _loop()
    return asyncio.run_coroutine_threadsafe(server.ask(request, keep), loop)


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """A thread could not end a request at its deadline, and a notebook's own loop is busy with the cell."""
    loop = asyncio.new_event_loop()
    loop.set_default_executor(ThreadPoolExecutor(MOST_IN_FLIGHT))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


class _Server:
    """One model on one server, and what it has shown of its ways."""

    def __init__(self, url: str, model: str, key: str, concurrency: int) -> None:
        self.url, self.model, self.key, self.throttle = url, model, key, Throttle(concurrency)
        self.client = openai.AsyncOpenAI(base_url=url, api_key=key or "none", timeout=None, max_retries=0)
        self.not_taken: set[str] = set()  # fields that it refused or ignored
        self.warned_at = 0.0

    async def ask(self, request: Request[Any], keep: Keep) -> Reply:
        try:
            return await self._ask_until_answered(request, keep)
        except ServerError:
            await asyncio.to_thread(keep, None)
            raise

    async def _ask_until_answered(self, request: Request[Any], keep: Keep) -> Reply:
        """Retries here, since the openai client does not wait for a Retry-After of more than two minutes."""
        failures = free_tries = 0
        while True:
            answered = self.throttle.answered
            async with self.throttle.turn():
                sent_at = time.monotonic()
                try:
                    reply = await self._reply(request)
                except PassingError as error:
                    wait = self._seconds_to_wait(error, failures)
                    if error.is_overrun:
                        self.throttle.slow_down(sent_at, wait)
                    if failures >= request.settings["retries"]:
                        raise
                    is_free = error.is_overrun and self.throttle.answered > answered and free_tries < _FREE_TRIES
                    failures, free_tries = failures + (not is_free), free_tries + is_free
                else:
                    self.throttle.speed_up()
                    await asyncio.to_thread(keep, reply)
                    return reply
            if wait > _WORTH_A_WORD and sent_at > self.warned_at:
                self.warned_at = time.monotonic()
                log.warning("%s asks to wait %.0f s. Waiting.", self.url, wait)
            await asyncio.sleep(wait)

    def _seconds_to_wait(self, error: PassingError, failures: int) -> float:
        wait = min(0.5 * 2 ** min(failures, 6), 30) if error.wait is None else error.wait
        if wait > _LONGEST_WAIT:
            raise UnavailableError(f"{error} It asks to wait {wait / 3600:.1f} hours. Run again then.") from None
        return wait

    async def _reply(self, request: Request[Any]) -> Reply:
        """Asks again, in another form, if the server shows that it does not take one of the limits."""
        settings, started = request.settings, time.monotonic()
        limits = self._limits(settings)
        try:
            completion = await self._post({"model": self.model, "messages": request.messages, **limits}, settings)
        except ParameterError as error:
            self._learn(error, limits)
            return await self._reply(request)
        try:
            reply = reply_in(completion, settings["reasoning"], time.monotonic() - started)
        except (AttributeError, LookupError, TypeError):
            raise self._no_completion() from None
        if is_ollama(completion):
            self.not_taken.add("max_completion_tokens")
            check_prompt_was_read(request.prompt, reply.usage.prompt_tokens or 0)
        if (reply.usage.completion_tokens or 0) > limits.get("max_completion_tokens", math.inf):
            self.not_taken.add("max_completion_tokens")
            if "max_tokens" not in self.not_taken:
                return await self._reply(request)
        return reply

    def _limits(self, settings: Settings) -> dict[str, Any]:
        """OpenAI's reasoning models refuse max_tokens and a temperature, and Ollama ignores max_completion_tokens."""
        names = reversed(_LENGTHS) if settings["reasoning"] else _LENGTHS
        name = next((name for name in names if name not in self.not_taken), "max_completion_tokens")
        limits = {name: settings["max_tokens"]} if settings["max_tokens"] else {}
        if settings["temperature"] or "temperature" not in self.not_taken:
            limits |= {} if settings["reasoning"] else {"temperature": settings["temperature"]}
        return limits

    def _learn(self, error: ParameterError, limits: Mapping[str, Any]) -> None:
        """Raises the error unless the request can do without the field. A temperature that was chosen must be used."""
        name = error.parameter
        others = {*_LENGTHS} - {name}
        if name not in limits or (limits[name] if name == "temperature" else others <= self.not_taken):
            raise error
        if name == "temperature" and name not in self.not_taken:
            log.warning("%s takes no temperature, so its answers are sampled, and vary.", self.model)
        self.not_taken.add(name)

    async def _post(self, body: Mapping[str, Any], settings: Settings) -> dict[str, Any]:
        try:
            async with asyncio.timeout(settings["timeout"] or None):
                text = await self.client.post(
                    "/chat/completions", body=dict(body), cast_to=str, options={"headers": self._headers()}
                )
            completion = json.loads(self._without_key(text) if len(self.key) > 7 else text)
            failure = error_in(completion)
        except TimeoutError:
            message = f"{self.url} gave no answer in {settings['timeout']:g} s. Raise timeout, or lower concurrency."
            raise PassingError(message) from None
        except openai.APIConnectionError as error:
            if "Connect" not in type(error.__cause__).__name__:
                raise PassingError(f"{self.url} broke off before it had answered.") from None
            raise UnreachableError(
                f"{self.url} cannot be reached. Check the address, and that the server runs."
            ) from None
        except openai.APIStatusError as error:
            response = error.response
            raise refusal(self.url, error.status_code, self._without_key(response.text), response.headers) from None
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
            raise self._no_completion() from None
        if failure:
            raise refusal(self.url, failure[0], self._without_key(failure[1]), {})
        return dict(completion)

    def _without_key(self, text: str) -> str:
        return text.replace(self.key, "[key]") if self.key else text

    def _headers(self) -> dict[str, Any]:
        """The client takes an organisation, a project and any other headers from the environment. They are OpenAI's."""
        if urlsplit(self.url)[:2] == ("https", "api.openai.com"):
            return {}
        own = {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": self.client.user_agent}
        own["Authorization"] = f"Bearer {self.key or 'none'}"
        return {name: openai.Omit() for name in self.client.default_headers if name not in own} | own

    def _no_completion(self) -> ServerError:
        return ServerError(f"{self.url} did not answer with a chat completion. Its address often ends in /v1.")


_server = cache(_Server)
