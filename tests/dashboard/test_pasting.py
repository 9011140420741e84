from pathlib import Path

from playwright.sync_api import expect

import engine

CASES = Path(__file__).parents[1] / "cases"
TEXT = """Shade and yield in pear orchards

Abstract
Shade lowered the yield of pears.

Introduction
Pear trees were shaded with nets for two sum-
mers, and their fruit was weighed. Yield fell.

References
1. An older orchard survey.
"""
COUNT_OPENINGS = """() => {
    let last = document.querySelector("[role=dialog]");
    window.openings = 0;
    new MutationObserver(() => {
        const dialog = document.querySelector("[role=dialog]");
        if (dialog && dialog !== last) openings++;
        last = dialog;
    }).observe(document.body, { childList: true, subtree: true });
}"""


def paste(dashboard, text):
    dashboard.open("paste").page.get_by_label("The paper's text").fill(text)
    dashboard.page.get_by_role("button", name="Summarise").click()
    return dashboard.page


def test_a_pasted_paper_is_summarised_corrected_kept_and_labelled(dashboard):
    page = paste(dashboard.named("rater-1"), TEXT)
    expect(dashboard.title).to_have_text("Shade and yield in pear orchards")
    expect(dashboard.card("lead")).to_contain_text("for two summers, and")
    expect(dashboard.source).not_to_contain_text("survey")
    ready = [system for system in engine.list_systems() if system.ready and "abstract" in system.tasks]
    expect(page.locator("article .ss-text")).to_have_count(len(ready) + 1)

    page.get_by_role("button", name="Check and correct").click()
    page.get_by_role("textbox", name="Body").fill("# Results\nApples ripened early.")
    page.get_by_role("button", name="Summarise again").click()
    expect(dashboard.card("lexrank")).to_contain_text("Apples ripened early.")
    expect(dashboard.source.get_by_role("heading")).to_have_text("Results")

    page.get_by_role("button", name="Keep and label").click()
    page.get_by_role("button", name="Keep", exact=True).click()
    dashboard.saved()
    dashboard.mark("lexrank", "Apples", "2")
    assert dashboard.stored("dataset", "system", "quote") == [("pasted", "lexrank", "Apples")]


def test_citing_sentences_are_pasted_with_a_paper_and_linked(dashboard):
    page = dashboard.open("paste").page
    page.get_by_label("The paper's text").fill(TEXT)
    page.get_by_label("Sentences that cite it").fill("Nets were used to shade pear trees for two summers [4].")
    page.get_by_role("button", name="Summarise").click()
    dashboard.choose("Show", "citances")
    expect(page.locator(".ss-candidate.ss-meant").filter(has_text="shaded with nets")).to_be_visible()


def test_an_uploaded_paper_with_no_body_is_summarised_from_its_abstract(dashboard):
    page = dashboard.open("paste", task="abstract").page
    page.locator("input[type=file]").set_input_files(CASES / "pubmed_structured.xml")
    expect(dashboard.card("lead")).to_contain_text("We randomised 80 patients.")
    expect(page.get_by_text("its abstract is summarised instead")).to_be_visible()


def test_nothing_and_a_binary_file_each_get_a_message(dashboard):
    page = paste(dashboard, "  ")
    expect(page.get_by_role("alert")).to_contain_text("Paste some text first")
    page.locator("input[type=file]").set_input_files(
        {"name": "*a*.txt", "mimeType": "text/plain", "buffer": bytes(range(256))}
    )
    expect(page.get_by_role("alert")).to_contain_text("*a*.txt: it is a binary file")


def test_a_draft_outlasts_a_reload_a_click_outside_and_another_page(dashboard):
    page = dashboard.open("paste").page
    pasted, body = page.get_by_label("The paper's text"), page.get_by_role("textbox", name="Body")
    pasted.fill(TEXT)
    page.wait_for_function("sessionStorage.length")
    page.reload()
    expect(pasted).to_have_value(TEXT)
    page.get_by_role("button", name="Summarise").click()
    expect(dashboard.card("lead")).to_contain_text("Pear trees")

    page.get_by_role("button", name="Check and correct").click()
    body.fill("Apples ripened early.")
    for leave in (lambda: page.mouse.click(5, 400), page.reload):
        leave()
        expect(page.get_by_role("dialog")).to_have_count(0)
        page.get_by_role("button", name="Check and correct").click()
        expect(body).to_have_value("Apples ripened early.")
    page.get_by_role("button", name="Summarise again").click()
    expect(dashboard.card("lead")).to_contain_text("Apples ripened early.")

    page.get_by_role("button", name="Check and correct").click()
    body.fill("A slip.")
    page.get_by_role("button", name="Discard my edits").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_role("heading", name="Leaderboard")).to_be_visible()
    page.get_by_role("link", name="Paste a paper").click()
    page.get_by_role("button", name="Check and correct").click()
    expect(body).to_have_value("Apples ripened early.")
    page.mouse.click(5, 400)

    page.get_by_role("button", name="Another paper").click()
    expect(pasted).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Summarise").click()
    expect(page.get_by_role("alert")).to_contain_text("Paste some text first")


def test_a_closed_dialog_stays_closed_while_slow_systems_write(dashboard):
    page = paste(dashboard, TEXT)
    page.get_by_role("button", name="Check and correct").click()
    page.get_by_role("textbox", name="Body").fill("Apples ripened early.")
    page.evaluate(COUNT_OPENINGS)
    page.get_by_role("button", name="Summarise again").click()
    expect(dashboard.card("lead")).to_contain_text("Apples ripened early.")
    expect(page.get_by_text("Writing…")).to_have_count(0)
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert page.evaluate("openings") == 0


def test_a_dialog_opens_again_as_soon_as_it_is_closed(dashboard):
    page = paste(dashboard, TEXT)
    expect(dashboard.card("lead")).to_be_visible()
    for _ in range(2):
        page.get_by_role("button", name="Check and correct").click()
        expect(page.get_by_role("dialog")).to_be_visible()
        page.get_by_role("button", name="Close").click()
        expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_bare_abstract_is_kept_with_the_titles_that_were_on_screen(dashboard):
    page = paste(
        dashboard.named("rater-1"), "We shaded pear trees with nets for two summers. Their yield fell by half."
    )
    dashboard.choose("Show", "title task")
    expect(dashboard.card("lead").locator(".ss-text")).to_have_text("We shaded pear trees with nets for two summers.")
    page.get_by_role("button", name="Keep and label").click()
    page.get_by_label("In the dataset").fill("bare")
    page.get_by_role("button", name="Keep", exact=True).dblclick()
    dashboard.saved()
    dashboard.mark("lead", "pear trees", "2")
    assert dashboard.stored("dataset", "task", "quote") == [("bare", "title", "pear trees")]


def test_a_paper_goes_to_a_chat_server_only_where_that_is_ticked(serving, db, dashboard_at, chat_server, configure):
    entry = f'kind = "openai"\nurl = "{chat_server.url}"\nmodel = "%s"\n'
    configure(f"[systems.near]\n{entry % 'near'}[systems.far]\n{entry % 'far'}")

    def sent():
        return [body["model"] for body in chat_server.bodies()]

    with serving(db) as url:
        person = dashboard_at(url, db)
        page = paste(person, TEXT)
        expect(person.show("hybrid").locator(".ss-text")).to_be_visible()
        assert sent() == []
        page.get_by_role("button", name="Chat models").click()
        page.get_by_text("Send it to the server of near").click()
        expect(person.card("near")).to_be_visible()
        person.press("Escape")
        expect(person.show("near")).to_contain_text("Doses were safe.")
        page.get_by_role("button", name="Keep and label").click()
        page.get_by_role("button", name="Keep", exact=True).click()
        person.saved()
        expect(person.show("near")).to_contain_text("Doses were safe.")
        assert sent() == ["near"]

        person.open("paste")
        page.get_by_text("Send it to the server of far").click()
        page.get_by_label("The paper's text").fill(TEXT)
        page.get_by_role("button", name="Summarise").click()
        expect(person.show("far")).to_contain_text("Doses were safe.")
        assert sent() == ["near", "far"]


def test_a_correction_that_was_left_in_its_dialog_is_kept(dashboard):
    page = paste(dashboard, TEXT)
    page.get_by_role("button", name="Check and correct").click()
    page.get_by_role("textbox", name="Title").fill("Pears under nets")
    page.mouse.click(5, 400)
    page.get_by_role("button", name="Keep and label").click()
    expect(page.get_by_role("textbox", name="Title")).to_have_value("Pears under nets")
    page.get_by_label("In the dataset").fill("corrected")
    page.get_by_role("button", name="Keep", exact=True).click()
    dashboard.saved()
    expect(dashboard.title).to_have_text("Pears under nets")


def test_a_bare_abstract_keeps_the_summaries_of_both_its_tasks_and_is_not_its_own_reference(dashboard):
    page = paste(dashboard, "We netted plum trees for three summers. Their yield fell by half.")
    for view, sentences in (("title task", 1), ("abstract task", 2)):
        dashboard.choose("Show", view)
        expect(dashboard.card("lead").locator(".ss-sentence")).to_have_count(sentences)
    page.get_by_role("button", name="Keep and label").click()
    page.get_by_label("In the dataset").fill("both")
    page.get_by_role("button", name="Keep", exact=True).click()
    dashboard.saved()
    (title,), (abstract,) = (
        engine.export_outputs("both", task, "lead", db=dashboard.db) for task in ("title", "abstract")
    )
    assert (title["text"], abstract["scores"].get("rouge1")) == ("We netted plum trees for three summers.", None)


def test_citances_that_were_typed_before_an_upload_are_linked(dashboard):
    page = dashboard.open("paste").page
    page.get_by_label("Sentences that cite it").fill("Nets were used to shade pear trees for two summers [4].")
    page.wait_for_function("sessionStorage.length")
    page.locator("input[type=file]").set_input_files(
        {"name": "a.txt", "mimeType": "text/plain", "buffer": TEXT.encode()}
    )
    dashboard.choose("Show", "citances")
    expect(page.locator(".ss-candidate.ss-meant").filter(has_text="shaded with nets")).to_be_visible()
