"""Asks a model behind a server that speaks OpenAI's chat API. Systems, judges and checkers all ask through here."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from threading import Lock
from typing import NamedTuple, Protocol, TypeVar

from engine.errors import ServerError, UnavailableError, UserError
from engine.models.chat_requests import Request
from engine.models.replies import Reply

T = TypeVar("T")


class Answered(NamedTuple):
    key: str
    attempt: int
    reply: Reply | None  # None if the server failed


class Store(Protocol):
    """Where replies outlive a command."""

    def find(self, key: str) -> Reply | None: ...

    def has_failed(self, key: str) -> bool:
        """Whether the server failed on this request in an earlier command."""

    def save(self, answered: Sequence[Answered]) -> None: ...


def ask(request: Request[T]) -> T:
    return ask_all([request])[0]


def ask_all(requests: Sequence[Request[T]]) -> list[T]:
    """Sends the requests at once, and returns what each reads in its reply. One failure costs no other its reply.

    Raises UnavailableError where the next request would fail too, ServerError where it might, and else UserError.
    """
    if session := _session.get():
        return session.ask_all(requests)
    with closing(Session()) as session:
        return session.ask_all(requests)


@contextmanager
def asking(store: Store | None = None) -> Iterator[None]:
    """Meanwhile no request is sent twice, and `store` keeps the replies. On leaving, those in flight are dropped."""
    with closing(Session(store)) as session:
        token = _session.set(session)
        try:
            yield
        finally:
            _session.reset(token)


def is_answered(request: Request[T], store: Store) -> bool:
    """Whether a reply to it is stored that it can read."""
    with suppress(UserError):
        if reply := store.find(request.key):
            request.read(reply)
            return True
    return False


class Session:
    """The requests of one command, from any of its threads."""

    def __init__(self, store: Store | None = None) -> None:
        self._store, self._lock, self._is_closed = store, Lock(), False
        self._sent: dict[str, Future[Reply]] = {}
        self._unsaved: list[Answered] = []
        self._saving = Lock()

    def ask_all(self, requests: Sequence[Request[T]]) -> list[T]:
        answers, errors = [], []
        for request, reply in [(request, self._reply_to(request)) for request in requests]:
            try:
                answers.append(request.read(reply.result() if isinstance(reply, Future) else reply))
            except ServerError as error:  # one that failed before is at fault itself, and says nothing of the server
                errors.append(UserError(str(error)) if self._store and self._store.has_failed(request.key) else error)
            except UserError as error:
                errors.append(error)
        if errors:
            raise max(errors, key=lambda error: (isinstance(error, UnavailableError), isinstance(error, ServerError)))
        return answers

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for future in self._sent.values():
            future.cancel()

    def _reply_to(self, request: Request[T]) -> Reply | Future[Reply]:
        from engine.models.chat_server import send  # the openai package takes a second to load

        if self._store and (reply := self._store.find(request.key)):
            with suppress(UserError):
                request.read(reply)
                return reply
        with self._lock:
            if self._is_closed:
                raise UnavailableError("The command was stopped.")
            if request.key not in self._sent:
                self._sent[request.key] = send(request, lambda reply: self._keep(request, reply))
            return self._sent[request.key]

    def _keep(self, request: Request[T], reply: Reply | None) -> None:
        """Returns once the reply is stored. Those that arrive while one is being stored share the next commit."""
        if self._store is None:
            return
        with self._lock:
            self._unsaved.append(Answered(request.key, request.settings["attempt"], reply))
        with self._saving:
            with self._lock:
                unsaved, self._unsaved = self._unsaved, []
            if unsaved:
                self._store.save(unsaved)


_session: ContextVar[Session | None] = ContextVar("session", default=None)
