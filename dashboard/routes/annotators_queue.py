"""An annotator's list: their blind queue, and the feedback on their practice papers."""

from collections.abc import Sequence

from starlette.requests import Request

from dashboard.routes import payloads, study_sheets
from dashboard.routes.access import GATE, RESTARTED
from dashboard.routes.payloads import Action, Address, Message, Notice, Page, Progress
from dashboard.routes.sheets import Shown
from engine.studies import blind
from engine.studies.assignment import Queue, advance
from engine.studies.practice import Comparison, feedback
from engine.studies.responses import DONE, OPEN, SKIPPED


def shown(request: Request) -> Shown:
    asked = request.query_params
    guest = GATE.guest(request.cookies, asked.get("invitation"))
    study, key = guest.study, blind.invitation_key(guest)
    terms = study_sheets.terms(study, key, "/annotations", guest.annotator)
    page = Page(address={"invitation": [key], "paper": [], "feedback": []}, terms={**terms, "invited": True})
    if GATE.was_owner(request.cookies):
        page["notices"] = [Notice(text=RESTARTED)]
    elif GATE.is_owners(request.cookies.get(GATE.owner_cookie, "")):
        back = Action(label="Overview", to="./")
        page["notices"] = [Notice(text="This is your blind queue. You are the dashboard's owner too.", action=back)]
    if guest.annotator in study.design.left_out:
        says = "The study's owner has closed your queue, so there is nothing more to do. Thank you."
        return Shown({**page, "message": Message(text=says, closed=True)})

    queue = advance(guest)
    places = {str(place + 1): place for place in range(len(queue.states))}
    practised = places.get(asked.get("feedback", ""))
    if practised is not None and (comparisons := feedback(guest, practised)):
        page["address"] = {"invitation": [key]}
        return Shown({**page, "message": _feedback(comparisons)})
    place = places.get(asked.get("paper", ""), queue.next_open)
    if place is None:
        return Shown({**page, "message": _finished(queue)})

    others = queue.states[:place] + queue.states[place + 1 :]
    done, skipped, lesson = others.count(DONE), others.count(SKIPPED), place + 1 if queue.practice[place] else None
    page["address"]["paper"], page["fresh"] = [str(place + 1)], queue.states == [OPEN]
    page["progress"] = Progress(
        position=place,
        papers=queue.papers,
        done=done,
        total=queue.papers - 1 - skipped,
        skipped=skipped,
        unit="papers done",
    )
    page["moves"] = {"next": _to(place + 2, lesson), "onward": _to(None, lesson)}
    if place:
        page["moves"]["previous"] = _to(place)
    page["ahead"] = [_to(number) for number in (place + 2, place) if str(number) in places]
    paper = study_sheets.blinded(study, blind.sheet_at(guest, place), place + 1)
    return Shown({**page, "stored": blind.exchange(guest, [], paper.summaries)}, paper)


def _to(paper: int | None, lesson: int | None = None) -> Address:
    """A letter stands for another system on each paper, so the choice of open summaries is dropped."""
    numbers = {"paper": paper, "feedback": lesson, "show": None, "enlarged": None}
    return {name: [str(number)] if number else [] for name, number in numbers.items()}


def _feedback(comparisons: Sequence[Comparison]) -> Message:
    return Message(
        title=f"You agree with the study's owner on {sum(one.agrees for one in comparisons)} of {len(comparisons)}",
        text="This was practice, and counts in no figure.",
        actions=[Action(label="Continue", to={"feedback": []})],
        feedback=[
            payloads.Comparison(subject=one.subject, text=one.text, own=one.own, owners=one.owners, agrees=one.agrees)
            for one in comparisons
        ],
    )


def _finished(queue: Queue) -> Message:
    if not queue.states:
        return Message(text="Every paper of this study has its raters, so there is nothing for you to do. Thank you.")
    counted = [state for state, practice in zip(queue.states, queue.practice, strict=True) if not practice]
    actions = [Action(label="Look through them again", to=_to(1))]
    if SKIPPED in queue.states:
        actions.append(Action(label="Go to the first skipped", to=_to(queue.states.index(SKIPPED) + 1)))
    says = f"Papers done: {counted.count(DONE):,}. Papers skipped: {counted.count(SKIPPED):,}."
    says += f" Practice papers: {sum(queue.practice)}." * any(queue.practice)
    return Message(title="Your queue is finished. Thank you.", text=says, actions=actions)
