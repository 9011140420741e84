"""Puts people's answers and labels, and a study's design, into words."""

from collections.abc import Sequence

from engine.labels.questions import Question, Value
from engine.labels.reviews import Label
from engine.labels.taxonomy import NO_ERRORS, Taxonomy, has_error
from engine.studies.design import Design


def answer_in_words(question: Question, value: Value, summaries: Sequence[str] = ()) -> str:
    """Words an answer. `summaries` names the two of a preference."""
    if question.kind == "preference":
        return {"first": summaries[0], "second": summaries[1], "tie": "No difference"}[str(value)]
    if question.kind == "yes-no":
        return "Yes" if value else "No"
    if question.kind == "choice":
        return str(value)
    return f"{value:g}: {question.wording[value]}" if value in question.wording else f"{value:g}"


def labels_in_words(labels: Sequence[Label], taxonomy: Taxonomy) -> list[str]:
    """Words a finished review's labels, one to a line."""
    lines = [] if has_error(taxonomy, (label.type for label in labels)) else [NO_ERRORS]
    for label in labels:
        severity = f" ({label.severity})" if label.severity else ""
        lines.append(f"{label.type}{severity}: “{label.quote}” {label.note}".strip())
    return lines


def design_in_words(design: Design) -> list[str]:
    """Describes what annotators do and see, one thing to a line."""
    lines = []
    if design.marks_errors:
        lines.append(f"Errors to mark: {', '.join(kind.name for kind in design.types)}.")
    for question in design.all_questions.values():
        subject = "pairs of summaries" if question.kind == "preference" else f"each {question.about}"
        points = "".join(f"; {point} is {words}" for point, words in question.wording.items())
        lines.append(f"{question.name}, about {subject} ({question.expected}{points}). {question.prompt}".strip())
    optional = {
        f"Up to {design.sentences} sentences of each summary are asked about.": design.sentences,
        "Each paper's best summary is chosen.": design.best,
        "Summaries are shown in lower case.": design.uniform_case,
        "Summaries are shown as plain text.": design.plain_text,
        "Suggested errors are shown.": design.suggestions,
        "A model's verdicts are shown.": design.model_verdicts,
        f"Practice papers: {design.practice}.": design.practice,
    }
    lines += [line for line, holds in optional.items() if holds]
    return [*lines, f"Reference: {design.reference}. Raters a paper: {design.raters}. Seed: {design.seed}."]
