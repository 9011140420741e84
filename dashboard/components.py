"""The parts that run in the browser: plain JavaScript modules and style sheets, with no build step."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

FOLDER = Path(__file__).parent / "web"

# The path changes with the modules, so that no browser mixes cached ones with new ones.
_HASH = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(FOLDER.rglob("*.js")))).hexdigest()[:10]
ASSETS = Mount(f"/assets-{_HASH}", StaticFiles(directory=FOLDER))


def component(name: str, hold_actions: bool = True, styled_as: Sequence[str] = ()) -> Callable[..., Any]:
    """Returns the component whose entry is NAME.js and whose style is NAME.css, after those of `styled_as`.

    With `hold_actions`, what it tells the page waits while the server is away or is answering another control.
    It has no shadow root, which would hide selections.
    """
    entry = f"""
        const load = (name) => import(`${{location.origin}}{ASSETS.path}/${{name}}.js`);
        const [own, {{ holdingActions }}] = await Promise.all([load("{name}"), load("page/connection")]);
        export default (component) => own.default({"holdingActions(component)" if hold_actions else "component"});
    """
    css = "".join((FOLDER / f"{one}.css").read_text(encoding="utf-8") for one in (*styled_as, name))
    return st.components.v2.component(Path(name).name, js=entry, css=css, isolate_styles=False)
