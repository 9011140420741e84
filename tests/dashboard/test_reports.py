import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def served_journals(serving, journals_template, tmp_path_factory):
    db = Path(shutil.copy(journals_template, tmp_path_factory.mktemp("served-journals")))
    with serving(db) as url:
        yield url, db


@pytest.fixture
def tab(dashboard_at, served_journals):
    return dashboard_at(*served_journals)


def test_a_slice_opens_its_papers_and_its_filter_follows_to_other_pages(tab, page, odd_journal):
    tab.open("", view="Slices", slice="journal")
    page.get_by_role("link", name="50% of <b>").click()
    expect(tab.title).to_have_text("Paper 20")
    expect(page.get_by_text("1 of 10")).to_be_visible()
    expect(page.locator(".ss-about summary")).to_contain_text("<b>$x_1$</b>")
    page.get_by_role("link", name="Overview").click()
    expect(page.locator(".figures dd").first).to_have_text("10")


def test_a_typed_filter_narrows_the_table_that_is_downloaded(tab, page):
    tab.open("", columns="rouge1", hundred="yes")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("combobox", name="Only papers with").fill("journal!=eLife")
    page.get_by_role("option", name="journal!=eLife").click()
    expect(page.locator(".figures dd").first).to_have_text("20")
    page.locator(".figures").click()  # closes the filter
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="LaTeX for a paper").click()
    assert r"my\_model & \textbf{95.71}" in Path(download.value.path()).read_text()


def test_a_head_to_head_opens_a_paper_with_the_differences_marked(tab, page):
    tab.open("", view="Head to head")
    expect(page.get_by_role("link", name="journal: eLife")).to_be_visible()
    page.get_by_role("link", name="p0", exact=True).click()
    expect(tab.card("my_model").locator(".ss-differs").first).to_contain_text("Naïve")


def test_a_search_lists_the_papers_that_say_a_phrase(tab, page):
    tab.open("compare", mark="NAIVE plums", where="year=2001")
    expect(tab.title).to_have_text("Paper 1")
    expect(page.get_by_text("1 of 5")).to_be_visible()


def test_a_task_is_added_on_the_data_page(tab, page):
    tab.open("data")
    page.get_by_role("tab", name="Add a task").click()
    page.get_by_label("The task’s name").fill("digest")
    tab.press("Enter")
    page.get_by_role("button", name="Add the task").click()
    expect(page.get_by_role("link", name="digest")).to_be_visible()


def test_compare_names_its_slice_and_its_own_filter_changes_it(tab, page):
    tab.open("compare", where="journal=eLife")
    expect(page.get_by_role("note")).to_contain_text("Only papers with journal=eLife.")
    page.get_by_role("button", name="Show every paper").click()
    expect(page.get_by_text("1 of 30", exact=True)).to_be_visible()
    page.get_by_role("button", name="Find and sort").click()
    tab.choose("Filter by", "journal")
    page.get_by_role("checkbox", name="eLife").check()
    expect(page.get_by_text("1 of 10", exact=True)).to_be_visible()
    page.get_by_label("Or type a condition").fill("year>3000")
    tab.press("Enter")
    expect(page.get_by_text("No paper of")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("1 of 10", exact=True)).to_be_visible()


def test_a_new_studys_typed_size_outlasts_a_filter(tab, page):
    tab.open("studies")
    page.get_by_label("Papers", exact=True).fill("7")
    tab.press("Enter")
    page.get_by_role("button", name="Filter").click()
    tab.choose("Filter by", "journal")
    tab.choose("Only papers with", "eLife  ·  10 papers")
    expect(page.get_by_text("Filter (1)")).to_be_visible()
    tab.at_rest()
    expect(page.get_by_label("Papers", exact=True)).to_have_value("7")
