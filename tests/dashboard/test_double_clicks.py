import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from engine.studies.invitations import guest_with


def test_a_double_click_makes_one_verdict_one_study_and_one_invitation(serving, db, dashboard_at):
    with serving(db) as url:
        owner = dashboard_at(url, db).named("owner-1").open("compare", dataset="awkward", system="lead")
        page = owner.page
        owner.card("lead").get_by_role("button", name="No errors").dblclick()
        assert owner.stored("type") == [("No errors",)]

        owner.open("studies", dataset="plos", task="title")
        page.get_by_label("Name", exact=True).fill("pilot")
        owner.choose("Systems", "lead")
        owner.press("Escape")
        page.get_by_role("button", name="Make the study").dblclick(delay=60)
        page.get_by_label("The annotator's name").fill("rater-1")
        page.get_by_role("button", name="Make their link").dblclick(delay=60)
        expect(page.locator(".board")).to_contain_text("rater-1")
        owner.at_rest()
        assert guest_with(page.locator("code").text_content().split("/join/")[1], db).annotator == "rater-1"
        expect(page.get_by_role("alert")).to_have_count(0)
    with closing(sqlite3.connect(db)) as connection:
        assert connection.execute("SELECT count(*) FROM invitations").fetchone() == (1,)
