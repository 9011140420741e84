import json
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import settings

import engine
from benchmarks.serving import chromium
from benchmarks.serving import serving as dashboard_server
from engine.paths import SAMPLES
from engine.progress import Outcome
from engine.readers import read_papers
from engine.store.paper_import import store_papers

pytest_plugins = [f"tests.fixtures.{file.stem}" for file in sorted(Path(__file__).parent.glob("fixtures/*.py"))]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")

COMMAND = str(Path(sys.executable).with_name("sumscope"))
EXTRACTIVE = ["lead", "lexrank", "tfidf-emb", "rwmd-rank", "oracle"]

# Everything in it would be changed by a page that took it for HTML, Markdown or TeX, or counted UTF-16 units.
AWKWARD = {
    "id": "awkward <b>1</b> & co",
    "title": "<script>window.ran = 1</script> *Stars* cost $5 and $6 :smile:",
    "abstract": "Doses of 5~10 mg and 20~30 mg were safe 🧪 in rats. The 𝛼 wave was absent.",
    "body": "We gave 🧪🧪 5~10 mg and 20~30 mg to rats. HLA-B*57:01 and CYP2D6*4 cost $5 and $6.\n\n"
    "=SUM(A1) <img src=x onerror='window.ran = 1'> was 𝛼 typed here. All doses were safe.",
}


@pytest.fixture(scope="session", autouse=True)
def no_settings_of_the_user(tmp_path_factory):
    empty = tmp_path_factory.mktemp("settings") / "config.toml"
    empty.touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SUMSCOPE_CONFIG", str(empty))
        patch.delenv("SUMSCOPE_DB", raising=False)
        yield


@pytest.fixture(scope="session")
def extractive():
    return EXTRACTIVE


@pytest.fixture(scope="session")
def awkward():
    return AWKWARD


@pytest.fixture(scope="session")
def papers():
    """Four real papers."""
    return list(islice(read_papers([SAMPLES / "plos.tar.xz"]), 4))


@pytest.fixture(scope="session")
def template_db(tmp_path_factory, papers, no_settings_of_the_user):
    folder = tmp_path_factory.mktemp("template")
    db = folder / "template.db"
    store_papers(papers, Outcome(), "plos", db=db)
    (folder / "awkward.jsonl").write_text(json.dumps(AWKWARD))
    engine.import_papers(folder / "awkward.jsonl", dataset="awkward", db=db)
    for dataset in ("plos", "awkward"):
        for task in ("abstract", "title"):
            assert not engine.run(dataset, task, EXTRACTIVE, db=db).problems
    return db


@pytest.fixture
def db(template_db, tmp_path):
    """A database with the datasets `plos` and `awkward`, summarised by the extractive systems on both tasks."""
    return Path(shutil.copy(template_db, tmp_path / "sumscope.db"))


@pytest.fixture
def jsonl(tmp_path):
    def write(*records, name="records.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return tmp_path / name

    return write


def shadow_our_packages(folder):
    for name in ("train", "db", "engine", "dashboard"):
        (folder / f"{name}.py").write_text("raise SystemExit('a file of the user was imported')")


@pytest.fixture
def cli(tmp_path):
    """Runs the installed command in a researcher's folder, and checks its exit status."""
    shadow_our_packages(tmp_path)

    def run(*arguments, status=0, stdin=""):
        done = subprocess.run(
            [COMMAND, *map(str, arguments)], cwd=tmp_path, input=stdin, capture_output=True, encoding="utf-8"
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def serving():
    """`with serving(db) as url` runs the dashboard on loopback. It prints to serve.log beside the database."""

    @contextmanager
    def serve(db, port=None, options=()):
        shadow_our_packages(db.parent)
        with dashboard_server(db, port, options) as (url, _):
            yield url

    return serve


@pytest.fixture
def http_server(monkeypatch):
    """Serves POST on loopback with `answer(body) -> (status, headers, bytes)`, after any answers put in `.first`."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    started = []

    def start(answer):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                server.requests.append((self.path, self.headers, body))
                status, headers, content = server.first.pop(0) if server.first else answer(body)
                self.send_response_only(status)
                for name, value in (headers | {"Content-Length": len(content)}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

        class Server(ThreadingHTTPServer):
            request_queue_size = 128

        server = Server(("127.0.0.1", 0), Handler)
        server.url, server.requests, server.first = f"http://127.0.0.1:{server.server_port}", [], []
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        started.append(server)
        return server

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def configure(tmp_path, monkeypatch):
    """Writes the settings file."""

    def write(toml):
        (tmp_path / "settings.toml").write_text(toml)
        monkeypatch.setenv("SUMSCOPE_CONFIG", str(tmp_path / "settings.toml"))

    return write


@pytest.fixture(scope="session")
def browser():
    """Chromium; or, with FIREFOX set to its program, Firefox by WebDriver BiDi."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        if firefox := os.environ.get("FIREFOX"):
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=shutil.which(firefox))
        else:
            yield playwright.chromium.launch(executable_path=chromium())


@pytest.fixture
def page(browser):
    """A tab in a new profile. A script error in it, or an exception shown on it, fails the test."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    context.set_default_timeout(40_000)
    errors = []
    context.on("weberror", lambda error: errors.append(error.error.message))
    tab = context.new_page()
    yield tab
    shown = tab.locator("[data-testid=stException]").count()
    context.close()
    assert (errors, shown) == ([], 0)
