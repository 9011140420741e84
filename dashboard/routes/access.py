"""Who a request comes from. Alone on loopback everybody is the owner; in a team, everybody needs a link."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote

from engine.errors import UserError
from engine.studies.blind import invitation_key
from engine.studies.invitations import Guest, any_invitation, guest_with

REVOKED = "Your invitation was revoked, or replaced by a newer link. Ask the study's owner for a link, and open it."
RESTARTED = (
    "The server was restarted, so the owner's link is new. Open the one that “sumscope serve” has printed, "
    "in this browser."
)
_SIGNED_OUT = (
    "That queue was closed in this browser: somebody signed out, or another link to its study was opened. "
    "Its own link opens it again."
)


class NoAccessError(UserError):
    """The browser does not hold the invitation that it names."""


def annotator_name(cookies: Mapping[str, str]) -> str:
    """Returns the name under which the owner labels in this browser, or "" until one is given."""
    return unquote(cookies.get("sumscope_annotator", ""))


@dataclass(frozen=True)
class Visitor:
    """A browser's rights. `guests` are its open invitations by their keys. An owner may hold some."""

    owner: bool = False
    guests: Mapping[str, Guest] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return self.owner or bool(self.guests)


@dataclass
class Gate:
    """Tells visitors apart by their cookies. The owner's token lasts as long as the server does."""

    url: str = ""
    port: int = 0
    team: bool = False
    alone: bool = False  # the owner has asked that revoked invitations do not count
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))

    # Browsers share cookies between the ports of a host.
    @property
    def owner_cookie(self) -> str:
        return f"sumscope_owner_{self.port}"

    @property
    def latest_cookie(self) -> str:
        """It holds the key of the invitation that was opened last."""
        return f"sumscope_latest_{self.port}"

    def guest_cookie(self, guest: Guest) -> str:
        """Each invitation has a cookie of its own, so that one browser can work on several studies."""
        return f"sumscope_guest_{self.port}_{invitation_key(guest)}"

    def invitations(self, cookies: Mapping[str, str]) -> dict[str, str]:
        """Returns the browser's invitation tokens, open or not, by their cookies' names."""
        return {name: token for name, token in cookies.items() if name.startswith(f"sumscope_guest_{self.port}_")}

    @property
    def owner_link(self) -> str:
        return f"{self.url}/join/{self.token}"

    def is_team(self) -> bool:
        """Once it is, it stays so: revoking the last invitation must not let its holder in as the owner."""
        if not self.team and any_invitation(only_open=self.alone):
            self.team = True
            print(f"Somebody is invited, so everyone now needs a link. The owner's is {self.owner_link}", flush=True)
        return self.team

    def is_owners(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(errors="replace"), self.token.encode())

    def visitor(self, cookies: Mapping[str, str]) -> Visitor:
        tokens = self.invitations(cookies).values()
        owner = self.is_owners(cookies.get(self.owner_cookie, "")) or not (self.is_team() or tokens)
        return Visitor(owner, {invitation_key(guest): guest for guest in map(guest_with, tokens) if guest})

    def guest(self, cookies: Mapping[str, str], key: str | None) -> Guest:
        """Returns the holder of the invitation with this key; with none, of the one opened last."""
        guests = self.visitor(cookies).guests
        if guest := guests.get(key := key or cookies.get(self.latest_cookie) or next(iter(guests), "")):
            return guest
        is_revoked = any(name.endswith(f"_{key}") for name in self.invitations(cookies))
        raise NoAccessError(REVOKED if is_revoked else _SIGNED_OUT)

    def was_owner(self, cookies: Mapping[str, str]) -> bool:
        """Returns whether the browser holds the owner's token of an earlier server at this port."""
        return self.owner_cookie in cookies and not self.is_owners(cookies[self.owner_cookie])


GATE = Gate()  # `serve` sets it up; Streamlit gives a page no way to be handed it
