"""What a study asks of its annotators."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from engine.errors import UserError
from engine.labels.questions import Question
from engine.labels.taxonomy import ANY, NO_ERRORS, TYPES, LabelType
from engine.labels.taxonomy_file import MAX_TYPES
from engine.names import check_name
from engine.readers.decoding import decoded, lines_of
from engine.readers.files import File, reporting, stop
from engine.text import Text
from engine.text.structure import Structure, structure_of

REFERENCE_MODES = ("shown", "hidden", "none")
MAX_RATINGS = 6
MAX_QUESTIONS = 12
MAX_PRACTICE = 20
MAX_GUIDELINES = 50_000

CLAIMS = Question("Supported", "yes-no", "sentence", "Does the paper support all that this sentence says?")


@dataclass(frozen=True)
class Design:
    """What a study shows, what it asks, and whose answers count.

    The reference is `shown` beside the summaries, `hidden` among them, or left out. Each of the `ratings` is a scale
    from 1 to 5. A study checks claims when it has a question about sentences, such as CLAIMS.
    """

    raters: int = 2
    seed: int = 0
    reference: str = "shown"
    guidelines: str = ""
    types: tuple[LabelType, ...] = tuple(TYPES.values())
    ratings: tuple[str, ...] = ()
    best: bool = False
    uniform_case: bool = False
    plain_text: bool = False  # only the statements are shown, with no headings, lists, emphasis or chatter
    suggestions: bool = False
    model_verdicts: bool = False  # whether annotators who mark errors see what the entailment model finds
    questions: tuple[Question, ...] = ()
    questions_only: bool = False
    sentences: int | None = None  # how many of a summary's are asked about, if not all
    practice: int = 0  # papers, which come first and count in no figure
    left_out: tuple[str, ...] = ()  # raters

    def __post_init__(self) -> None:
        if self.raters < 1 or self.seed < 0:
            raise UserError("A study needs at least one rater a paper, and a seed of 0 or more.")
        if self.reference not in REFERENCE_MODES:
            raise UserError(f"The reference is one of: {', '.join(REFERENCE_MODES)}.")
        if len(self.guidelines) > MAX_GUIDELINES or len(self.ratings) > MAX_RATINGS or len(self.types) > MAX_TYPES:
            raise UserError(
                f"A study can have {MAX_GUIDELINES:,} characters of guidelines, "
                f"{MAX_RATINGS} ratings and {MAX_TYPES} types."
            )
        if not any(kind.error for kind in self.types):
            raise UserError("The taxonomy has no type of error.")
        if len(self.questions) > MAX_QUESTIONS or not 0 <= self.practice <= MAX_PRACTICE:
            raise UserError(f"A study can have {MAX_QUESTIONS} questions and {MAX_PRACTICE} practice papers.")
        _check_names("question", (ANY, *self.ratings, *(question.name for question in self.questions)))
        _check_names("type", (NO_ERRORS, ANY, *(kind.name for kind in self.types)))
        self._check_what_is_asked()

    def _check_what_is_asked(self) -> None:
        if self.sentences is not None and (self.sentences < 1 or not self.checks_claims):
            raise UserError("A sample of sentences holds at least one, and is for a study that checks claims.")
        if self.marks_errors:
            return
        if not self.all_questions:
            raise UserError("The study would ask nothing. Give it a question.")
        if self.best or self.suggestions or self.model_verdicts or self.types != tuple(TYPES.values()):
            raise UserError(
                "Types of error, suggestions, a model's verdicts and a choice of the best summary are for a study in "
                "which people mark errors. To compare summaries in this one, ask for a preference."
            )

    @property
    def all_questions(self) -> dict[str, Question]:
        """The ratings and the other questions, by name."""
        return {question.name: question for question in (*map(Question, self.ratings), *self.questions)}

    @property
    def checks_claims(self) -> bool:
        return any(question.about == "sentence" for question in self.questions)

    @property
    def marks_errors(self) -> bool:
        """Whether annotators mark errors in the reader. Otherwise they get one question at a time."""
        return not (self.questions_only or self.checks_claims)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        types = tuple(map(LabelType.from_json, stored["types"]))
        questions = tuple(map(Question.from_json, stored.get("questions", ())))
        names = {field: tuple(stored.get(field, ())) for field in ("ratings", "left_out")}
        return cls(**{**stored, **names, "types": types, "questions": questions})

    def layout(self, summary: Text) -> Structure:
        structure = structure_of(summary)
        return structure.plain(summary) if self.plain_text else structure

    def shown(self, summary: Text) -> Text:
        """A summary as annotators are sent it. One character stands for one, so offsets hold."""
        characters = list(re.sub(r"\s", " ", summary.content))
        for start, end in self.layout(summary).marks if self.plain_text else ():
            characters[start:end] = " " * (end - start)
        return Text("".join(one.lower()[0] if self.uniform_case else one for one in characters), summary.spans)


def _check_names(kind: str, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        check_name(kind, name)
        if name.casefold() in seen:
            raise UserError(f"The {kind} {name!r} is taken. Give each a name of its own.")
        seen.add(name.casefold())


def read_guidelines(files: Iterable[File]) -> str:
    texts = []
    for file in files:
        with reporting(file.name, stop):
            texts += lines_of(decoded(file, 2**20))
    return "\n".join(texts).strip()
