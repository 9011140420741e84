"""Decides which of a summary's sentences say something about the paper, and what that is. In doubt, one does."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from engine.text.chatter import is_chatter, is_offer
from engine.text.headings import is_main_heading
from engine.text.layout import ENDED, SetSentence
from engine.text.markdown import Line
from engine.text.sentences import Span
from engine.text.topics import has_clause, is_general, makes_claim, only_introduces, says_of_whom, stands_alone

_LABEL = re.compile(r"(?P<label>[^:]{1,100}?)\s?(?P<mark>:(?!\d|//)|\s[-–—]\s|—)[\s:]*+(?=\W*\w)")
_LONGEST_FRAGMENT = 8  # words


class Statement(NamedTuple):
    """A sentence that says something about the paper. `text` has no marks and no run-in heading."""

    sentence: int  # its index among the summary's
    span: Span
    text: str
    offsets: Sequence[int]  # of the characters of `text` in the summary. A full stop that was added has none
    lead: SetSentence | None = None  # what it cannot be read without: the line over its list, or its table's header

    @property
    def claim(self) -> str:
        """The statement as it is checked: "Side effects: nausea." for an item, and a table's cells with their heads."""
        if self.lead is None:
            return self.text
        if self.lead.line.kind != "row":
            return f"{self.lead.text.rstrip(':')}: {self.text}"
        # An entailment model takes a true row for a false one unless it is worded as a sentence.
        (_, subject), *cells = zip(self.lead.text.split("|"), self.text.split("|"), strict=True)
        said = " and ".join(f"{head.strip()} was {cell.strip()}" for head, cell in cells if cell.strip())
        return f"For {subject.strip()}, {said.rstrip('.')}." if said else self.text

    def locate(self, start: int, end: int) -> Span:
        """Returns the span of the summary that a span of `text` stands for."""
        last = len(self.offsets) - 1
        return self.offsets[min(start, last)], self.offsets[min(end - 1, last)] + 1


Role = Statement | Literal["heading", "chatter"]


def roles_of(sentences: Sequence[SetSentence]) -> list[Role]:
    roles = list(_roles(sentences, is_title=False))
    return roles if any(isinstance(one, Statement) for one in roles) else list(_roles(sentences, is_title=True))


def _roles(sentences: Sequence[SetSentence], is_title: bool) -> Iterator[Role]:
    """A title is all heading, so how it is set says nothing."""
    parallel, over = _parallel(sentences), None
    for sentence in sentences:
        if over is not None and not sentence.is_under(over):
            over = None
        is_offered = over is not None and is_offer(over.text)
        role = "chatter" if is_offered else _role(sentence, sentence.index in parallel, is_title)
        if isinstance(role, Statement) and over is not None and _goes_on_from(over, sentence):
            role = role._replace(lead=over)
        if not is_offered and sentence.ends_line and (role == "heading" or sentence.text.endswith(":")):
            over = sentence
        yield role


def _role(sentence: SetSentence, needs_label: bool, is_title: bool) -> Role:
    start = 0
    while length := _run_in_heading(sentence, start, needs_label):
        start += length
    text, offsets = sentence.text[start:], sentence.offsets[start:]
    if not any(map(str.isalnum, text)) or is_chatter(sentence.text) or (start and is_chatter(text)):
        return "chatter"
    if text.endswith(":") and only_introduces(text) and not is_general(text):
        return "chatter"
    could_head = not start and not sentence.ends_item and not (sentence.ends_line and ENDED.search(text))
    if is_main_heading(text) or (is_general(text) and (sentence.is_set_off or could_head)):
        return "heading"
    if not is_title and sentence.is_set_off and not sentence.ends_item and not makes_claim(text):
        return "heading"
    if not is_title and (sentence.is_set_off or sentence.line.bullet) and not ENDED.search(text):
        text = f"{text.rstrip(',;')}."  # as it would stand in prose
    return Statement(sentence.index, _span(offsets, sentence.line), text, offsets)


def _run_in_heading(sentence: SetSentence, start: int, needs_label: bool) -> int:
    """Returns the length of a label such as "Design: ", or 0. One that the rest cannot do without is no heading."""
    text, emphasised = sentence.text[start:], max(0, sentence.emphasised - start)
    if is_general(text[:emphasised]) and re.match(r" [A-Z]", text[emphasised:]):
        return emphasised + 1
    if not (found := _LABEL.match(text)):
        return 0
    label, rest = found["label"], text[found.end() :]
    is_emphasised = len(label) <= emphasised <= found.end()
    if is_chatter(label):
        return found.end()
    if (found["mark"] != ":" and not is_emphasised) or not any(map(str.isalpha, rest)):
        return 0
    if is_general(label):
        return found.end()
    is_set_off = is_emphasised or label.isupper() or (sentence.opens_line and sentence.line.kind == "item")
    is_needed = needs_label or says_of_whom(label, rest) or makes_claim(label) or not stands_alone(rest)
    return found.end() if is_set_off and not is_needed else 0


def _parallel(sentences: Sequence[SetSentence]) -> Collection[int]:
    """Returns the sentences that differ from another only in their labels and numbers, as a trial's arms do."""
    rests = {
        one.index: re.sub(r"[\d\W]+", " ", one.text[found.end() :])
        for one in sentences
        if (found := _LABEL.match(one.text))
    }
    counts = Counter(rests.values())
    return {index for index, rest in rests.items() if counts[rest] > 1}


def _goes_on_from(over: SetSentence, sentence: SetSentence) -> bool:
    """Whether it is a row under its table's header, or an item that is a fragment under words that say of what."""
    text = sentence.text
    if "row" in (over.line.kind, sentence.line.kind):
        return over.line.kind == sentence.line.kind and over.text.count("|") == text.count("|")
    is_unfinished = text.split()[0].islower() or not ENDED.search(text)
    is_fragment = is_unfinished and len(text.split()) <= _LONGEST_FRAGMENT and not has_clause(text)
    return sentence.opens_line and is_fragment and not (only_introduces(over.text) or is_chatter(over.text))


def _span(offsets: Sequence[int], line: Line) -> Span:
    """A quote of "**Drug** X" has both its marks, and one of "**Drug X**" has neither."""
    first, last = offsets[0], offsets[-1] + 1
    for one in line.emphasis:
        width = 2 if one.tag == "strong" else 1
        if one.start + width == first and one.end < last:
            first = one.start
        elif one.end - width == last and one.start > first:
            last = one.end
    return first, last
