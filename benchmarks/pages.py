"""The dashboard in a real browser: each page at the demo's size and at 10,000 papers, and what people wait for."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, expect, sync_playwright

import engine
from benchmarks import inputs
from benchmarks.measuring import Row, command, duration, scaled, seconds
from benchmarks.serving import chromium, serving
from engine.store.datasets import scopes
from engine.studies.creation import create_study
from engine.studies.design import Design
from engine.studies.invitations import invite

# What each page draws last.
_PAGES = {
    "": ".js-plotly-plot .main-svg",
    "compare": "article .ss-text",
    "positions": ".js-plotly-plot .hm >> nth=1",
    "citances": ".ss-text",
    "paste": "textarea",
    "labels": "[data-testid=stDataFrame] canvas",
    "judgements": "text=Import",
    "studies": "text=Raters",
    "data": "table.datasets",
}
_ROUNDS = 3
_PAINT = """async root => {
    const text = document.createTreeWalker(root, NodeFilter.SHOW_TEXT).nextNode();
    getSelection().setBaseAndExtent(text, 0, text, text.length);
    await new Promise(done => setTimeout(done, 200));
    const card = root.closest("article"), chips = () => card.querySelectorAll(".ss-chip").length;
    const before = chips(), began = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "2", code: "Digit2", bubbles: true}));
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    return chips() > before ? performance.now() - began : Infinity;
}"""
# From the key to the first frame that has the next paper in it.
_TURN = """async () => {
    const title = () => document.querySelector(".ss-place").textContent, before = title(), began = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "j", bubbles: true}));
    do await new Promise(requestAnimationFrame); while (title() === before);
    await new Promise(done => setTimeout(done));
    return performance.now() - began;
}"""
_CODE = """performance.getEntries().filter(one => "decodedBodySize" in one && one.initiatorType !== "fetch")
    .reduce((sum, one) => sum + one.decodedBodySize, 0)"""
_READING_MS = 1000  # on each paper, before the next


def rows(folder: Path) -> Iterator[Row]:
    small, large = inputs.labelled_database(folder, 110), inputs.labelled_database(folder, 10_000)
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page(viewport={"width": 1366, "height": 768})
        rounds = [[_first_visits(page, db) for db in (small, large)] for _ in range(_ROUNDS)]
        for path in _PAGES:
            few, many = (median(visits[path] for visits in size) for size in zip(*rounds, strict=True))
            work = f"the first visit to {(path or 'overview').capitalize()}, 10,000 papers"
            yield scaled(work, many, "110 papers", few)
        with serving(small) as (demo, _):
            yield from _waits(page, demo)
        yield from _turns(page, small, large)
        yield _annotators_link(page, inputs.fresh(folder / "invited.db"), small)
        yield _long_paper(page, folder)


def _first_visits(page: Page, db: Path) -> dict[str, float]:
    """Starts a server, and at once opens each page in turn."""
    with serving(db) as (url, _):
        return {path: seconds(partial(_visit, page, url, path)) for path in _PAGES}


def _visit(page: Page, url: str, path: str, last: str = "") -> None:
    page.goto(f"{url}/{path}")
    page.wait_for_selector(last or _PAGES[path], state="attached", timeout=120_000)


def _waits(page: Page, url: str) -> Iterator[Row]:
    page.context.add_cookies([{"name": "sumscope_annotator", "value": "bench", "url": url}])
    page.goto(f"{url}/compare?show=lead")
    painted = []
    for _ in range(10):
        expect(page.locator(".ss-saved")).to_have_text("✓ Saved")
        painted.append(page.get_by_role("article", name="lead").locator(".ss-text").evaluate(_PAINT))
        page.evaluate(_TURN)
    yield Row("a label painted", f"{median(painted):.0f} ms")

    def paste() -> None:
        page.get_by_role("button", name="Summarise").click()
        page.wait_for_selector("article[aria-label=rwmd-rank] .ss-text", state="attached")

    pasted = []
    for skip in range(0, 20, 4):
        _visit(page, url, "paste")
        page.get_by_label("The paper's text").fill(" ".join(inputs.of_length(5000, skip)["body"]))
        pasted.append(seconds(paste))
        page.wait_for_selector("article[aria-label=hybrid] .ss-text", state="attached")
    yield Row("a pasted paper of 5,000 words, the extractive systems", duration(median(pasted[1:])))


def _turns(page: Page, small: Path, large: Path) -> Iterator[Row]:
    """A person who reads finds the next paper fetched ahead. One who turns at once may not."""
    medians = []
    for db in (small, large):
        with serving(db) as (url, _):
            _visit(page, url, "compare")
            turns: dict[int, list[float]] = {_READING_MS: [], 0: []}
            for pause, times in turns.items():
                for _ in range(20):
                    page.wait_for_timeout(pause)
                    times.append(page.evaluate(_TURN) / 1000)
            medians.append([median(times) for times in turns.values()])
    for pace, few, many in zip(("after a second's reading", "turned at once"), *medians, strict=True):
        yield scaled(f"the next paper in Compare, {pace}, 10,000 papers", many, "110 papers", few)


def _annotators_link(page: Page, db: Path, template: Path) -> Row:
    """Each rater has a browser with nothing cached. The first also meets a server that has only just started."""
    shutil.copy(template, db)
    (scope, *_), browser, waits = scopes(db), page.context.browser, []
    assert browser is not None
    study = create_study("s", scope.dataset, "abstract", Design(), ["lead", "lexrank"], sample=30, db=db)
    tokens = [invite(study, f"rater-{number}", db) for number in range(5)]
    with serving(db) as (url, _):
        for token in tokens:
            with browser.new_page() as own:
                waits.append(seconds(partial(_visit, own, url, f"join/{token}", "article .ss-text")))
                code = own.evaluate(_CODE)
    measured = f"{duration(median(waits))}, at most {duration(max(waits))}; {code / 1000:.0f} kB of code, uncompressed"
    return Row("an annotator's link to their first paper", measured)


def _long_paper(page: Page, folder: Path) -> Row:
    totals = []
    for words in (5000, 50_000):
        db = inputs.fresh(folder / "long.db")
        engine.import_papers(inputs.write(folder / "long.jsonl", [inputs.of_length(words)]), dataset="d", db=db)
        run = command("run", "--dataset=d", "--task=abstract", "--db", db)
        with serving(db) as (url, _):
            totals.append(run.seconds + seconds(partial(_visit, page, url, "compare")))
    work = f"50,000 words: every system, with start-up ({run.megabytes:.0f} MB), then Compare"
    return scaled(work, totals[1], "5,000 words", totals[0])
