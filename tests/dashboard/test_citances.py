import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

import engine
from engine.citances.export import export_links
from engine.paths import SAMPLES


@pytest.fixture(scope="module")
def served_links(template_db, serving, tmp_path_factory):
    db = Path(shutil.copy(template_db, tmp_path_factory.mktemp("links")))
    engine.import_papers(SAMPLES / "cl-scisumm.tar.xz", dataset="cited", db=db)
    assert not engine.run("cited", "citation", "most-cited", db=db).problems
    with serving(db) as url:
        yield url, db


@pytest.fixture
def linked(served_links, dashboard_at):
    with closing(sqlite3.connect(served_links[1], timeout=30)) as connection:
        connection.executescript("DELETE FROM corrections")
    return dashboard_at(*served_links).named("rater-1").open("citances")


def test_links_are_shown_accepted_corrected_and_kept_and_any_sentence_can_be_typed(linked):
    page = linked.page
    detail = page.get_by_role("region", name="The chosen citance")
    expect(detail.locator(".ss-verdicts th")).to_contain_text(["similarity", "magma", "gold"])
    expect(page.locator(".ss-cited").first).to_be_attached()
    linked.press("a")
    detail.get_by_role("button", name="Aim").click()
    linked.saved()
    other = linked.another_tab().open("citances", citance=3)
    other.page.get_by_role("button", name="No sentence fits").click()
    other.saved()
    page.reload()
    expect(page.locator(".ss-progress")).to_contain_text("3 of")
    stored = export_links("cited", only_corrections=True, db=linked.db)
    assert [(one["origin"], bool(one["sentences"])) for one in stored] == [
        ("accepted", True),
        ("corrected", True),
        ("corrected", False),
    ]
    assert stored[1]["facets"] == ["Aim"]

    linked.open("citances", dataset="awkward").page.get_by_label("A citing sentence").fill("They found all doses safe.")
    linked.press("Enter")
    expect(detail.locator(".ss-candidate").first).to_contain_text("safe")
    expect(detail.get_by_role("alert")).to_have_count(0)
    page.get_by_label("A citing sentence").fill("Bananas are a safe and popular fruit in many countries.")
    linked.press("Enter")
    expect(detail.get_by_role("alert")).to_contain_text("may not be about this paper")


def test_a_double_click_accepts_one_link_which_reads_accepted_under_every_model(linked):
    page = linked.page
    page.get_by_role("button", name="Accept").dblclick()
    linked.saved()
    assert [one["origin"] for one in export_links("cited", only_corrections=True, db=linked.db)] == ["accepted"]
    linked.choose("Model", "magma")
    expect(page.locator(".ss-score").first).to_have_attribute("title", "magma's score")
    expect(page.locator(".ss-item .ss-done")).to_have_text(["✓ accepted"])


def test_back_and_forward_move_between_citances(linked):
    page = linked.page
    items = page.get_by_role("listbox", name="Citances").get_by_role("option")
    for place in (2, 4):
        items.nth(place).click()
        expect(page).to_have_url(re.compile(f"citance={place + 1}"))
    for move, place in [(page.go_back, 2), (page.go_back, 0), (page.go_forward, 2)]:
        move()
        expect(items.nth(place)).to_have_attribute("aria-selected", "true")


def test_the_paper_and_the_citance_are_as_they_were_left_and_a_phone_shows_them_whole(linked):
    page, items = linked.page, linked.page.get_by_role("listbox", name="Citances").get_by_role("option")
    first = linked.title.text_content()
    page.get_by_role("combobox", name="Paper").click()
    page.get_by_role("listbox", name="Paper").get_by_role("option").nth(1).click()
    expect(linked.title).not_to_have_text(first)
    second = linked.title.text_content()
    items.nth(2).click()
    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_role("combobox", name="Task")).to_be_visible()
    page.get_by_role("link", name="Citances").click()
    expect(linked.title).to_have_text(second)
    expect(items.nth(2)).to_have_attribute("aria-selected", "true")

    page.set_viewport_size({"width": 375, "height": 667})
    assert [pane.bounding_box()["width"] > 340 for pane in page.locator(".ss-source").all()] == [True] * 3
    page.get_by_role("button", name="Accept").click()
    linked.saved()
