"""A key acts on what the person sees."""

import re

import pytest
from playwright.sync_api import expect

ACTIVE = re.compile("ss-active")


@pytest.fixture
def rater(dashboard):
    return dashboard.named("rater-1")


def test_the_keyboard_alone_judges_the_summary_that_it_entered_and_labels_the_source(rater, papers):
    rater.open("compare", show=["lexrank", "lead"])
    expect(rater.card("lexrank")).to_have_class(ACTIVE)
    rater.card("lexrank").get_by_role("button", name="No errors").focus()
    rater.press("Tab", "Tab", "Tab", "Enter", "c")
    assert rater.stored("system", "type") == [("lead", "No errors")]
    rater.press("o", "ArrowDown", "ArrowDown", "ArrowUp", "Enter", "9")
    assert rater.stored("system", "target", "quote") == [("lead", "source", papers[0].body.sentences[1])]


def test_a_note_with_no_label_in_hand_is_warned_of_and_runs_no_shortcut(rater):
    rater.open("compare", dataset="awkward").mark("lead", "to rats", "t")
    expect(rater.page.locator(".ss-warning")).to_contain_text("this note is not stored")
    rater.page.keyboard.type("check 2 rats")
    rater.press("Enter")
    expect(rater.page.get_by_label("Note")).to_be_hidden()
    assert rater.stored("type") == []


def test_no_move_is_lost_and_no_key_reaches_a_paper_that_is_leaving(rater, papers):
    rater.open("compare", system="lead").press("c")
    rater.saved()
    rater.page.evaluate(
        "[...'nc'].forEach(key => document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true})))"
    )
    expect(rater.title).to_have_text(papers[1].title.content)
    assert rater.stored("paper", "type") == [(papers[0].id, "No errors")]
    rater.press(*"jjjjj")
    expect(rater.page.locator(".ss-reader")).to_have_attribute("aria-busy", "false")
    assert rater.title.text_content() == papers[(1 + 5) % len(papers)].title.content
    rater.page.get_by_label("Paper", exact=True).select_option(papers[0].id)
    expect(rater.title).to_have_text(papers[0].title.content)
    rater.press("j")
    expect(rater.title).to_have_text(papers[1].title.content)


def test_a_move_made_at_once_after_a_choice_does_not_undo_the_choice(rater, papers):
    page = rater.open("compare").page
    page.evaluate(
        """addEventListener("change", () =>
            document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "j", bubbles: true})))"""
    )
    rater.choose("Task", "title")
    expect(rater.title).to_have_text(papers[1].title.content)
    expect(page).to_have_url(re.compile("task=title"))


def test_undo_shows_what_it_changes_and_leaves_unlisted_systems_alone(rater):
    rater.open("compare")
    for system in ("lexrank", "oracle", "lead"):
        rater.show(system).get_by_role("button", name="No errors").click()
    rater.saved()
    rater.open("compare", system=["lexrank", "rwmd-rank", "oracle"])
    expect(rater.card("oracle")).to_be_hidden()
    rater.press("z")
    expect(rater.card("oracle")).to_have_class(ACTIVE)
    assert sorted(rater.stored("system")) == [("lead",), ("lexrank",)]
    rater.press("z", "z")
    expect(rater.page.locator(".ss-warning")).to_contain_text("nothing to undo")
    assert rater.stored("system") == [("lead",)]


def test_a_clicked_label_beats_an_old_selection_and_escape_ends_one(rater):
    rater.open("compare", dataset="awkward").mark("lead", "to rats", "2")
    for clicked, key, kind in [(".ss-chip.ss-error", "3", "Too general"), ("mark.ss-error", "5", "Incoherent")]:
        rater.select("lead", "mg to rats. HLA")
        rater.card("lead").locator(clicked).click()
        rater.press(key)
        assert rater.stored("quote", "type") == [("to rats", kind)]
    rater.select("lead", "All doses")
    rater.press("Escape", "4")
    expect(rater.page.locator(".ss-warning")).to_contain_text("Select some words first")
    assert rater.stored("quote", "type") == [("to rats", "Incoherent")]


def test_a_drag_that_overshoots_a_card_ends_on_its_line(rater, papers):
    page = rater.open("compare", show=["lead", "lexrank"]).page
    line = rater.card("lead").locator(".ss-sentence").first.evaluate("e => e.getClientRects()[0].toJSON()")
    page.mouse.move(line["x"] + 2, line["y"] + 8)
    page.mouse.down()
    page.mouse.move(line["right"] + 150, line["y"] + 8, steps=8)
    page.mouse.up()
    rater.press("3")
    ((system, quote),) = rater.stored("system", "quote")
    assert system == "lead" and papers[0].body.content.startswith(quote) and 25 < len(quote) < 70
    page.evaluate("getSelection().selectAllChildren(document.querySelector('.ss-cards'))")
    rater.press("4")
    expect(page.locator(".ss-warning")).to_contain_text("more than one text")
    assert rater.stored("type") == [("Too general",)]


@pytest.mark.parametrize("way", ["double click", "Enter", "tap"])
def test_the_reference_stays_while_its_words_are_chosen_where_it_shares_a_pane(browser, rater, way):
    with browser.new_context(viewport={"width": 1024, "height": 768}, has_touch=True) as context:
        person = type(rater)(context.new_page(), rater.url, rater.db).named("rater-1").open("compare")
        sentence = person.show("Reference").locator(".ss-sentence").first
        if way == "Enter":
            sentence.press("Enter")
        else:
            (sentence.tap if way == "tap" else sentence.dblclick)(position={"x": 25, "y": 8})
        expect(person.page.locator("[data-evidence]").first).to_be_attached()
        person.press("9")
        ((target, quote),) = person.stored("target", "quote")
        assert target == "reference" and sentence.text_content().startswith(quote)
        expect(sentence).to_be_visible()


def test_the_arrows_go_on_from_a_finished_note_and_in_a_newly_opened_system(rater):
    rater.open("compare", show=["lead", "lexrank"])
    own = rater.card("lead").locator(".ss-sentence")
    rater.mark("lead", own.nth(1).text_content(), "3")
    rater.press("t", "a", "Enter", "ArrowDown")
    expect(own.nth(2)).to_be_focused()
    rater.press("]", "ArrowDown")
    expect(rater.page.locator("article.ss-active:not([data-system=lead]) .ss-sentence").first).to_be_focused()


def test_one_span_takes_a_type_once(rater):
    rater.open("compare", dataset="awkward")
    for key in "223":
        rater.mark("lead", "to rats", key)
    rater.press("2")
    expect(rater.page.locator(".ss-warning")).to_contain_text("Wrong entity already")
    assert rater.stored("type") == [("Wrong entity",), ("Too general",)]
