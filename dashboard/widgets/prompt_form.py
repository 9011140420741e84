"""The form in which a person rewords a configured system's prompt. It never takes a server's address or a key."""

from collections.abc import Collection
from itertools import count

import streamlit as st

from dashboard.widgets import notices
from engine.hashing import digest
from engine.names import told_apart
from engine.systems.edited_prompts import EditedPrompt, editable_systems
from engine.systems.prompted import instruction
from engine.text.tasks import Task


def edited_prompt(task: Task, taken: Collection[str] = ()) -> EditedPrompt | None:
    """Returns the prompt once it is submitted. The name that is offered for it is none of `taken`."""
    systems = editable_systems(task)
    if not systems:
        notices.aside("No chat model is set up for this task. Name one in the settings file: see docs/chat-models.md.")
        return None
    name = st.selectbox("Start from", list(systems), format_func=told_apart(systems).__getitem__, key="prompt-of")
    system, key = systems[name], f"draft-prompt-{digest([name, task.name])[:12]}"
    names = (f"edit-{number}" for number in count(1))
    free = next(one for one in names if system.with_prompts(one, "").name not in taken)
    with st.form("prompt", border=False):
        usual = system.preset.get("prompt") or instruction(task)
        prompt = st.text_area("Prompt", usual, 150, key=key)
        st.caption("The paper goes where it says {source}.")
        role = st.text_area("System prompt (optional)", system.preset.get("system_prompt", ""), 68, key=f"{key}-role")
        title = st.text_input("Name of this prompt", free, width=260)
        if st.form_submit_button("Try it on its server" if system.remote else "Try it", type="primary"):
            return EditedPrompt(name, title.strip(), prompt, role)
    return None
