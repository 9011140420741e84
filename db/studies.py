"""Studies, the papers and summaries that they pin, their invitations and people's queues."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Row, Select, bindparam, func, select

from db.rows import add, change, find, find_all, find_or_add
from db.schema import (
    assignments,
    changes,
    failures,
    invitations,
    judgements,
    labels,
    metrics,
    now,
    papers,
    people,
    reviews,
    runs,
    scores,
    studies,
    study_items,
    study_papers,
    summaries,
    texts,
    timings,
)

_LISTED = ("id", "name", "task_id", "design", "created_at")  # the other columns can be as large as a dataset

# Every save runs these, so they are built once.
_ALL = select(*studies.c[_LISTED]).order_by(studies.c.id)
_AT_POSITIONS = study_papers.c.position.in_(bindparam("positions"))
_PINNED = (study_items.c.study_id == study_papers.c.study_id) & (study_items.c.summary_id == summaries.c.id)
_ITEMS = (
    select(*summaries.c["id", "paper_id", "run_id"], *study_items.c["judged_id", "sentences"])
    .add_columns(study_papers.c.position)
    .add_columns(papers.c.name.label("paper"), runs.c.system, runs.c.key.label("run"), texts.c.spans)
    .select_from(
        study_papers.join(papers)
        .join(summaries, summaries.c.paper_id == study_papers.c.paper_id)
        .join(study_items, _PINNED)
        .join(runs, runs.c.id == summaries.c.run_id)
        .join(texts, texts.c.id == summaries.c.text_id)
    )
    .where(study_papers.c.study_id == bindparam("study"))
)
_ITEMS_AT = _ITEMS.where(_AT_POSITIONS)
_PLACED = (study_papers.c.study_id == assignments.c.study_id) & (study_papers.c.paper_id == assignments.c.paper_id)
_QUEUE = (
    select(study_papers.c.position, *assignments.c["id", "state"])
    .join_from(study_papers, assignments, _PLACED)
    .where(study_papers.c.study_id == bindparam("study"), assignments.c.person_id == bindparam("person"))
)
_QUEUE_AT = _QUEUE.where(_AT_POSITIONS)
_OPEN_INVITATION = (
    select(invitations, people.c.name.label("annotator"))
    .filter_by(token_hash=bindparam("hash"), revoked_at=None)
    .join(people)
)


def add_study(
    connection: Connection, paper_ids: Sequence[int], items: Iterable[Mapping[str, Any]], **values: Any
) -> int:
    """Stores a study with its papers, in the order in which they are handed out, and its rows of `study_items`."""
    study_id = add(connection, studies, **values)
    places = [{"study_id": study_id, "position": place, "paper_id": one} for place, one in enumerate(paper_ids, 1)]
    connection.execute(study_papers.insert(), places)
    connection.execute(study_items.insert(), [{"study_id": study_id, **item} for item in items])
    return study_id


def all_studies(connection: Connection) -> Sequence[Row]:
    return connection.execute(_ALL).all()


def study_field(connection: Connection, study_id: int, name: str) -> Any:
    return connection.scalar(select(studies.c[name]).filter_by(id=study_id))


def change_study(connection: Connection, study_id: int, **values: Any) -> None:
    change(connection, studies, study_id, **values)


def items_of(connection: Connection, study_id: int, positions: Collection[int] | None = None) -> Sequence[Row]:
    """Returns the pinned summaries of the papers at these positions, or of all, each with what it belongs to."""
    query = _ITEMS if positions is None else _ITEMS_AT
    return connection.execute(query, {"study": study_id, "positions": list(positions or ())}).all()


def judged_id(connection: Connection, study_id: int, summary_id: int) -> int | None:
    found = find(connection, study_items, study_id=study_id, summary_id=summary_id)
    return found.judged_id if found else None


def scores_of(connection: Connection, study_id: int) -> Sequence[Row]:
    query = select(scores, *metrics.c["name", "signature"]).join(metrics)
    query = query.join(study_items, study_items.c.summary_id == scores.c.summary_id)
    return connection.execute(query.where(study_items.c.study_id == study_id)).all()


def scores_by_signature(connection: Connection, run_ids: Collection[int], signature: str) -> Sequence[Row]:
    """Returns every summary of these runs with its score. One that was never scored has no `metric_id`."""
    metric_id = select(metrics.c.id).filter_by(signature=signature).scalar_subquery()
    scored = (scores.c.summary_id == summaries.c.id) & (scores.c.metric_id == metric_id)
    query = select(*summaries.c["run_id", "paper_id"], *scores.c["metric_id", "value"])
    query = query.select_from(summaries.outerjoin(scores, scored))
    return connection.execute(query.where(summaries.c.run_id.in_(list(run_ids)))).all()


def failures_of(connection: Connection, run_ids: Collection[int]) -> Sequence[Row]:
    return connection.execute(select(failures).where(failures.c.run_id.in_(list(run_ids)))).all()


def _reviews(study_id: int, summary_ids: Collection[int] | None) -> Select:
    query = select(reviews).filter_by(study_id=study_id)
    return query if summary_ids is None else query.where(reviews.c.summary_id.in_(list(summary_ids)))


def reviews_of(connection: Connection, study_id: int, summary_ids: Collection[int] | None = None) -> Sequence[Row]:
    """Returns raters' and adjudicators' reviews of these summaries, or of all, each with its author's name."""
    query = _reviews(study_id, summary_ids).add_columns(people.c.name.label("annotator")).join(people)
    return sorted(connection.execute(query), key=lambda row: row.id)


def answers_of(connection: Connection, study_id: int, summary_ids: Collection[int] | None = None) -> Sequence[Row]:
    """Returns the same reviews' answers about sentences and pairs of summaries."""
    review_ids = _reviews(study_id, summary_ids).with_only_columns(reviews.c.id)
    query = select(judgements).where(judgements.c.review_id.in_(review_ids), judgements.c.value.is_not(None))
    return connection.execute(query).all()


def has_judgements(connection: Connection, study_id: int) -> bool:
    own = (labels.c.review_id == reviews.c.id) & ~labels.c.deleted
    answered = (judgements.c.review_id == reviews.c.id) & judgements.c.value.is_not(None)
    said = (
        reviews.c.clean
        | reviews.c.best
        | select(labels).where(own).exists()
        | select(judgements).where(answered).exists()
    )
    if connection.scalar(select(reviews.c.id).filter_by(study_id=study_id).where(said).limit(1)):
        return True
    return any(connection.scalars(select(reviews.c.ratings).filter_by(study_id=study_id)).all())


def add_timing(connection: Connection, key: str, review_id: int, sentence: int | None, seconds: float) -> None:
    """Stores the time once, however often its change is sent."""
    if find(connection, timings, key=key) is None:
        connection.execute(
            timings.insert(), {"key": key, "review_id": review_id, "sentence": sentence, "seconds": seconds}
        )


def review_of_change(connection: Connection, key: str) -> int | None:
    found = find(connection, changes, key=key)
    return found.review_id if found else None


def timings_of(connection: Connection, study_id: int) -> Sequence[Row]:
    """Returns the active seconds that each rater spent on each summary, or on each of its sentences."""
    item = (people.c.name.label("annotator"), reviews.c.summary_id, timings.c.sentence)
    query = select(*item, func.sum(timings.c.seconds).label("seconds")).select_from(timings.join(reviews).join(people))
    return connection.execute(query.where(reviews.c.study_id == study_id).group_by(*item).order_by(*item)).all()


def add_invitation(connection: Connection, study_id: int, person_id: int, token_hash: str) -> None:
    add(connection, invitations, study_id=study_id, person_id=person_id, token_hash=token_hash)


def revoke_invitations(connection: Connection, study_id: int, person_id: int) -> int:
    theirs = invitations.update().filter_by(study_id=study_id, person_id=person_id, revoked_at=None)
    return connection.execute(theirs.values(revoked_at=now())).rowcount


def find_invitations(connection: Connection, **having: Any) -> Sequence[Row]:
    """Returns invitations with each person's name, oldest first."""
    query = select(invitations, people.c.name.label("annotator")).filter_by(**having).join(people)
    return connection.execute(query.order_by(invitations.c.id)).all()


def open_invitation(connection: Connection, token_hash: str) -> Row | None:
    """Returns the invitation with this token, and its person's name, unless it was revoked."""
    return connection.execute(_OPEN_INVITATION, {"hash": token_hash}).first()


def people_names(connection: Connection) -> Sequence[str]:
    return connection.scalars(select(people.c.name)).all()


def assign(connection: Connection, study_id: int, person_id: int, paper_id: int, state: str) -> None:
    """Puts the paper in the person's queue if it is not there, and records how far they are with it."""
    identity = {"study_id": study_id, "person_id": person_id, "paper_id": paper_id}
    change(connection, assignments, find_or_add(connection, assignments, identity, state=state), state=state)


def assignments_of(connection: Connection, study_id: int) -> Sequence[Row]:
    query = select(*assignments.c["paper_id", "state"], people.c.name.label("annotator"))
    return connection.execute(query.filter_by(study_id=study_id).join(people).order_by(assignments.c.id)).all()


def queue_of(
    connection: Connection, study_id: int, person_id: int, positions: Collection[int] | None = None
) -> Sequence[Row]:
    """Returns the position and the state of the person's papers, in the order in which they got them."""
    wanted = {"study": study_id, "person": person_id, "positions": list(positions or ())}
    return sorted(connection.execute(_QUEUE if positions is None else _QUEUE_AT, wanted), key=lambda row: row.id)


def wanting_raters(
    connection: Connection, study_id: int, person_id: int, after: int, raters: int, left_out: Collection[str]
) -> Row:
    """Returns the `first` position and the `papers` after a position that are short of raters and not this person's.

    A rater holds a place by having finished the paper, or by having it in hand under an invitation that is open.
    """
    invited = select(invitations.c.person_id).filter_by(study_id=study_id, revoked_at=None)
    state, holder = assignments.c.state, assignments.c.person_id
    assigned = select(assignments.c.paper_id).filter_by(study_id=study_id)
    held = assigned.where(
        (state == "done") | ((state == "open") & holder.in_(invited)),
        holder.not_in(select(people.c.id).where(people.c.name.in_(list(left_out)))),
    )
    query = select(func.min(study_papers.c.position).label("first"), func.count().label("papers")).where(
        study_papers.c.study_id == study_id,
        study_papers.c.position > after,
        study_papers.c.paper_id.not_in(held.group_by(assignments.c.paper_id).having(func.count() >= raters)),
        study_papers.c.paper_id.not_in(assigned.where(holder == person_id)),
    )
    return connection.execute(query).one()


def newest_change(connection: Connection) -> int:
    return connection.scalar(select(func.max(changes.c.id))) or 0


def positions_changed(connection: Connection, study_id: int, since: int) -> list[int]:
    """Returns the positions of the study's papers on which any review changed after that entry of the log."""
    changed = select(changes.c.review_id).where(changes.c.id > since)
    # The study is not asked for here, since SQLite would then go through all its reviews instead of the log's end.
    query = select(reviews.c.study_id, summaries.c.paper_id).join(summaries).where(reviews.c.id.in_(changed))
    paper_ids = [row.paper_id for row in connection.execute(query.distinct()) if row.study_id == study_id]
    return [
        row.position for one in paper_ids for row in find_all(connection, study_papers, study_id=study_id, paper_id=one)
    ]
