"""Who is answering, what their routes give, and the owner's practice and settling."""

import json

import pytest
from playwright.sync_api import expect

import engine
from engine.studies.adjudication import load_cases
from engine.studies.creation import create_study
from engine.studies.design import Design
from engine.studies.invitations import invite
from engine.studies.management import leave_out


@pytest.fixture
def person(serving, trials, dashboard_at):
    """The owner's tab, opened before anybody is invited."""
    with serving(trials) as url:
        owner = dashboard_at(url, trials).named("owner-1")
        owner.page.request.get(url)
        yield owner


@pytest.fixture
def join(browser, person):
    """Opens an invitation in a new tab of a browser that is not the owner's."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:

        def open_link(token):
            tab = type(person)(context.new_page(), person.url, person.db)
            tab.page.goto(f"{person.url}/join/{token}")
            tab.saved()
            return tab

        yield open_link


def test_the_last_link_of_a_study_wins_in_a_shared_browser_and_one_can_sign_out(new_study, join, trials):
    study = new_study()
    tokens = [invite(study, name, trials) for name in ("rater-1", "rater-2")]
    first = join(tokens[0])
    first.press("c")
    first.saved()
    second = join(tokens[1])
    expect(first.page.get_by_text("another link to its study was opened")).to_be_visible()
    first.press("]", "c")
    join(invite(new_study("another"), "rater-2", trials))
    again = join(tokens[0])
    expect(second.page.get_by_role("article")).to_have_count(0)
    again.page.goto(again.url)
    expect(again.page.locator(".ss-standing")).to_contain_text("rater-1")
    again.press("]")
    again.mark("Summary B", "mice", "2")
    assert [name for (name,) in again.stored("annotator")] == ["rater-1"] * 2

    other = join(tokens[0])
    again.page.get_by_role("button", name="Sign out").click()
    expect(again.page.get_by_text("You are signed out")).to_be_visible()
    expect(other.page.get_by_role("article")).to_have_count(0)
    assert again.page.request.get(f"{again.url}/api/queue").status == 403


def test_a_blind_annotators_routes_give_only_their_own_papers_and_no_streamlit(new_study, rater, join, trials):
    study = new_study("Zq-good vs Zq-poor", raters=1, suggestions=True, model_verdicts=True)
    other = rater(study, "rater-2")
    theirs = other.next_sheet()
    other.work()
    tab = join(invite(study, "rater-1", trials))
    get, title = tab.page.request.get, tab.title.text_content()
    key = get(f"{tab.url}/api/queue").json()["terms"]["database"]
    answers = [
        get(f"{tab.url}/api/queue{path}?{query}").text()
        for path in ("", "/claims")
        for query in ("", "paper=2", "paper=0", "paper=-1", "feedback=1", f"study={study.name}&view=Disagreements")
    ]
    handles = [one.handle for one in theirs.summaries]
    asked = {"database": key, "changes": [], "summaries": [*handles, *range(1, 200)]}
    answers.append(tab.page.request.post(f"{tab.url}/annotations", data=asked).text())
    assert {json.loads(one)["paper"]["title"] for one in answers[:6]} == {title} != {theirs.title}
    assert json.loads(answers[-1])["reviews"] == []
    for secret in ("Zq-", "rater-2", "ROUGE", '"scores"', f"rial {theirs.title.split()[1]} "):
        assert secret not in "".join(answers) + tab.page.content()
    closed = ("/api/compare", "/api/study", "/api/draft", "/api/edition", "/api/compare/claims", "/_stcore/host-config")
    assert [get(tab.url + path).status for path in closed] == [403] * len(closed)
    assert not tab.page.evaluate(
        "performance.getEntriesByType('resource').some(one => /static|_stcore/.test(one.name))"
    )


def test_a_rater_who_is_left_out_gets_no_more_papers(new_study, join, trials):
    study = new_study()
    tab = join(invite(study, "rater-1", trials))
    leave_out(study, ["rater-1"], db=trials)
    tab.press("c", "]", "c", "n")
    expect(tab.page.get_by_text("has closed your queue")).to_be_visible()
    assert tab.stored("type") == [("No errors",)] * 2
    leave_out(study, ["rater-1"], out=False, db=trials)
    tab.page.reload()
    expect(tab.page.locator(".ss-place")).to_have_text("2 of 4")


def test_the_owners_practice_paper_says_what_it_lacks(new_study, person):
    new_study(practice=1, ratings=("Fluency",))
    page = person.open("studies", view="Practice").page
    person.saved()
    person.press("c", "]", "c")
    person.card("Summary A").get_by_role("button", name="Fluency 3").click()
    expect(page.locator(".ss-says")).to_have_text("Still to do: Under Summary B, answer “Fluency”.")
    expect(page.locator(".ss-progress")).to_have_text("0 of 1 papers done")
    person.card("Summary B").get_by_role("button", name="Fluency 4").click()
    expect(page.locator(".ss-progress")).to_have_text("1 of 1 papers done")


def test_taking_a_raters_verdict_takes_their_rating_too_and_is_one_step(new_study, rater, person, trials):
    study = new_study(sample=1, ratings=("Fluency", "Coherence"))
    for name, fluency, severity in (("rater-1", 2, "major"), ("rater-2", 5, None)):
        rater(study, name).work(
            answer=lambda question, text, _, fluency=fluency: (
                fluency if (question, text[:4]) == ("Fluency", "Rats") else 3
            ),
            severity=severity,
        )
    page = person.open("studies", view="Disagreements").page
    person.saved()

    def settled():
        person.saved()
        (case,) = (one for one in load_cases(study, trials) if one.disputed)
        return case.settled, [list(one.answers.values()) for one in case.owners]

    person.card("rater-1").get_by_role("button", name="Take these").click()
    assert settled() == (True, [[2, 3]])
    assert [one["severity"] for one in engine.export_labels(db=trials) if one["adjudication"]] == ["major"]
    person.press("z")
    assert settled() == (False, [])
    person.card("rater-1").locator("mark.ss-error").click()
    person.press("a")
    expect(page.locator(".ss-says")).to_contain_text("Wrong entity in Settled (major)")
    expect(page.locator(".ss-progress")).to_have_text("0 of 1 settled")


def test_a_phone_leaves_room_to_read_under_several_questions(browser, db, serving):
    design = Design(ratings=("Fluency", "Coherence", "Relevance", "Faithfulness"), best=True)
    token = invite(create_study("s", "plos", "abstract", design, ["lead", "lexrank"], db=db), "rater-1", db)
    phone = browser.new_context(viewport={"width": 375, "height": 667}, has_touch=True, is_mobile=True)
    with serving(db) as url, phone:
        page = phone.new_page()
        page.goto(f"{url}/join/{token}")
        card = page.get_by_role("article", name="Summary A")
        expect(card.get_by_role("button", name="No errors")).to_be_visible()
        line = card.locator(".ss-text").evaluate("text => parseFloat(getComputedStyle(text).lineHeight)")
        assert card.locator("footer").bounding_box()["y"] - card.locator(".ss-text").bounding_box()["y"] > 10 * line
        card.get_by_role("button", name="Faithfulness 5").tap()
        expect(page.locator(".ss-saved")).to_have_text("✓ Saved")
    assert [one["value"] for one in engine.export_judgements(db=db)] == [5]


def test_the_bare_address_opens_the_link_that_was_opened_last(new_study, join, trials):
    tokens = [invite(new_study(name), name, trials) for name in ("rater-1", "rater-2")]
    for number in (0, 1, 0):
        tab = join(tokens[number])
        tab.page.goto(tab.url)
        expect(tab.page.locator(".ss-name")).to_have_text(f"rater-{number + 1}")
    tab.press("j")
    expect(tab.page.locator(".ss-warning")).to_contain_text("once this one is done or skipped")
