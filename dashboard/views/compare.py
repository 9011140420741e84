"""One paper at a time: its source, its reference and the systems' summaries, to read and to label."""

from dashboard import followed
from dashboard.cached import NO_PAPERS, NothingYetError
from dashboard.widgets import embedded, url
from engine.reports.paper_view import place_of
from engine.store.datasets import scopes


def show() -> None:
    """The reader has its own toolbar and address, so this page's parameters may be long out of date."""
    if not scopes():
        raise NothingYetError(NO_PAPERS)
    if (label := url.value("label")) and (place := place_of(label)) and place.study:
        settling = {"study": place.study, "view": "Disagreements", "summary": str(place.summary_id), "label": label}
        url.go("studies", settling, replace=True)
    embedded.mount(
        "reader/embedded",
        "reader",
        {"route": "/api/compare", "sent": {"tab": [url.tab()]}, "followed": followed.of(url.tab())},
    )
