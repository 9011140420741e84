import json
import re
import threading

import pytest
from playwright.sync_api import expect

import engine
from dashboard.routes import sheets, study_sheets

BODY = (
    "Obesity is common. We gave metformin 🧪 to 48 <b>rats</b> for 12 weeks. Their weight fell by 10% in that time. "
    "No rat died. The cages were cleaned daily."
)
ABSTRACT = "Metformin lowered the weight of rats."
COPIED, JOINED, WRONG = (
    "Obesity is common.",
    "Of 48 rats on metformin, none died.",
    "Their weight rose by 10% in that time.",
)


def answer(claim):
    return {"verdict": "contradicted" if "rose" in claim else "supported"}


@pytest.fixture(scope="module")
def server(serving, tmp_path_factory):
    """A dashboard with no network and no model, whose settings file the tests write."""
    folder = tmp_path_factory.mktemp("claims")
    db, settings = folder / "claims.db", folder / "settings.toml"
    (folder / "papers.jsonl").write_text(json.dumps({"id": "a", "title": "Rats", "abstract": ABSTRACT, "body": BODY}))
    (folder / "outputs.jsonl").write_text(json.dumps({"id": "a", "summary": f"{COPIED} {JOINED} {WRONG}"}))
    engine.import_papers(folder / "papers.jsonl", dataset="rats", db=db)
    engine.import_outputs(folder / "outputs.jsonl", dataset="rats", task="abstract", system="writer", db=db)
    settings.touch()
    offline = {"SUMSCOPE_CONFIG": str(settings), "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(folder / "hub")}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in offline.items():
            patch.setenv(name, value)
        with serving(db) as url:
            patch.undo()
            yield url, db, settings


@pytest.fixture
def person(server, dashboard_at):
    url, db, settings = server
    settings.write_text("")
    person = dashboard_at(url, db)
    person.configure = settings.write_text
    person.claims = person.page.get_by_role("region", name="Claims")
    person.row = lambda text: person.claims.locator(".ss-claim", has_text=text).first
    return person


def test_without_the_model_evidence_is_shown_and_a_download_waits_for_a_click(person):
    person.open("compare").card("writer").get_by_text("none died").click()
    expect(person.source.locator("[data-evidence]")).to_contain_text(["48 <b>rats</b>", "No rat died."])
    person.press("e")
    expect(person.row(WRONG)).to_contain_text("Not checked")
    expect(person.row(WRONG).locator("mark")).to_have_text(["rose", "fell"])
    expect(person.page).to_have_url(re.compile("claims=yes"))
    person.claims.get_by_role("button", name="Download the model (378 MB) and check").click()
    expect(person.claims.get_by_role("status")).to_contain_text("copy the model to a folder")


def test_a_check_leaves_the_page_usable_and_brings_verdicts_and_suggestions(person, chat_checker):
    may_answer = threading.Event()
    chat = chat_checker(lambda claim: may_answer.wait(60) and answer(claim))
    person.configure(chat.toml)
    person.named("rater-1").open("compare", claims="yes")
    expect(person.claims.get_by_role("status")).to_contain_text("sends parts of the paper to the chat model judge-1")
    assert not chat.requests
    person.claims.get_by_role("button", name="Check this paper").click()
    person.press("e")
    person.mark("writer", "Obesity", "1")
    assert person.stored("annotator", "quote")[-1] == ("rater-1", "Obesity")

    may_answer.set()
    expect(person.card("writer").locator("mark.ss-suggested")).to_have_attribute("title", re.compile("The model finds"))
    person.press("u")
    expect(person.card("writer").locator(".ss-sentence:focus")).to_have_text(WRONG)
    expect(person.source.locator(".ss-sought")).to_contain_text("weight fell")
    person.press("e")
    expect(person.row(WRONG)).to_contain_text("✗ Contradicted")
    expect(person.claims.get_by_role("status")).to_contain_text("Verdicts by the chat model judge-1")
    expect(person.claims.locator(".ss-claims-scores button")).to_contain_text(["Reference1.00", "writer0.67✗1"])
    assert "support" not in engine.report("rats", "abstract", db=person.db).columns


@pytest.mark.outside
def test_a_pasted_paper_is_checked_by_a_real_model(person, small_entailment_model):
    from engine.models import hub

    person.configure(f'[metrics.support]\nmodel = "{hub.fetch(small_entailment_model)}"')
    paper = f"Rats\n\nAbstract\n{WRONG}\n\nIntroduction\n{BODY}"
    person.open("paste").page.get_by_label("The paper's text").fill(paper)
    person.page.get_by_role("button", name="Summarise").click()
    person.page.get_by_role("button", name="Check claims").click()
    expect(person.row(WRONG)).to_contain_text("✗ Contradicted", timeout=180_000)


@pytest.mark.parametrize("name", ["support", "second-opinion"])
def test_stored_verdicts_are_shown_with_no_model_at_hand(db, chat_checker, configure, monkeypatch, name):
    from engine.reports.paper_view import load_paper_view
    from engine.reports.results import load_results
    from engine.store.datasets import scopes

    monkeypatch.setenv("SUMSCOPE_DB", str(db))
    chat = chat_checker(lambda claim: {"verdict": "unsupported"})
    configure(f'[metrics.{name}]\nkind = "support"')
    assert not engine.score("awkward", "abstract", name, settings=chat.settings, db=db).problems
    scope = next(one for one in scopes(db) if (one.dataset, one.task.name) == ("awkward", "abstract"))
    results = load_results(scope, db=db)
    view = load_paper_view(scope, int(results.papers.index[0]), [results.runs["lead"]], db)
    reference, lead = sheets.compared(view, "a").checkable.values()
    assert [claim.verdict for claim in reference.stored.sentences] == ["unsupported"] * 2
    assert lead.stored.support == 1


@pytest.mark.parametrize("allowed", [False, True])
def test_a_blind_study_offers_claims_only_if_its_owner_turned_them_on(new_study, rater, allowed):
    annotator = rater(new_study(suggestions=True, model_verdicts=allowed))
    paper = study_sheets.blinded(annotator.guest.study, annotator.next_sheet(), 1)
    assert paper.drawn["checkable"] == bool(paper.checkable) == allowed


@pytest.mark.parametrize(
    ("key", "kind", "origin"), [("a", "Wrong claim", "suggestion"), ("6", "Wrong number", "manual")]
)
@pytest.mark.parametrize("in_the_view", [True, False])
def test_a_doubtful_sentence_is_labelled_with_one_key(person, chat_checker, key, kind, origin, in_the_view):
    person.configure(chat_checker(answer).toml)
    name = f"rater-{key}-{in_the_view}"
    person.named(name).open("compare", claims="yes")
    person.claims.get_by_role("button", name="Check this paper").click()
    expect(person.claims.get_by_role("status")).to_contain_text("Verdicts by")
    person.press(*([] if in_the_view else ["e", "g"]), "u", key)
    own = [label[1:] for label in person.stored("annotator", "system", "quote", "type", "origin") if label[0] == name]
    assert own == [("writer", WRONG, kind, origin)]
    expect(
        (person.row(WRONG) if in_the_view else person.card("writer")).locator(".ss-chip", has_text=kind).first
    ).to_be_visible()
