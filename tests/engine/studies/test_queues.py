"""Handing out papers, and the work that it takes."""

from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import Engine, event

import engine
from engine.studies.creation import create_study
from engine.studies.design import CLAIMS, Design
from engine.studies.invitations import revoke
from engine.studies.management import leave_out
from engine.studies.status import load_status


def test_raters_who_work_at_once_fill_every_place_once(store, rater):
    study = create_study("s", "d", "abstract", Design(raters=2), db=store)

    def work(person):
        while person.queue().next_open is not None:
            person.work()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [rater(study, f"rater-{number}", store) for number in range(4)]))
    status = load_status(study, store)
    assert (status.finished, sum(one.done for one in status.raters)) == (3, 6)


def test_imported_reviews_hold_a_place_and_a_revoked_link_frees_one(trials, new_study, rater, jsonl):
    study = new_study(raters=1, sample=2)
    first, second = load_status(study, trials).papers
    leaving, staying = rater(study, "leaving"), rater(study, "staying")
    leaving.next_sheet()
    labels = jsonl(
        *({"paper": second.name, "system": one.system, "type": "No errors", "study": "s"} for one in second.items)
    )
    assert engine.import_labels(labels, dataset="trials", task="abstract", annotator="away", db=trials).stored == 2
    assert staying.queue().states == []
    revoke(study, "leaving", trials)
    assert staying.next_sheet().title == f"Trial {first.name[1:]}"


def test_a_paper_with_nothing_to_ask_holds_up_nobody(trials, rater, jsonl):
    outputs = jsonl({"id": "p0", "summary": ""}, {"id": "p1", "summary": "Mice grew."})
    engine.import_outputs(outputs, dataset="trials", task="abstract", system="mute", db=trials)
    person = rater(create_study("s", "trials", "abstract", Design(questions=(CLAIMS,)), ["mute"], db=trials))
    person.work(1, lambda *_: True)
    assert person.queue().states == ["done", "done"]


def test_a_save_takes_as_many_steps_in_a_large_study_as_in_a_small_one(trials, new_study, rater):
    """It counts SQLite's own steps, which unlike time are the same on every machine."""

    def steps_of_a_save(study, papers_done):
        person, steps = rater(study), []
        person.work(papers_done)
        changes = [person.verdict(one) | {"seconds": 1} for one in person.next_sheet().summaries]

        def watch(connection):
            connection.connection.driver_connection.set_progress_handler(lambda: steps.append(1), 1)

        event.listen(Engine, "engine_connect", watch)
        try:
            assert person.send(*changes, shown=[one["summary"] for one in changes])["refused"] == {}
        finally:
            event.remove(Engine, "engine_connect", watch)
        return len(steps)

    small, large = new_study("small", 3), new_study("large", 60)
    few = steps_of_a_save(small, 1)
    assert 0 < steps_of_a_save(large, 25) < 1.05 * few


def test_a_rater_who_is_left_out_is_handed_nothing_until_they_count_again(new_study, rater, trials):
    person = rater(study := new_study())
    person.work()
    leave_out(study, ["rater-1"], db=trials)
    assert (person.queue().states, person.queue().papers) == (["done"], 1)
    leave_out(study, ["rater-1"], out=False, db=trials)
    assert person.queue().states == ["done", "open"]
