"""What other papers cite this one for: its citances, the sentences that they mean, and people's corrections."""

import streamlit as st

from dashboard.cached import NO_PAPERS, NothingYetError
from dashboard.widgets import citances, downloads, notices, url
from engine.citances.cited_papers import ListedPaper, cited_paper, datasets_by_citances, list_papers
from engine.citances.export import FORMATS, export_links
from engine.citances.linking import with_typed_citance
from engine.store.datasets import Scope, database_id, find_scope

_LISTED = 300  # papers on either side of the current one, in the picker


def show() -> None:
    datasets = datasets_by_citances()
    if not datasets:
        raise NothingYetError(NO_PAPERS)
    if not url.current():
        url.fill(url.left() | {"citance": None})  # the browser knows which was chosen
    if (asked := url.value("dataset")) and asked not in datasets:
        notices.error(f"There is no dataset “{asked}” here.")
    with st.container(horizontal=True, vertical_alignment="bottom", key="toolbar", gap="small"):
        dataset = url.choice("Dataset", "dataset", datasets, resets=["paper", "citance", "typed"], width=170)
        papers = _listed(find_scope(None, dataset, None))
        paper = _pick_paper(papers)
        url.fill({"dataset": dataset, "paper": paper.name})
        hint = "Type one, and press Enter"
        typed = url.text(
            "A citing sentence of your own", "typed", ["citance"], placeholder=hint, max_chars=2000
        ).strip()
        cited = cited_paper(paper.id)
        unlinked = bool(cited.paper.citances and not cited.links)
        if typed:
            cited = with_typed_citance(cited, typed)
        model = citances.pick_model(list(cited.links))
        if papers[0].citances:
            _export(dataset)
    if unlinked:
        notices.info("These citances are not linked yet. On the Data page, choose the citation task and press Run.")
    citances.show(cited, model, database_id())


@st.cache_resource(max_entries=4, show_spinner=False, hash_funcs={Scope: repr})
def _listed(scope: Scope) -> list[ListedPaper]:
    return list_papers(scope.dataset)


def _pick_paper(papers: list[ListedPaper]) -> ListedPaper:
    asked = url.value("paper")
    middle = next((index for index, paper in enumerate(papers) if paper.name == asked), 0)
    if asked and papers[middle].name != asked:
        notices.error(f"There is no paper “{asked}” in this dataset, so this is the first.")
    near = {paper.name: paper for paper in papers[max(0, middle - _LISTED) : middle + _LISTED]}
    titles = {name: f"{paper.title}  ·  {name}" if paper.title else name for name, paper in near.items()}
    return near[url.choice("Paper", "paper", list(near), titles.__getitem__, resets=["citance", "typed"])]


def _export(dataset: str) -> None:
    with st.popover("Export", icon=":material/download:"):
        st.caption("The whole dataset's links, gold answers and corrections.")
        downloads.button("JSON Lines", "links", ".jsonl", lambda: FORMATS["jsonl"](export_links(dataset)), dataset)
        downloads.button("CSV", "links", ".csv", lambda: FORMATS["csv"](export_links(dataset)), dataset)
