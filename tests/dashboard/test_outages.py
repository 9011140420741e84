"""Labelling while the server stops, restarts or withdraws a link."""

import json
import re
import time
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

import engine
from engine.store.datasets import database_id
from engine.studies.creation import create_study
from engine.studies.design import Design
from engine.studies.invitations import invite, revoke


class Server:
    """A dashboard that can be stopped, and started again at the same address."""

    def __init__(self, serving, db):
        self.serving, self.db, self.port, self.running = serving, db, None, ExitStack()

    def start(self, *options):
        self.url = self.running.enter_context(self.serving(self.db, self.port, options))
        self.port = int(self.url.rsplit(":")[-1])
        return self.url

    def stop(self):
        self.running.close()

    @property
    def owner_link(self):
        return re.search(r"http\S+/join/\S+", (self.db.parent / "serve.log").read_text())[0]


@pytest.fixture
def server(serving, db):
    own = Server(serving, db)
    yield own
    own.stop()


def notice(person):
    return person.page.get_by_role("status", name="Connection")


def until_streamlit_complains(person):
    expect(notice(person)).to_contain_text("cannot be reached")
    expect(person.page.get_by_text("Connection error")).to_be_attached()


def labels(db, *fields):
    return [tuple(label[field] for field in fields) for label in engine.export_labels(db=db)]


def test_any_open_page_sends_a_closed_tabs_change_and_the_newer_edit_stands(server, dashboard_at, db):
    b = dashboard_at(server.start(), db).named("rater-1").open("compare", dataset="awkward")
    b.mark("lead", "to rats", "2")
    b.saved()
    a = b.another_tab().open("compare", dataset="awkward")
    a.card("lead").get_by_role("button", name="Wrong entity").click()
    server.stop()
    a.press("3", "s")
    expect(a.status).to_have_text("Not saved (2)")
    a.page.close()
    expect(b.status).to_have_text("Not saved (2)")
    server.start()
    b.press("8")
    assert b.stored("type", "severity") == [("Unsupported", "minor")]
    assert b.another_tab().open("compare", dataset="awkward").stored("type") == [("Unsupported",)]


def test_work_goes_on_through_an_outage_and_the_first_action_after_it_happens(server, dashboard_at, db, papers):
    rater = dashboard_at(server.start(), db).named("rater-1").open("compare", dataset="plos")
    other = rater.another_tab().open("positions", dataset="plos")
    expect(other.page.get_by_text("Shared picks")).to_be_visible()
    first, second = re.findall(r" [a-z]{6,} ", " ".join(papers[0].body.sentences[:3]))[:2]
    rater.mark("lead", first, "2")
    rater.press("t")
    rater.page.keyboard.type("before, ")
    server.stop()
    until_streamlit_complains(rater)
    rater.page.keyboard.type("2 during")
    rater.press("Enter")
    rater.mark("lead", second, "3")
    expect(rater.page.get_by_role("dialog")).to_have_count(0)

    server.start()
    rater.press("j")
    expect(rater.title).to_have_text(papers[1].title.content)
    assert rater.stored("type", "note") == [("Wrong entity", "before, 2 during"), ("Too general", "")]
    expect(notice(rater)).to_be_hidden()
    expect(notice(other)).to_be_hidden()
    expect(other.page.get_by_role("dialog")).to_have_count(0)
    other.choose("Task", "title")
    expect(other.page).to_have_url(re.compile("task=title"))


def test_a_page_without_labels_sends_what_the_first_release_left_in_the_browser(dashboard):
    rater = dashboard.named("rater-1").open("compare", dataset="awkward")
    with rater.page.expect_request(lambda request: '"clean"' in (request.post_data or "")) as sent:
        rater.press("c")
    rater.saved()
    change = {"annotator": "rater-2", "summary": sent.value.post_data_json["changes"][0]["summary"], "clean": True}
    left = {
        f"sumscope:unsaved:{database}:/reviews:{key}": json.dumps(change | {"id": key, "made": int(time.time() * 1000)})
        for database, key in [(database_id(rater.db), "a"), ("elsewhere", "b")]
    }
    rater.open("").page.evaluate("left => Object.assign(localStorage, left)", left)
    rater.page.reload()
    expect(notice(rater)).to_contain_text(re.compile("keeps 1 change .* another database"))
    assert labels(rater.db, "annotator") == [("rater-1",), ("rater-2",)]
    notice(rater).get_by_role("button", name="Hide").click()
    expect(notice(rater)).to_be_hidden()


def test_after_a_restart_the_owners_tab_asks_for_the_new_link_and_then_carries_on(server, dashboard_at, db):
    owner = dashboard_at(server.start("--team"), db).named("owner-1")
    owner.page.goto(server.owner_link)
    owner.open("compare", dataset="awkward")
    server.stop()
    owner.mark("lead", "to rats", "2")
    server.start("--team")
    expect(notice(owner)).to_contain_text(re.compile("restarted.*Open the one.*keeps 1 change"))
    owner.another_tab().page.goto(server.owner_link)
    assert owner.stored("quote") == [("to rats",)]
    expect(notice(owner)).to_be_hidden()


def test_two_studies_work_in_one_browser_until_each_link_is_revoked(server, dashboard_at, db):
    studies = [create_study(name, "plos", "title", Design(), ["lead"], db=db) for name in ("one", "two")]
    tokens = [invite(study, "rater-1", db) for study in studies]
    first = dashboard_at(server.start(), db)
    first.page.goto(f"{server.url}/join/{tokens[0]}")
    first.saved()
    second = first.another_tab()
    second.page.goto(f"{server.url}/join/{tokens[1]}")
    second.saved()
    first.page.reload()
    first.saved()
    first.press("c")
    assert first.stored("study") == [("one",)]
    second.press("c")
    assert sorted(second.stored("study")) == [("one",), ("two",)]

    for study, tab in zip(studies, [first, second], strict=True):
        revoke(study, "rater-1", db)
        tab.press("n")
        expect(tab.page.get_by_text(re.compile("invitation was revoked.*Ask the study's owner")).first).to_be_visible()
        expect(tab.page.get_by_role("dialog")).to_have_count(0)


def test_a_note_keeps_the_keyboard_while_the_server_goes_and_comes_back(server, dashboard_at, db):
    rater = dashboard_at(server.start(), db).named("rater-1").open("compare", dataset="awkward")
    rater.mark("lead", "to rats", "2")
    rater.press("t")
    rater.page.keyboard.type("one ")
    server.stop()
    until_streamlit_complains(rater)
    rater.page.keyboard.type("two ")
    server.start()
    expect(rater.page.get_by_text("Connection error")).to_have_count(0)
    rater.at_rest()
    rater.saved()
    rater.press("Backspace")
    rater.page.keyboard.type("-3")
    assert rater.stored("type", "note") == [("Wrong entity", "one two-3")]


def test_a_new_system_joins_the_page_and_disturbs_nothing(server, dashboard_at, db, papers, jsonl):
    rater = dashboard_at(server.start(), db).named("rater-1").open("compare", dataset="plos")
    page, scroller = rater.page, rater.page.locator(".ss-cards")
    on_screen = page.get_by_role("article").locator("strong")
    before = on_screen.all_text_contents()
    rater.mark(before[1], rater.card(before[1]).locator(".ss-sentence").last.text_content(), "3")
    scroller.evaluate("cards => cards.scrollTop = 120")
    rater.press("t")
    page.keyboard.type("one ")
    perfect = [{"id": paper.id, "summary": paper.abstract.content} for paper in papers]
    engine.import_outputs(jsonl(*perfect), dataset="plos", task="abstract", system="perfect", db=db)
    engine.run("plos", "abstract", before[1], sentences=2, db=db)  # it displaces the very text that is being labelled
    expect(rater.tab("perfect")).to_be_visible()
    page.keyboard.type("2")
    assert rater.stored("system", "note") == [(before[1], "one 2")]
    assert (on_screen.all_text_contents(), scroller.evaluate("cards => cards.scrollTop")) == (before, 120)
    rater.press("Enter", "j")
    expect(rater.card("perfect")).to_be_visible()


def test_a_paper_that_cannot_be_fetched_leaves_the_open_one_usable(server, dashboard_at, db, papers):
    rater = dashboard_at(server.start(), db).named("rater-1").open("compare", dataset="plos", system="lead")
    server.stop()
    rater.choose("Task", "title")
    expect(rater.page.locator(".ss-warning")).to_contain_text("This paper stays open")
    expect(rater.page.get_by_label("Task")).to_have_value("abstract")
    rater.press("c")
    server.start()
    assert rater.stored("paper", "task", "type") == [(papers[0].id, "abstract", "No errors")]


def test_papers_that_are_turned_to_during_an_outage_show_their_labels(server, dashboard_at, db, papers):
    rater = dashboard_at(server.start(), db).named("rater-1").open("compare", system="lead", paper=papers[1].id)
    rater.mark("lead", " the ", "3")
    rater.saved()
    with rater.page.expect_response(lambda response: papers[2].id.split("/")[1] in response.url):
        rater.open("compare", system="lead", paper=papers[0].id)
    server.stop()
    rater.mark("lead", " the ", "2")
    for key, kind in (("j", "Too general"), ("k", "Wrong entity")):
        rater.press(key)
        expect(rater.card("lead").locator(".ss-chip.ss-error")).to_have_text([kind])
        rater.mark("lead", " the ", {"j": "3", "k": "2"}[key])
        rater.press("t", key, "Enter")
    server.start()
    assert sorted(rater.stored("type", "note")) == [("Too general", "j"), ("Wrong entity", "k")]
