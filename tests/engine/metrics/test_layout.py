"""Layout changes nothing that goes by sentence, and ROUGE and length still see the whole text."""

import json
from functools import partial
from pathlib import Path

import pytest
from rouge_score.rouge_scorer import RougeScorer
from sqlalchemy import update

import engine
from db.schema import metrics, summaries
from engine.analysis.positions import picks
from engine.reports.results import load_results, with_alignments
from engine.store.connection import connect
from engine.store.datasets import find_scope
from engine.suggestions import suggest
from engine.text import Text

CASES = Path(__file__).parents[2] / "cases/chat"
CHATTY, PROSE = map(json.loads, (CASES / "same_facts.jsonl").read_text().splitlines())
REFERENCE = "Drug X reduced inflammation in mice. The key findings hold."


@pytest.fixture
def stored(tmp_path):
    db = tmp_path / "layout.db"
    engine.import_papers([{"id": "a", "body": PROSE["source"], "abstract": REFERENCE}], dataset="d", db=db)
    rows = [{"id": "a", "system": one["id"], "summary": one["summary"]} for one in (CHATTY, PROSE)]
    engine.import_outputs(rows, dataset="d", task="abstract", db=db)
    return db


def positions(db):
    results = with_alignments(load_results(find_scope(db, "d", "abstract"), db=db), db)
    rows = picks(results.papers, results.summaries)
    return [rows.loc[rows["system"] == name, "sentence"].tolist() for name in ("chatty", "prose")]


def test_scores_by_sentence_and_positions_are_the_same_in_chat_style(stored, chat_checker):
    server = chat_checker(lambda claim: {"verdict": "supported" if claim in PROSE["summary"] else "unsupported"})
    engine.score("d", "abstract", ["flesch_kincaid", "support"], settings=server.settings, db=stored)
    chatty, prose = engine.export_outputs("d", "abstract", db=stored)
    for metric in ("repeat", "flesch_kincaid", "support"):
        assert chatty["scores"][metric] == prose["scores"][metric] > 0
    assert (chatty["text"], chatty["alignment"]) == (CHATTY["summary"], [None, None, None, 0, 1, None])
    assert positions(stored) == [[0, 1], [0, 1]]
    assert chatty["scores"]["tokens"] > prose["scores"]["tokens"]
    theirs = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True).score(REFERENCE, CHATTY["summary"])
    assert {name: chatty["scores"][name] for name in theirs} == pytest.approx(
        {k: s.fmeasure for k, s in theirs.items()}
    )


def test_an_item_is_judged_with_the_words_that_lead_its_list(chat_checker):
    server = chat_checker(lambda claim: {"verdict": "supported" if "X reduced: pain" in claim else "unsupported"})
    summary = "Drug X reduced:\n- pain\n- swelling"
    assert engine.score_text(summary, source="Pain fell.", metrics="support", settings=server.settings) == {
        "support": 0.5
    }


def test_alignments_from_when_headings_counted_are_renewed_by_the_next_run(stored):
    with connect(stored, write=True) as connection:
        connection.execute(update(summaries).filter_by(id=1).values(alignment=[1, 1, 1, 0, 1, 1]))
        connection.execute(update(metrics).filter_by(name="repeat").values(signature="repeat|distinct|v:1"))
    assert positions(stored)[0] == [1, 1, 1, 0, 1, 1]
    engine.run("d", "abstract", "lead", db=stored)
    assert positions(stored) == [[0, 1], [0, 1]]


@pytest.mark.parametrize("command", [partial(engine.run, systems="lead"), partial(engine.score, metrics="repeat")])
def test_reports_show_the_renewed_repeat_though_the_reference_was_scored_before(stored, command):
    engine.score("d", "abstract", "flesch_kincaid", db=stored)
    with connect(stored, write=True) as connection:
        connection.execute(update(metrics).filter_by(name="repeat").values(signature="repeat|distinct|v:1"))
    command("d", "abstract", db=stored)
    results = load_results(find_scope(stored, "d", "abstract"), db=stored)
    assert "of:statements" in results.signatures["repeat"]
    assert results.reference["repeat"].notna().all()


def test_a_correct_list_draws_no_suggestion_and_a_wrong_number_in_it_is_marked_where_it_stands():
    source = Text.of(CHATTY["source"])
    assert suggest(Text.of_summary(CHATTY["summary"]), source) == []
    wrong = CHATTY["summary"].replace("by 30%", "by **70%**")
    assert [(wrong[one.start : one.end], one.type) for one in suggest(Text.of_summary(wrong), source)] == [
        ("70", "Wrong number")
    ]


@pytest.mark.parametrize("name", ["outputs_markdown", "outputs_no_space"])
def test_marks_and_a_missing_space_do_not_change_the_grade(name):
    summary = json.loads((CASES / f"{name}.jsonl").read_text().splitlines()[0])["summary"]
    assert engine.score_text(summary, metrics="flesch_kincaid") == {"flesch_kincaid": pytest.approx(-1.06, abs=0.005)}


@pytest.mark.parametrize(
    "form", ["<think>{}</think>{}", "<|channel>thought\n{}<channel|>{}", "analysis{}assistantfinal{}"]
)
def test_a_perfect_summary_scores_1_whatever_was_thought_first(stored, form):
    written = form.format("The user wants a summary. " * 3000, REFERENCE)
    rows = [{"id": "a", "system": "text", "summary": written}, {"id": "a", "system": "list", "summary": [written]}]
    engine.import_outputs(rows, dataset="d", task="abstract", db=stored)
    engine.run("d", "abstract", {"function": lambda source: written}, db=stored)
    assert engine.report("d", "abstract", db=stored).loc[["text", "list", "function"], "rouge1"].tolist() == [1, 1, 1]
    assert engine.score_text(written, REFERENCE)["rouge1"] == 1
