import json

import pytest

import engine


@pytest.fixture
def judge(chat_server, configure):
    configure(
        f'[systems.chat]\nkind = "openai"\nurl = "{chat_server.url}"\nmodel = "small"\n'
        '[metrics.clarity]\nkind = "openai"\nsystem = "chat"\nrubric = "Is it {clear}?"'
    )
    return chat_server


def test_a_judge_scores_by_its_rubric_and_keeps_only_true_quotes(db, judge, caplog):
    judge.usual = json.dumps({"score": 4, "reason": "Plain.", "quotes": ["all  doses were safe", "made up"]})
    assert engine.score("awkward", "abstract", "clarity", "lead", db=db).stored == 1
    assert "Is it {clear}?" in judge.bodies()[0]["messages"][0]["content"]
    output = next(engine.export_outputs("awkward", "abstract", "lead", db=db))
    details = output["details"]["clarity"]
    (quote,) = details["quotes"]
    assert (output["scores"]["clarity"], details["dropped_quotes"]) == (4, 1)
    assert output["text"][quote["start"] : quote["end"]] == "All doses were safe"
    assert "not in the text: 1." in caplog.text


@pytest.mark.parametrize("answer", ["Quite good.", '{"score": "high"}', '{"score": 0}', '{"score": true}', "{}"])
def test_an_answer_without_a_score_is_a_failure_and_never_a_zero(db, judge, answer):
    judge.usual = answer
    outcome = engine.score("awkward", "abstract", "clarity", "lead", db=db)
    assert (outcome.stored, len(outcome.problems)) == (0, 1)
    assert "clarity" not in engine.report("awkward", "abstract", db=db)


def test_a_judges_scores_are_shown_as_a_models_even_without_the_settings_file(db, judge, configure):
    from engine.reports.results import load_results
    from engine.store.datasets import find_scope

    judge.usual = '{"score": 3}'
    engine.score("awkward", "title", "clarity", db=db)
    configure("")
    assert load_results(find_scope(db, "awkward", "title"), db=db).metrics["clarity"] == "clarity (model's judgement)"


def test_a_judge_that_is_down_is_given_up_and_the_other_metrics_are_stored(db, judge, caplog):
    judge.first = [(404, {}, b"gone")] * 9
    outcome = engine.score("plos", "title", ["clarity", "density"], "lead", settings={"concurrency": 1}, db=db)
    assert (outcome.stored, len(outcome.problems), len(judge.requests)) == (4, 3, 3)
    assert "clarity was given up" in caplog.text


def test_a_studys_report_titles_a_judge_as_a_model(trials, new_study, rater, judge):
    from engine.studies.report import study_report

    study = new_study()
    judge.usual = '{"score": 3}'
    engine.score(study.scope.dataset, study.scope.task.name, "clarity", db=trials)
    rater(study).work(4)
    assert study_report(study, trials).metrics[-1].title == "clarity (model's judgement)"


def test_a_judge_reads_the_whole_paper_whatever_its_system_is_sent(chat_server, configure):
    configure(
        f'[systems.chat]\nkind = "openai"\nurl = "{chat_server.url}"\nmodel = "small"\nsource_words = 100\n'
        '[metrics.clarity]\nkind = "openai"\nsystem = "chat"\nrubric = "Is it clear?"'
    )
    chat_server.usual = '{"score": 3}'
    engine.score_text("Pears grew.", source="Plums fell early. " * 3000 + "Pears grew last.", metrics="clarity")
    assert "Pears grew last." in chat_server.bodies()[0]["messages"][0]["content"]


def test_half_of_an_emoji_in_a_reason_breaks_no_export(db, judge, cli, tmp_path):
    judge.usual = '{"score": 4, "reason": "Plain \\ud83d"}'
    engine.score("awkward", "abstract", "clarity", "lead", db=db)
    cli("export", "outputs", "--dataset=awkward", "--task=abstract", "--system=lead", "--out=o.jsonl", f"--db={db}")
    assert json.loads((tmp_path / "o.jsonl").read_text())["details"]["clarity"]["reason"] == "Plain \ufffd"
