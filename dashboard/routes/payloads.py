"""The JSON that the reader gets. `make lint` checks the browser's code against these types too."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, Required, TypedDict

from engine.labels.questions import Value

Address = dict[str, list[str]]  # a URL's parameters. As a change to an address, an empty list drops one
Span = tuple[int, int]  # [start, end) in code points
Run = tuple[str, bool]  # some text, and whether it is marked as differing


class Section(TypedDict):
    title: str
    depth: int
    first: int


class Block(TypedDict):
    """How a sentence is set."""

    heading: bool
    depth: int  # in lists
    bullet: str
    chatter: bool


class Emphasis(TypedDict):
    start: int
    end: int
    tag: str


class Layout(TypedDict):
    blocks: list[Block]  # for each sentence
    hidden: Sequence[Span]
    emphasis: list[Emphasis]


class Text(TypedDict):
    number: int  # among the paper's references; else 0
    content: str
    spans: Sequence[Span]
    sections: list[Section]
    hits: Sequence[Span]  # of the phrase that is searched for
    layout: NotRequired[Layout]  # of a written summary


class Maker(TypedDict):
    kind: Literal["person", "rule", "model"]
    name: str


class Finding(TypedDict):
    """Whatever marks a text: a label, a suggestion or a verdict."""

    target: str  # summary, source or reference
    text: int  # that text's number
    start: int
    end: int
    type: str  # of the label that accepting it would make, or ""
    severity: str | None
    maker: Maker
    reason: str
    evidence: Sequence[int]  # sentences of the source, the best first


class Claim(Finding):
    """A sentence beside its evidence. It has no verdict until a model has checked it."""

    index: int
    verdict: str | None
    support: float | None
    copied: bool
    runs: list[Run]
    quotes: list[list[Run]]  # the sentences of `evidence`


class Checked(TypedDict):
    claims: list[Claim]
    support: float | None
    model: str
    notes: Sequence[str]
    findings: list[Finding] | None  # the rules' and the model's suggestions, in place of the card's own


class Checker(TypedDict):
    state: Literal["here", "absent", "remote", "unusable"]
    says: str
    size: NotRequired[str]


class Checks(TypedDict):
    checker: Checker
    cards: dict[str, Checked]  # by key


class Subject(TypedDict):
    """A question about one summary, one of its sentences, or two summaries."""

    question: str
    summary: int
    sentence: int | None
    other: int | None


class Option(TypedDict):
    value: Value
    label: str
    words: str
    key: str


class Asked(Subject):
    prompt: str
    options: list[Option]  # none where any number will do
    low: float | None
    high: float | None
    required: bool
    evidence: Sequence[int] | None  # for a sentence
    opinions: list[str]  # the raters' answers, which only the owner gets


class Answer(Subject):
    value: Value


class Rater(TypedDict):
    done: bool
    said: str
    answers: list[Answer]


class Card(TypedDict, total=False):
    """A reference, a summary, or a rater's view of one."""

    key: Required[str]  # it differs where the name or the text does
    name: Required[str]
    colour: Required[str]
    glyph: Required[str]
    alignment: Required[Sequence[int | None]]
    findings: Required[list[Finding]]
    text: Text
    short: str
    summary: int  # an id or a blind handle, if it can be labelled
    optional: bool  # the paper is finished without a verdict on it
    reference: bool
    ceiling: bool
    rater: Rater
    remark: str
    copied: list[bool]
    novel: Sequence[Span]
    read_until: int | None
    scores: dict[str, float]


class Paper(TypedDict):
    id: str  # within its list
    name: str
    title: str
    part: str
    source: Text
    metadata: dict[str, str]
    unmarked: bool  # where a summary comes from can give its system away
    checkable: bool
    cards: list[Card]
    questions: list[Asked]


class LabelType(TypedDict):
    name: str
    key: str
    meaning: str
    targets: Sequence[str]
    error: bool


class Terms(TypedDict, total=False):
    """Where a list's labels go, and what may and must be done in it."""

    database: Required[str]
    route: Required[str]  # "" stores nothing
    types: Required[list[LabelType]]  # with none, questions are asked one at a time
    max_note: Required[int]
    whole: bool  # a paper is finished as a whole, and not summary by summary
    annotator: str  # a queue's, whose papers can be skipped
    invited: bool
    guidelines: str
    best: bool


class Progress(TypedDict):
    """The work on a list's other papers. The browser adds that on the open one."""

    position: int | None
    papers: int
    done: int
    total: int
    skipped: int
    unit: str


class Action(TypedDict):
    label: str
    to: Address | str  # a change of address, or a link


class Notice(TypedDict):
    text: str
    error: NotRequired[bool]
    action: NotRequired[Action]


class Comparison(TypedDict):
    subject: str
    text: str
    own: list[str]
    owners: list[str]
    agrees: bool


class Message(TypedDict, total=False):
    title: str
    text: Required[str]
    actions: list[Action]
    feedback: list[Comparison]
    closed: bool  # it takes the place even of an open paper


class Control(TypedDict):
    group: str  # the button that it stands behind, or ""
    kind: Literal["choice", "choices", "text", "addition"]
    name: str  # of its parameter
    label: str
    hint: str
    options: list[tuple[str, str]]
    chosen: list[str]
    resets: Sequence[str]


class Sought(TypedDict):
    """The label that a link leads to. A verdict of no errors has no start."""

    label: str
    summary: int
    annotator: str
    target: str | None
    start: int | None


class Page(TypedDict, total=False):
    """What one address of a list shows: a paper or a message."""

    address: Required[Address]  # a change that makes the address name what is shown
    key: str  # the paper's digest. The paper is left out for a browser that has it
    paper: Paper
    message: Message
    terms: Terms
    stored: Mapping[str, Any]  # the labels and reviews of its summaries, as a save is answered
    progress: Progress
    moves: dict[str, Address]  # previous, next, and onward to what is still to do
    ahead: list[Address]  # what may be fetched before it is asked for
    pending: bool  # more summaries will come
    fresh: bool  # the annotator has not begun
    preferred: list[str]  # the summaries to open
    sought: Sought
    notices: list[Notice]
    controls: list[Control]
    emphasised: list[str]  # the groups of controls that narrow the list
