"""The browser's code: plain JavaScript modules and style sheets, with no build step."""

import hashlib
from pathlib import Path
from string import Template
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from dashboard.configuration import streamlit_options

FOLDER = Path(__file__).parents[1] / "web"

# They are small, and an annotator waits for forty of them, so they are served from memory.
_MODULES = {path.relative_to(FOLDER).as_posix(): path.read_bytes() for path in sorted(FOLDER.rglob("*.js"))}
# The path changes with the modules, so a browser may keep them for ever, and never mixes old ones with new.
ASSETS = f"/assets-{hashlib.sha256(b''.join(_MODULES.values())).hexdigest()[:10]}"


async def _module(request: Request) -> Response:
    if (code := _MODULES.get(request.path_params["name"])) is None:
        return Response(status_code=404)
    return Response(code, media_type="text/javascript", headers={"Cache-Control": "max-age=31536000, immutable"})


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
    # Named all at once, the modules need not be found one import after another.
    modules = [name for name in _MODULES if not name.startswith(("page/", "citances/", "reader/embedded"))]
    preloads = "".join(f'<link rel="modulepreload" href="{ASSETS}/{name}">' for name in modules)
    icon = quote((FOLDER / "page/icon.svg").read_text(encoding="utf-8"))
    page = Template((FOLDER / "annotate.html").read_text(encoding="utf-8"))
    return HTMLResponse(
        page.substitute(
            assets=ASSETS, icon=icon, colours=colours, preloads=preloads, styles=READER_STYLES + styles("sync")
        )
    )


ROUTES = [
    Route(ASSETS + "/{name:path}", _module),
    Route("/annotate", _annotators_page),
    Route("/overview", lambda request: RedirectResponse(f"/?{request.url.query}")),  # Streamlit knows it only as /
]
