import re

import pytest
from playwright.sync_api import expect

import engine
from db import runs
from engine.store.connection import connect
from engine.studies.creation import create_study
from engine.studies.design import Design
from engine.studies.invitations import invite, revoke
from engine.studies.management import has_judgements
from engine.studies.report import study_report
from engine.studies.status import load_status
from engine.studies.study import find_study

WRITTEN = {
    "Zq-alpha": "Cells Divide in paper {}.",
    "Zq-beta": "Mice fly in paper {}.",
    "Zq-gamma": "cells divide in paper {}.",
}
# All the page's data comes by fetch. Its scripts are the same for everybody and every database.
RECORD = """const fetched = fetch;
window.fetch = async (url, options) => {
    const response = await fetched(url, options);
    await received(url + await response.clone().text());
    return response;
};"""


@pytest.fixture
def judged(db, jsonl, papers):
    for system, text in WRITTEN.items():
        outputs = jsonl(*({"id": paper.id, "summary": text.format(number)} for number, paper in enumerate(papers)))
        engine.import_outputs(outputs, dataset="plos", task="title", system=system, db=db)
    return db


@pytest.fixture
def annotator(browser, dashboard_at):
    """Opens a link in a browser of its own, and keeps all that it receives in `received`."""
    contexts = []

    def join(link, db, **device):
        contexts.append(context := browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | device))
        person = type(dashboard_at("", db))(context.new_page(), link.split("/join/")[0], db)
        person.received = []
        context.expose_function("received", lambda text: person.received.append(text))
        context.add_init_script(RECORD)
        person.page.goto(link)
        return person

    yield join
    for context in contexts:
        context.close()


def all_received(person):
    return "".join([*person.received, person.page.url, person.page.content()])


def card_with(person, words):
    return person.page.get_by_role("article").filter(has_text=words)


def test_three_annotators_from_invitation_to_report_and_none_learns_a_system(
    judged, serving, dashboard_at, annotator, papers
):
    with serving(judged) as url:
        owner = dashboard_at(url, judged).open("studies", dataset="plos", task="title")
        page = owner.page
        page.get_by_label("Name", exact=True).fill("pilot *1*")
        for system in WRITTEN:
            owner.choose("Systems", system)
        owner.press("Escape")
        owner.choose("Ratings", "Fluency")
        owner.press("Escape")
        page.get_by_label("Papers", exact=True).fill("2")
        page.get_by_label("Raters a paper").fill("3")
        page.get_by_label("Guidelines").fill("Mark <b>all</b> errors.")
        for option in ("Hidden among them", "best summary", "lower case"):
            page.get_by_text(option).click()
        page.get_by_role("button", name="Make the study").click()

        people = []
        for name in ("rater-1", "rater-2", "rater-3"):
            page.get_by_label("The annotator's name").fill(name)
            page.get_by_role("button", name="Make their link").click()
            expect(page.locator(".board")).to_contain_text(name)
            people.append(annotator(page.locator("code").text_content(), judged))
        for person in people:
            expect(person.page.get_by_role("dialog")).to_contain_text("Mark <b>all</b> errors.")
            person.page.get_by_role("button", name="Close").click()

        for number in (1, 2):
            for person in people:
                expect(person.title).to_have_text(f"Paper {number}")
                person.saved()
                cards = person.page.get_by_role("article")
                expect(cards).to_have_count(3)  # two systems differ only in case, and one card is the reference
                person.press("n")
                expect(person.page.locator(".ss-warning")).to_contain_text("Mark the errors in Summary A")
                person.mark(card_with(person, "mice fly"), "mice" if person is people[2] else "mice fly", "2")
                for card in cards.all():
                    if "mice fly" not in card.text_content():
                        card.get_by_role("button", name="No errors").click()
                    card.get_by_role("button", name="Fluency 4").click()
                card_with(person, "cells divide").get_by_role("button", name="Best").click()
                expect(person.page.locator(".ss-chip.ss-error")).to_have_count(1)
                expect(person.page.locator(".ss-progress")).to_have_text(f"{number} of 2 papers done")
                person.press("n")

        for person in people:
            expect(person.page.get_by_text("Your queue is finished")).to_be_visible()
            everything = all_received(person)
            assert "mice fly in paper" in everything
            others = [f"rater-{n + 1}" for n, other in enumerate(people) if other is not person]
            for secret in (
                *WRITTEN,
                "(reference)",
                "Mice fly",
                "Cells Divide",
                *others,
                *(paper.id for paper in papers),
            ):
                assert secret not in everything
            for path in ("/compare", "/labels", "/studies", "/media/any.csv"):
                assert person.page.request.get(url + path).status == 403
            assert person.page.request.post(f"{url}/reviews", data={}).status == 403

        before = engine.export_labels(db=judged)
        assert {label["quote"] for label in before if label["system"] == "Zq-beta"} == {"Mice", "Mice fly"}
        owner.named("owner-1").open("studies", view="Disagreements").saved()
        expect(owner.card("rater-3").locator("mark.ss-error")).to_have_text("Mice")
        owner.card("rater-1").get_by_role("button", name="Take these").click()
        owner.card("Settled").get_by_role("button", name="Wrong entity").click()
        owner.press("s", "s")
        owner.saved()
        assert [label for label in engine.export_labels(db=judged) if not label["adjudication"]] == before

        report = study_report(find_study("pilot *1*", judged), judged)
        assert (
            report.estimates["Zq-beta"]["severity_weighted"].value,
            report.settled["Zq-beta"]["severity_weighted"].value,
        ) == (1, 3)
        page.get_by_role("radio", name="Report").click()
        expect(page.locator(".board").first.locator("tr", has_text="Zq-gamma")).to_contain_text(
            re.compile(r"100%.*4\.00.*100%")
        )
        page.get_by_role("button", name="Export").click()
        with page.expect_download() as pending:
            page.get_by_role("button", name="The report as Markdown").click()
        assert "After settling" in pending.value.path().read_text()


def check_claims(person, give, count):
    """Answers this many questions: yes unless a sentence is about rats, and of two summaries the one that is not."""
    page = person.page
    for _ in range(count):
        place = page.locator(".ss-reader[aria-busy=false] .ss-step-place").text_content()
        faulty = ["Rats" in text for text in page.locator(".ss-judged").all_text_contents()]
        give(["Yes", "No"][faulty[0]] if len(faulty) == 1 else ["Summary A", "Summary B"][faulty[0]])
        expect(page.locator(".ss-reader[aria-busy=false] .ss-step-place", has_text=place)).to_have_count(0)


def test_two_raters_check_claims_from_invitation_to_report_and_learn_no_system_or_verdict(
    trials, serving, dashboard_at, annotator
):
    with connect(trials, write=True) as connection:
        metric = runs.add_metric(connection, "support", "support|scripted|v:1")
        for summary_id in connection.exec_driver_sql("SELECT id FROM summaries").scalars().all():
            runs.add_scores(connection, summary_id, {metric: {"value": 0.987654}})
    with serving(trials) as url:
        owner = dashboard_at(url, trials).named("owner-1").open("studies", method="claims")
        page = owner.page
        page.get_by_label("Name", exact=True).fill("claims")
        for system in ("Zq-good", "Zq-poor"):
            owner.choose("Systems", system)
        owner.press("Escape")
        for label, value in (
            ("Papers", "2"),
            ("Practice papers", "1"),
            ("Questions of your own", "1"),
            ("Question 1", "Better"),
        ):
            page.get_by_label(label, exact=True).fill(value)
            owner.press("Enter")
        owner.choose("Answered by", "A preference between two")
        expect(page.get_by_label("From", exact=True)).to_have_count(0)
        page.get_by_role("button", name="Make the study").dblclick()

        def by_key(person):
            return lambda answer: person.press({"Yes": "y", "No": "n", "Summary A": "1", "Summary B": "2"}[answer])

        page.get_by_role("radio", name="Preview").click()
        check_claims(owner, by_key(owner), 2)
        expect(owner.status).to_have_text("Preview")
        assert not has_judgements(find_study("claims", trials), trials)
        page.get_by_role("radio", name="Practice").click()
        owner.saved()
        check_claims(owner, by_key(owner), 6)
        owner.press("1")
        expect(page.get_by_text("1 of 1 papers done")).to_be_visible()

        page.get_by_role("radio", name="Annotators").click()
        people, phone = [], {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
        for name, device in (("rater-1", {}), ("rater-2", phone)):
            page.get_by_label("The annotator's name").fill(name)
            page.get_by_role("button", name="Make their link").dblclick()
            expect(page.locator(".board")).to_contain_text(name)
            people.append(annotator(page.locator("code").text_content(), trials, **device))
        first, second = people

        def by_touch(answer):
            button = second.page.locator(".ss-options button", has_text=re.compile(f"{answer}$"))
            expect(button).to_be_in_viewport()
            second.page.wait_for_timeout(400)  # or it would be a double tap
            button.tap()

        for person, give in ((first, by_key(first)), (second, by_touch)):
            expect(person.title).to_contain_text("Practice")
            check_claims(person, give, 7)
            expect(person.page.get_by_text("You agree with the study's owner on")).to_be_visible()
            person.page.get_by_role("button", name="Continue").click()
            expect(person.page.get_by_role("region", name="Evidence")).to_contain_text("ten doses")
        assert second.page.locator("html").evaluate("main => main.scrollWidth <= main.clientWidth")
        check_claims(second, by_touch, 14)

        first.press("/")
        first.page.keyboard.type("FUNDING was")  # its N must not answer
        expect(first.page.locator("mark.ss-hit")).to_have_text("Funding was")
        first.press("Escape", "n", "z")
        expect(first.page.locator(".ss-step-place")).to_have_text("Question 1 of 7")
        first.saved()
        first.page.context.route("**/annotations", lambda route: route.abort())
        check_claims(first, by_key(first), 3)
        expect(first.status).to_have_text("Not saved (3)")
        first.page.on("dialog", lambda dialog: dialog.accept())
        first.page.reload()
        first.page.context.unroute("**/annotations")
        expect(first.page.locator(".ss-step-place")).to_have_text("Question 4 of 7")
        check_claims(first, by_key(first), 11)

        for person, other in ((first, "rater-2"), (second, "rater-1")):
            expect(person.page.get_by_text("Papers done: 2. Papers skipped: 0.")).to_be_visible()
            everything = "".join(person.received)
            assert "Rats flew." in everything
            for secret in ("Zq-", other, "owner-1", "0.987654", "unsupported", "contradicted", '"verdict"', "rouge"):
                assert secret not in everything

        assert all(one.seconds_a_paper > 0 for one in load_status(find_study("claims", trials), trials).raters)
        page.get_by_role("radio", name="Report").click()
        expect(page.locator(".board").first.locator("tr", has_text="Zq-poor")).to_contain_text(
            re.compile(r"2\s*50%.*0%")
        )
        expect(page.locator(".board tr", has_text="nominal").first).to_contain_text("Supported")


def test_a_revoked_invitation_gets_nothing_even_in_an_open_tab(judged, serving, annotator):
    study = create_study("pilot", "plos", "title", Design(), ["Zq-alpha"], db=judged)
    with serving(judged) as url:
        link = f"{url}/join/{invite(study, 'rater-1', judged)}"
        person = annotator(link, judged)
        person.saved()
        first = person.title.text_content()
        person.page.get_by_role("button", name="Skip").click()
        expect(person.title).not_to_have_text(first)
        person.page.reload()
        expect(person.page.locator(".ss-place")).to_have_text("2 of 4")
        person.saved()

        revoke(study, "rater-1", judged)
        person.press("c")
        expect(person.page.get_by_text("Your invitation was revoked").first).to_be_visible()
        expect(person.page.get_by_role("article")).to_have_count(0)
        assert engine.export_labels(db=judged) == []
        assert [person.page.request.get(address).status for address in (link, url, f"{url}/annotate")] == [403] * 3
        person.page.context.clear_cookies()
        assert person.page.request.get(url).status == 403


def test_an_owner_who_annotates_gets_the_blind_queue_and_stays_the_owner(judged, serving, dashboard_at):
    study = create_study("pilot", "plos", "title", Design(), ["Zq-alpha", "Zq-beta"], db=judged)
    with serving(judged) as url:
        owner = dashboard_at(url, judged).open("compare")
        owner.page.goto(f"{url}/join/{invite(study, 'owner-1', judged)}")
        expect(owner.page.get_by_role("article").locator("strong")).to_have_text(
            ["Reference", "Summary A", "Summary B"]
        )
        owner.page.get_by_role("link", name="Overview").click()
        expect(owner.page.get_by_role("heading", name="Leaderboard")).to_be_visible()
