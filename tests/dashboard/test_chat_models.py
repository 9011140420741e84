"""Summaries in chat style in the reader, and prompts that are edited on a page."""

import pytest
from playwright.sync_api import expect

import engine
from engine.studies.creation import create_study
from engine.studies.design import CLAIMS, Design
from engine.studies.invitations import invite

CHATTY = (
    "Sure! Here is a summary:\n\n## 🧪 Key findings\n\n1. **Dose:** Rats got 𝛼 **5~10 mg** of *it* daily.\n"
    "2. HLA-B*57:01 <img src=x onerror='window.ran = 1'> was safe.\n\n---\n\nI hope this helps!"
)
SCOPE = {"dataset": "awkward", "task": "abstract"}


@pytest.fixture
def at(db, awkward, serving, dashboard_at, chat_server, configure):
    configure(f'[systems.chat]\nkind = "openai"\nurl = "{chat_server.url}"\nmodel = "small"')
    engine.import_outputs([{"id": awkward["id"], "summary": CHATTY}], system="chatty", db=db, **SCOPE)
    with serving(db) as url:
        yield dashboard_at(url, db)


def joined(at, **fields):
    study = create_study(str(len(fields)), "awkward", "abstract", Design(**fields), ["chatty"], db=at.db)
    at.page.goto(f"{at.url}/join/{invite(study, 'rater-1', at.db)}")


def test_the_reader_sets_headings_lists_and_emphasis_and_labels_land_on_the_right_characters(at):
    card = at.named("reader").open("compare", **SCOPE).show("chatty")
    expect(card.get_by_role("heading")).to_have_text("🧪 Key findings", use_inner_text=True)
    items = ["Dose: Rats got 𝛼 5~10 mg of it daily.", "HLA-B*57:01 <img src=x onerror='window.ran = 1'> was safe."]
    expect(card.get_by_role("listitem")).to_have_text(items, use_inner_text=True)
    assert "".join(card.locator(".ss-text strong").all_inner_texts()) == "Dose:5~10 mg"
    assert "---" not in card.inner_text()
    at.mark("chatty", "**5~10 mg** of *it*", "2")
    at.mark("chatty", "was safe", "2")
    expected = [(CHATTY.index(quote), quote) for quote in ("5~10 mg** of *it", "was safe")]
    assert sorted(at.stored("start", "quote")) == expected
    assert at.page.evaluate("window.ran") is None


def test_a_study_in_plain_text_shows_the_statements_alone(at):
    joined(at, plain_text=True)
    text = at.card("Summary A").locator(".ss-text")
    lines = ["Rats got 𝛼 5~10 mg of it daily.", "HLA-B*57:01 <img src=x onerror='window.ran = 1'> was safe."]
    expect(text.locator("p:visible")).to_have_text(lines, use_inner_text=True)
    assert text.locator("strong, em, [role]").count() == 0
    at.mark("Summary A", "mg   of", "2")
    assert at.stored("start", "quote") == [(CHATTY.index("mg** of"), "mg** of")]
    joined(at, plain_text=True, questions=(CLAIMS,))
    expect(at.page.get_by_role("article", name="Summary A, sentence 1")).to_contain_text(lines[0], use_inner_text=True)
    expect(at.page.get_by_text("Question 1 of 2")).to_be_visible()


def edit(page, prompt):
    page.get_by_role("textbox", name="Prompt", exact=True).fill(prompt)
    page.get_by_role("button", name="Try it on its server").click()


def test_a_prompt_is_tried_on_a_dataset_after_its_cost_is_shown(at, chat_server):
    page = at.open("data").page
    page.get_by_role("tab", name="Try a prompt").click()
    edit(page, "No place for the paper.")
    expect(page.get_by_role("alert")).to_contain_text("must hold {source} once")
    edit(page, "In *brief*: {source}")
    expect(page.get_by_role("dialog")).to_contain_text("chat/edit-1 will send 1 request, about")
    assert chat_server.requests == []
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_role("region", name="Trying chat/edit-1 on awkward")).to_contain_text("Summaries: 1 stored")
    assert [body["messages"][0]["content"][:11] for body in chat_server.bodies()] == ["In *brief*:"]
    assert engine.report("awkward", "abstract", db=at.db).loc["chat/edit-1", "n"] == 1


def test_a_prompt_is_tried_on_a_pasted_paper_and_kept_with_it(at, chat_server):
    page = at.open("paste").page
    page.get_by_role("textbox", name="The paper's text").fill("Rats got ten doses. They grew. All doses were safe.")
    page.get_by_role("button", name="Summarise").click()
    page.get_by_role("button", name="Try a prompt").click()
    edit(page, "In brief: {source}")
    expect(at.card("chat/edit-1").get_by_text("Doses were safe.")).to_be_visible()
    page.get_by_role("button", name="Keep and label").click()
    page.get_by_role("button", name="Keep", exact=True).click()
    at.saved()
    kept = engine.export_outputs("pasted", "abstract", "chat/edit-1", db=at.db)
    assert ([one["text"] for one in kept], len(chat_server.requests)) == (["Doses were safe."], 1)
