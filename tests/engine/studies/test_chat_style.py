"""Studies of summaries that have headings, lists and chatter."""

import io
from uuid import uuid4

import pytest
from sqlalchemy import update

import engine
from db.schema import study_items, summaries
from engine.store.connection import connect
from engine.studies.archive import export_study
from engine.studies.archive_import import import_study
from engine.studies.creation import create_study
from engine.studies.design import CLAIMS, Design
from engine.studies.report import study_report
from engine.studies.tables import FORMATS

CHATTY = "Sure!\n## Results\n- **Design:** Mice got **ten** doses.\n- They grew faster.\n---\nI hope this helps!"


@pytest.fixture
def study_of(trials):
    rows = [{"id": f"p{n}", "summary": CHATTY} for n in range(60)]
    engine.import_outputs(rows, dataset="trials", task="abstract", system="chat", db=trials)
    return lambda **fields: create_study("s", "trials", "abstract", Design(**fields), ["chat"], sample=2, db=trials)


def asked(rater):
    return [one.sentence for one in rater.next_sheet().asked]


def test_a_claim_study_asks_about_statements_only_and_its_archive_asks_the_same(study_of, rater, trials, tmp_path):
    study = study_of(questions=(CLAIMS,))
    assert asked(rater(study)) == [2, 3]
    copy, _ = import_study(io.BytesIO(export_study(study, trials)), tmp_path / "copy.db")
    assert asked(rater(copy, db=tmp_path / "copy.db")) == [2, 3]


def test_a_claim_study_from_an_earlier_release_still_asks_about_every_sentence(study_of, rater, trials):
    study = study_of(questions=(CLAIMS,))
    with connect(trials, write=True) as connection:
        connection.execute(update(study_items).values(sentences=None))
    assert asked(rater(study)) == [0, 1, 2, 3, 4]


def test_in_plain_text_only_statements_are_sent_and_counted_and_a_label_quotes_the_stored_text(study_of, rater, trials):
    person = rater(study_of(plain_text=True))
    (summary,) = person.next_sheet().summaries
    shown = summary.text.content
    assert (shown.split(), len(shown)) == ("Mice got ten doses. They grew faster.".split(), len(CHATTY))
    start, end = CHATTY.index("got"), CHATTY.index(" doses") + 6
    label = {"target": "summary", "type": "Wrong number", "start": start, "end": end, "quote": shown[start:end]}
    state = person.send({"summary": summary.handle, "label": uuid4().hex, "set": label}, shown=[summary.handle])
    assert (state["refused"], state["labels"][0]["quote"]) == ({}, "got   ten   doses")
    assert [one["quote"] for one in engine.export_labels(db=trials)] == ["got **ten** doses"]
    figures = engine.study_report("s", trials).query("table == 'systems'").set_index("measure")["value"]
    assert figures["errors_per_100_words"] == pytest.approx(100 / 7)


def test_a_studys_report_and_its_archive_keep_the_counts_of_cuts(study_of, rater, trials, tmp_path):
    study = study_of()
    with connect(trials, write=True) as connection:
        connection.execute(update(summaries).values(answer_cut=True))
    rater(study).work(1)
    copy, _ = import_study(io.BytesIO(export_study(study, trials)), tmp_path / "copy.db")
    for report in (study_report(study, trials), study_report(copy, tmp_path / "copy.db")):
        assert "chat (1 answer cut)" in "".join(FORMATS["markdown"](report))
