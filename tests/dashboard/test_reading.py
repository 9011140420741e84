"""The reader's layout, and the addresses of its views."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

import engine
from engine.studies.creation import create_study
from engine.studies.design import Design
from engine.studies.invitations import invite


def ranked(dashboard):
    return [name for name in engine.report("plos", "abstract", db=dashboard.db).index if name != "oracle"]


def expect_open(dashboard, *names):
    """These cards are on screen, in this order from the left."""
    dashboard.page.wait_for_function(
        """names => names === [...document.querySelectorAll('.ss-card:not([hidden])')]
            .sort((a, b) => a.getBoundingClientRect().left - b.getBoundingClientRect().left)
            .map(card => card.ariaLabel).join()""",
        arg=",".join(names),
    )


def parameters(page):
    return parse_qs(urlsplit(page.evaluate("location.href")).query)


def overflow(page):
    return page.locator("[data-testid=stMain], html:has(body > .ss-reader)").evaluate(
        "e => [e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight]"
    )


def test_the_two_best_systems_open_at_full_height_and_the_others_are_a_tab_away(dashboard):
    best, second, third, fourth = ranked(dashboard)
    page = dashboard.named("rater-1").open("compare").page
    expect_open(dashboard, "Reference", best, second)
    assert page.locator(".ss-cards").bounding_box()["height"] > 480
    dashboard.press("]", "]", "c")
    expect_open(dashboard, "Reference", best, third)
    expect(page).to_have_url(re.compile(f"show={third}"))
    dashboard.tab(fourth).click()
    expect(dashboard.tab(third).get_by_role("img")).to_have_accessible_name("No errors")
    expect(dashboard.tab(second).get_by_role("img")).to_have_accessible_name("Not reviewed")
    score = next(engine.export_outputs("plos", "abstract", third, db=dashboard.db))["scores"]["rouge1"]
    expect(dashboard.tab(third)).to_contain_text(f"{score:.3f}"[1:])

    expect(page).to_have_url(re.compile(f"show={fourth}"))
    page.get_by_role("button", name="Grid").click()
    expect(page).to_have_url(re.compile("layout=grid"))
    page.reload()
    expect(page.get_by_role("article")).to_have_count(6)
    page.go_back()
    expect_open(dashboard, "Reference", best, fourth)
    page.go_back()
    expect_open(dashboard, "Reference", best, third)


def test_a_narrow_window_keeps_every_name_and_reaches_every_text(dashboard):
    page = dashboard.page
    page.set_viewport_size({"width": 720, "height": 768})
    dashboard.open("compare")
    for name in [*ranked(dashboard), "Reference"]:
        assert dashboard.show(name).locator("strong").evaluate("e => e.clientWidth >= Math.max(e.scrollWidth, 20)")
    assert overflow(page) == [0, 0]
    dashboard.choose("Task", "title")
    expect(page.get_by_role("article")).to_have_count(6)
    assert dashboard.card("lexrank").locator(".ss-text").bounding_box()["width"] > 350
    assert overflow(page) == [0, 0]


def test_a_link_marks_the_differences_of_two_summaries_and_the_matches_of_a_phrase(dashboard, papers):
    dashboard.open("compare", show=["lead", "oracle"], diff="yes", mark="BRÉAST  cancer")
    expect_open(dashboard, "Reference", "lead", "oracle")
    expect(dashboard.card("lead").locator(".ss-differs").first).to_contain_text("mammary gland is composed")
    for pane, text in [(dashboard.source, papers[0].body), (dashboard.card("Reference"), papers[0].abstract)]:
        expect(pane.locator(".ss-hit")).to_have_text(re.findall("(?i)breast cancer", text.content))
    expect(dashboard.source.locator(".ss-hit").first).to_be_in_viewport()
    expect(dashboard.card("oracle").locator(".ss-hit").first).to_be_visible()
    dashboard.press("h", "h", "h", "d")
    expect(dashboard.source.locator(".ss-reached")).to_be_in_viewport()
    expect(dashboard.page.locator(".ss-differs")).to_have_count(0)
    expect(dashboard.page).not_to_have_url(re.compile("diff"))


def test_a_change_of_task_keeps_the_paper_and_back_undoes_one_action_at_a_time(dashboard, papers):
    page = dashboard.open("positions", system="lead", scale="yes").page
    expect(page).to_have_url(re.compile("task="))
    positions = parameters(page)
    page.get_by_role("link", name="Compare").click()
    dashboard.saved()
    dashboard.press("j")
    expect(dashboard.title).to_have_text(papers[1].title.content)
    dashboard.choose("Task", "title")
    expect(page.get_by_text("Source: abstract")).to_be_visible()
    expect(dashboard.title).to_have_text(papers[1].title.content)

    page.get_by_role("link", name="Labels").click()
    expect(page.get_by_role("combobox", name="Task")).to_have_value("title")
    expect(page.get_by_text("No labels")).to_be_visible()
    page.get_by_role("link", name="Compare").click()
    expect(dashboard.title).to_have_text(papers[1].title.content)
    for shown in ("No labels", "Source: abstract", "Source: body", papers[0].title.content, "Relative position"):
        page.go_back()
        expect(page.get_by_text(shown, exact=shown != "No labels")).to_be_visible()
    assert parameters(page) == positions
    expect(page.get_by_label("Same scale for all")).to_be_checked()


def test_back_from_a_point_of_overview_returns_to_the_same_metric(dashboard):
    page = dashboard.open("", metric="rouge2").page
    point = page.locator(".scatterlayer .point").first
    point.scroll_into_view_if_needed()
    overview = parameters(page)
    point.hover(force=True)
    expect(page.locator(".hovertext")).to_be_visible()
    point.click(force=True)
    dashboard.saved()
    expect(dashboard.card(parameters(page)["by"][0])).to_have_class(re.compile("ss-active"))
    page.go_back()
    expect(page.get_by_role("combobox", name="Score")).to_have_value("ROUGE-2")
    assert parameters(page) == overview


def test_a_labels_link_shows_its_span_in_any_text_and_export_is_not_covered(dashboard, papers):
    last = {"Reference": papers[0].abstract.sentences[-1], "source": papers[0].body.sentences[-1]}
    dashboard.named("rater-1").open("compare").show("lead")
    dashboard.mark("Reference", last["Reference"], "9")
    dashboard.mark(dashboard.source, last["source"], "9")
    dashboard.mark("oracle", dashboard.show("oracle").locator(".ss-sentence").last.text_content(), "3")
    labels = dashboard.stored("id", "system")
    assert len(labels) == 3
    page = dashboard.open("labels").page
    page.get_by_test_id("stDataFrame").hover()
    export, tools = page.get_by_role("button", name="Export"), page.locator(".stDataFrame .stElementToolbar")
    assert export.bounding_box()["x"] + export.bounding_box()["width"] < tools.bounding_box()["x"]
    for (label, system), width in zip(labels, (720, 1366, 1366), strict=True):
        page.set_viewport_size({"width": width, "height": 600})
        dashboard.open("compare", label=label)
        expect(page.locator("mark.ss-current").first).to_be_in_viewport()
        expect(dashboard.card(system)).to_have_class(re.compile("ss-active"))


def test_a_queue_is_done_on_a_phone_and_the_labels_link_shows_the_raters_span(browser, dashboard_at, serving, db):
    study = create_study("pilot", "plos", "abstract", Design(), ["lead", "lexrank"], db=db)
    touch = browser.new_context(viewport={"width": 375, "height": 667}, has_touch=True, is_mobile=True)
    with serving(db) as url, touch:
        owner = dashboard_at(url, db).open("compare")
        rater = type(owner)(touch.new_page(), url, db)
        rater.page.goto(f"{url}/join/{invite(study, 'rater-1', db)}")
        rater.saved()
        assert overflow(rater.page) == [0, 0]
        assert rater.page.locator(".ss-cards").bounding_box()["height"] > 200
        rater.card("Summary A").get_by_role("button", name="No errors").tap()
        rater.tab("Summary B").tap()
        rater.tab("Reference").tap()
        omitted = rater.card("Reference").locator(".ss-sentence").last
        omitted.tap()
        rater.page.get_by_role("button", name="Omission").tap()
        rater.saved()
        (label,) = (one for one in engine.export_labels(db=db) if one["type"] == "Omission")
        assert label["quote"] == omitted.text_content()
        rater.page.get_by_role("button", name="Done, next paper").tap()
        expect(rater.page.locator(".ss-place")).to_have_text("2 of 4")
        expect(rater.card("Summary A")).to_be_visible()

        owner.open("compare", label=label["id"])
        expect(owner.card("Reference").locator("mark.ss-current")).to_have_text(label["quote"])
        expect(owner.card("Reference").locator("mark.ss-current")).to_be_in_viewport()


def test_open_summaries_scroll_as_one_beside_the_source_and_say_when_more_follows(dashboard):
    page = dashboard.open("compare", show=["lead", "lexrank"]).page
    more = page.get_by_role("article").get_by_text("More below")
    expect(more.filter(visible=True)).to_have_count(3)
    dashboard.card("lead").hover(position={"x": 100, "y": 100})
    page.mouse.wheel(0, 5000)
    expect(more.filter(visible=True)).to_have_count(0)
    expect(dashboard.card("lexrank").locator(".ss-sentence").last).to_be_in_viewport()
    expect(dashboard.card("lead").locator(".ss-sentence").first).not_to_be_in_viewport()
    for staying in (dashboard.card("lead").locator("strong"), dashboard.source.locator(".ss-sentence").first):
        expect(staying).to_be_in_viewport()


def test_enlarged_a_summary_of_300_words_fits_whole(dashboard_at, serving, db, papers, jsonl):
    words = papers[0].body.content.split()[:300]
    texts = {
        "prose": " ".join(words),
        "points": "\n".join(" ".join(words[n : n + 30]) + "." for n in range(0, 300, 30)),
    }
    outputs = jsonl(*({"id": papers[0].id, "system": name, "summary": text} for name, text in texts.items()))
    engine.import_outputs(outputs, dataset="plos", task="abstract", db=db)
    with serving(db) as url:
        for name in texts:
            card = dashboard_at(url, db).open("compare", enlarged=name).card(name)
            text, foot = card.locator(".ss-text").bounding_box(), card.locator("footer").bounding_box()
            assert text["y"] + text["height"] <= foot["y"] < 768
            expect(card.get_by_text("More below")).to_be_hidden()


def test_positions_and_the_filters_of_labels_can_be_read(dashboard):
    dashboard.named("rater-1").open("compare").mark("rwmd-rank", " the ", "1")
    dashboard.mark("tfidf-emb", " the ", "2")
    dashboard.saved()
    page = dashboard.open("labels", type="Prior work as focus", system="rwmd-rank").page
    for chosen in ("Prior work as focus", "rwmd-rank"):
        tag = page.locator(".stMultiSelect").get_by_text(chosen)
        assert tag.evaluate("tag => tag.scrollWidth <= tag.clientWidth") and tag.bounding_box()["width"] > 50
        expect(tag).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 375, "height": 667})
    dashboard.open("positions")
    expect(page.get_by_role("table")).to_have_count(2)
    assert page.locator(".js-plotly-plot").first.locator(".nsewdrag").first.bounding_box()["width"] > 120
    assert overflow(page)[0] == 0
