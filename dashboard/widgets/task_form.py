"""The Data page's form that adds a task of the user's own."""

from collections.abc import Sequence

import streamlit as st

from dashboard.widgets import notices
from dashboard.widgets.importers import pick_dataset
from engine.store.datasets import Dataset
from engine.store.tasks import add_task, part_names


def show(datasets: Sequence[Dataset]) -> None:
    if not datasets:
        notices.aside("Add papers first.")
        return
    by_name = {dataset.name: dataset for dataset in datasets}
    with st.container(horizontal=True):
        dataset = pick_dataset("For the dataset", list(by_name), "task")
        name = st.text_input("The task’s name", placeholder="headline", width=190).strip()
    parts = _parts(by_name[dataset])
    with st.container(horizontal=True):
        source = st.selectbox("Summarise the", parts, width=190)
        others = [part for part in parts if part != source]
        reference = st.selectbox("Score against the", others, index=None, placeholder="no reference", width=190)
        sentences = st.number_input("Sentences", 1, 1000, 3, width=130)
    if st.button("Add the task", type="primary", disabled=not name):
        add_task(dataset, name, source, reference, sentences=sentences)
        st.session_state["task-added"] = f"{dataset} has the task {name}. Choose “Run systems” to summarise for it."
        st.rerun()
    if added := st.session_state.pop("task-added", None):
        notices.info(added)


@st.cache_resource(max_entries=8, show_spinner=False, ttl=60)
def _parts(dataset: Dataset) -> list[str]:
    return part_names(dataset.id)
