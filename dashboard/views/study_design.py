"""What a study asks. Its guidelines can be corrected here, and it can be deleted until somebody has answered."""

import streamlit as st

from dashboard.widgets import notices, url
from engine.studies.design import MAX_GUIDELINES
from engine.studies.management import delete_study, has_judgements, set_guidelines
from engine.studies.study import Study
from engine.studies.wording import design_in_words


def show(study: Study) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Guidelines", anchor=False)
        with st.form(f"guidelines-{study.id}", border=False):
            text = st.text_area("What annotators read first", study.design.guidelines, 380, MAX_GUIDELINES)
            saving = st.form_submit_button("Save the guidelines", type="primary")
        if saving:
            set_guidelines(study, text)
            notices.info("Saved. Annotators see them from their next paper on.")
    with right:
        st.subheader("What it asks", anchor=False)
        for line in design_in_words(study.design):
            st.text(line)
        st.subheader("Delete", anchor=False)
        if has_judgements(study):
            notices.aside("The study holds people's labels or answers, so it cannot be deleted.")
            return
        with st.popover("Delete the study"):
            notices.aside("Nobody has labelled anything in it. Its guidelines go with it, and its links stop working.")
            deleting = st.button("Delete it", type="primary")
    if deleting:
        delete_study(study)
        url.go("studies", {})
