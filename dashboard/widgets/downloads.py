"""Download buttons whose files are made on the click."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from functools import partial

import streamlit as st

from dashboard.widgets import notices, url
from engine.writers.documents import FORMATS, Document
from engine.writers.figures import Drawing, figure_file
from engine.writers.fonts import fonts_for
from engine.writers.subject import Subject
from engine.writers.tables import Table

_TABLES = {
    "booktabs": ("LaTeX for a paper", "-booktabs.tex"),
    "latex": ("Plain LaTeX", ".tex"),
    "markdown": ("Markdown", ".md"),
    "csv": ("CSV", ".csv"),
}
_SIGNS = {">=": "from", "<=": "up to", "!=": "not", ">": "over", "<": "under"}
_LONGEST_NAME = 150  # bytes; file systems take 255


def button(
    label: str,
    stem: str,
    suffix: str,
    make: Callable[[], bytes | Iterable[str]],
    about: object = "",
    usable: bool = True,
) -> None:
    """`about` goes into the file's name, as far as it fits."""

    def content() -> bytes:
        made = make()
        # Excel takes a CSV file for UTF-8 only if it opens with a byte-order mark.
        encoding = "utf-8-sig" if suffix == ".csv" else "utf-8"
        return made if isinstance(made, bytes) else "".join(made).encode(encoding, "backslashreplace")

    # Streamlit knows a large file by its name and a few samples, and could serve an earlier one again.
    name = "-".join(filter(None, [stem, _in_a_name(str(about)), f"{datetime.now():%Y%m%d-%H%M%S}"])) + suffix
    key = f"download-{stem}{suffix}"
    st.download_button(label, content, name, key=key, on_click="ignore", width="stretch", disabled=not usable)


def _in_a_name(text: str) -> str:
    for sign, word in _SIGNS.items():
        text = text.replace(sign, f" {word} ")
    plain = re.sub(r"[^\w.]+", "-", re.sub(r"(?<=\d),(?=\d)", "", text))
    return plain.encode()[:_LONGEST_NAME].decode(errors="ignore").strip("-.")


def pick_scale() -> int:
    return 100 if url.switch("Multiply scores by 100", "hundred") else 1


def report(
    stem: str,
    subject: Subject,
    names: Iterable[str],
    document: Callable[[bool], Document],
    drawings: Callable[[], Mapping[str, Drawing]],
) -> None:
    """Offers a report's tables in each format, and its figure. `document` is told whether they are for a paper."""
    _formats(stem, subject, lambda form: FORMATS[form](document(form == "booktabs")))
    figure(stem, subject, names, lambda: drawings()[stem])


def tables(stem: str, subject: Subject, shown: Sequence[Table], signatures: Sequence[str] = ()) -> None:
    """Offers tables as a page shows them, in each format."""
    records = [
        {"table": table.title, **dict(zip(table.rows[0], row, strict=True))}
        for table in shown
        for row in table.rows[1:]
    ]
    _formats(stem, subject, lambda form: FORMATS[form](Document(subject, shown, signatures, {}, records)))


def _formats(stem: str, subject: Subject, written: Callable[[str], Iterable[str]]) -> None:
    for pair in (("booktabs", "latex"), ("markdown", "csv")):
        with st.container(horizontal=True, gap="xsmall", width=380):
            for form in pair:
                button(_TABLES[form][0], stem, _TABLES[form][1], partial(written, form), subject)


def figure(
    stem: str, subject: Subject, names: Iterable[str], drawing: Callable[[], Drawing], title: str = "The figure"
) -> None:
    """`names` are the user's words in it, for which a PDF needs fonts."""
    refusal = font_refusal(subject, names)
    with st.container(horizontal=True, gap="xsmall", width=380):
        button(f"{title} as PDF", stem, ".pdf", lambda: figure_file(drawing(), "pdf"), subject, not refusal)
        button(f"{title} as SVG", stem, ".svg", lambda: figure_file(drawing(), "svg"), subject)
    if refusal:
        with st.container(width=380):
            notices.aside(refusal)


@st.cache_data(ttl=60, max_entries=16, show_spinner=False)  # so that a font which was installed since is found
def _refusal(text: str) -> str:
    return fonts_for(text).refusal


def font_refusal(subject: Subject, names: Iterable[str]) -> str:
    return _refusal(" ".join([str(subject), *names]))
