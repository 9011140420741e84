"""The browser's code: plain JavaScript modules and style sheets, with no build step."""

import hashlib
from pathlib import Path
from string import Template

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from dashboard.configuration import streamlit_options

FOLDER = Path(__file__).parents[1] / "web"

# The path changes with the modules, so that no browser mixes cached ones with new ones.
_HASH = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(FOLDER.rglob("*.js")))).hexdigest()[:10]
ASSETS = Mount(f"/assets-{_HASH}", StaticFiles(directory=FOLDER))


def styles(*folders: str) -> str:
    sheets = (path for folder in folders for path in sorted((FOLDER / folder).glob("*.css")))
    return "".join(path.read_text(encoding="utf-8") for path in sheets)


READER_STYLES = styles("text", "reader", "claims", "questionnaire")


def _annotators_page(request: Request) -> Response:
    """It has no Streamlit in it, so it declares the theme's colours itself, under the names that Streamlit gives."""
    options = streamlit_options()
    names = [key.removeprefix("theme.light.") for key in options if key.startswith("theme.light.")]
    colours = "".join(
        f"--st-{''.join(f'-{c.lower()}' if c.isupper() else c for c in name)}: "
        f"light-dark({options[f'theme.light.{name}']}, {options[f'theme.dark.{name}']});"
        for name in names
    )
    page = Template((FOLDER / "annotate.html").read_text(encoding="utf-8"))
    return HTMLResponse(page.substitute(assets=ASSETS.path, colours=colours, styles=READER_STYLES + styles("sync")))


ROUTES = [
    ASSETS,
    Route("/annotate", _annotators_page),
    Route("/overview", lambda request: RedirectResponse(f"/?{request.url.query}")),  # Streamlit knows it only as /
]
