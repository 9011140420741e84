"""The one family of errors that a user can mend, and advice that fits where the user is working."""

import os

_ON_PAGES = "SUMSCOPE_ON_PAGES"


class UserError(Exception):
    """Its message names the cause and the fix, and is shown as it is, with no traceback."""


class UnavailableError(UserError):
    """A system cannot answer at all, whatever the paper."""


class ServerError(UserError):
    """A server failed, and only the next papers can tell whether this one was the cause."""


def advice(command: str, page: str = "") -> str:
    """Returns the advice that names a command's flag, or the one that names a page's control.

    For example: `advice("Give --replace.", "Tick “Replace changed papers”.")`.
    """
    return page if os.environ.get(_ON_PAGES) else command


def advise_for_pages() -> None:
    """Makes `advice` name pages' controls, in this process and in those that it starts."""
    os.environ[_ON_PAGES] = "1"
