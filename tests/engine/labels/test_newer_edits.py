import itertools
import time
from uuid import uuid4

import pytest

import engine
from engine.labels.editing import apply_changes
from engine.labels.review_state import review_state
from engine.studies.creation import create_study
from engine.studies.design import Design


@pytest.fixture
def send(store):
    """Sends a change that was made some minutes ago."""

    def apply(change, minutes, context=None):
        dated = change | {"id": uuid4().hex, "made": (time.time() - minutes * 60) * 1000}
        assert apply_changes([dated], context, db=store) == {}

    return apply


def stored(db, *fields):
    return [tuple(one[field] for field in fields) for one in engine.export_labels(db=db)]


def test_each_field_ends_at_its_newest_edit_in_whatever_order_the_edits_arrive(store, change, send):
    edits = {
        40: {"type": "Garbled", "note": "oldest"},
        20: {"type": "Unsupported"},
        10: {"severity": "major"},
    }
    orders = list(itertools.permutations(edits))
    for number, order in enumerate(orders):
        send(made := change(store, "mice", annotator=f"rater-{number}"), 60)
        for minutes in order:
            send(made | {"set": edits[minutes]}, minutes)
    assert stored(store, "type", "note", "severity") == [("Unsupported", "oldest", "major")] * len(orders)


def test_a_deletion_that_arrives_after_a_newer_edit_leaves_the_label(store, change, send):
    send(made := change(store, "mice"), 60)
    send(made | {"set": {"note": "newer"}}, 10)
    send(made | {"set": {"deleted": True}}, 20)
    assert stored(store, "note") == [("newer",)]
    send(made | {"set": {"deleted": True}}, 5)
    assert stored(store, "note") == []


def test_bounds_move_together_or_not_at_all(store, change, send):
    send(made := change(store, "Doses"), 60)
    for words, minutes in [("Doses 🧪", 10), ("mice", 20)]:
        span = {name: change(store, words)["set"][name] for name in ("start", "end", "quote")}
        send(made | {"set": span}, minutes)
    assert stored(store, "quote") == [("Doses 🧪",)]


def test_an_older_verdict_gives_way_only_to_the_same_person_on_the_same_summary(store, change, send):
    send(change(store), 10)
    send(change(store) | {"clean": False}, 20)
    send(change(store, system="second"), 30)
    send(change(store, annotator="rater-2"), 30)
    assert sorted(stored(store, "system", "annotator")) == [
        ("first", "rater-1"),
        ("first", "rater-2"),
        ("second", "rater-1"),
    ]


def test_an_older_answer_gives_way_to_a_newer_one_to_the_same_question(store, change, send):
    design = Design(ratings=("Fluency", "Coverage"), best=True)
    context = create_study("s", "d", "abstract", design, ["first", "second"], db=store).context()
    first, second = (
        {"annotator": "rater-1", "summary": change(store, system=s)["summary"]} for s in ("first", "second")
    )
    for question, value, minutes in [("Fluency", 5, 10), ("Fluency", 1, 20), ("Coverage", 2, 30)]:
        send(first | {"rating": question, "value": value}, minutes, context)
    send(first | {"best": True}, 10, context)
    send(second | {"best": True}, 20, context)
    (review,) = review_state([first["summary"]], context, db=store)["reviews"]
    assert (review["ratings"], review["best"]) == ({"Fluency": 5, "Coverage": 2}, True)


@pytest.mark.parametrize("made", [None, 1, "soon", 1e30, float("nan")])
def test_a_change_with_no_believable_date_counts_as_made_now(store, change, send, made):
    send(label := change(store, "mice"), 20)
    send(label | {"set": {"note": "earlier"}}, 10)
    assert apply_changes([label | {"id": "undated", "made": made, "set": {"note": "now"}}], db=store) == {}
    assert stored(store, "note") == [("now",)]
