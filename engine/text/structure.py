"""Reads a summary's structure: which of its sentences are statements, and which are headings or chatter.

Whatever goes by sentence works on the statements, so that layout changes no result. The text itself never changes.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from engine.text.chatter import is_chatter
from engine.text.markdown import BLOCK_MARK, RULE, Emphasis, Line, lines_in, read_line, unmarked
from engine.text.sentences import Span
from engine.text.text import Text
from engine.text.thoughts import answer_span
from engine.text.tokens import STOP_WORDS
from engine.text.topics import is_general, makes_claim, only_introduces, stands_alone

_LABEL = re.compile(r"(?P<label>[^:]{1,100}?)\s?(?P<mark>:(?!\d|//)|\s[-–—]\s|—)[\s:]*+(?=\W*\w)")
_ORNAMENTS = re.compile(
    r"(?:[\s\u2600-\u27bf\u2b50\ufe0f\u200d\U0001f300-\U0001faff]|\d{1,2}[.)](?!\S))+"
)  # emoji, "2."
_ENDED = re.compile(r"[.!?:。！？][\"'”’)\]]*$")
_LONGEST_BARE_HEADING = 8  # words


class Statement(NamedTuple):
    """A sentence that says something about the paper. `text` has no marks and no run-in heading."""

    sentence: int  # its index among the summary's
    span: Span
    text: str
    offsets: Sequence[int]  # of the characters of `text` in the summary. A full stop that was added has none

    def locate(self, start: int, end: int) -> Span:
        """Returns the span of the summary that a span of `text` stands for."""
        last = len(self.offsets) - 1
        return self.offsets[min(start, last)], self.offsets[min(end - 1, last)] + 1


class Block(NamedTuple):
    """How a sentence is set: as a heading, in a list's item, or plainly. Only an item's first has a bullet."""

    heading: bool = False
    depth: int = 0  # 1 in a list, and 2 in a list within one
    bullet: str = ""
    chatter: bool = False


@dataclass(frozen=True)
class Structure:
    statements: Sequence[Statement]
    blocks: Sequence[Block]  # for each sentence
    marks: Sequence[Span]  # the characters that only lay the text out
    emphasis: Sequence[Emphasis]

    @cached_property
    def prose(self) -> Text:
        """The statements as a text of their own, with a sentence for each."""
        return Text.from_sentences(one.text for one in self.statements)

    def plain(self, summary: Text) -> "Structure":
        """Returns the summary's statements with no layout at all: whatever else it holds counts as marks."""
        kept = {at for one in self.statements for at in one.offsets}
        others = "".join(" " if at in kept or one.isspace() else "x" for at, one in enumerate(summary.content))
        marks = [run.span() for run in re.finditer("x+", others)]
        return Structure(self.statements, [Block()] * len(self.blocks), marks, ())

    def locate(self, start: int, end: int) -> Span:
        """Returns the span of the summary that a span within one sentence of `prose` stands for."""
        number = bisect_right(self.prose.spans, start, key=lambda span: span[0]) - 1
        first = self.prose.spans[number][0]
        return self.statements[number].locate(start - first, end - first)


@lru_cache(maxsize=256)
def structure_of(summary: Text) -> Structure:
    """Takes the sentences as they are stored, whoever divided them."""
    sentences = list(_set_sentences(summary))
    found = [_statement(one) for one in sentences]
    if not any(found):  # a title is all heading
        found = [_statement(one, as_title=True) for one in sentences]
    blocks = [Block(chatter=True)] * len(summary.spans)
    for one, statement in zip(sentences, found, strict=True):
        is_heading = (one.opens_line and one.line.kind == "heading") or not (statement or one.is_chatter)
        depth = 1 + one.is_indented if one.line.kind == "item" else 0
        blocks[one.index] = Block(is_heading, depth, one.line.bullet * one.opens_line, not (statement or is_heading))
    lines = [one.line for one in sentences if one.opens_line]
    rules = [line for line in lines_in(summary.content) if RULE.fullmatch(summary.content, *line)]
    return Structure(
        [statement for statement in found if statement],
        blocks,
        sorted([*rules, *(mark for line in lines for mark in line.marks)]),
        [one for line in lines for one in line.emphasis],
    )


@dataclass(frozen=True)
class _Sentence:
    """A sentence without its marks, and how it is set."""

    index: int
    text: str
    offsets: Sequence[int]
    line: Line
    opens_line: bool
    is_indented: bool
    heads_something: bool  # it has a line to itself, which is underlined or looks like a heading over prose

    @cached_property
    def is_chatter(self) -> bool:
        if not any(map(str.isalnum, self.text)) or is_chatter(self.text):
            return True
        return self.text.endswith(":") and only_introduces(self.text) and not is_general(self.text)

    @cached_property
    def emphasised(self) -> int:
        """How many of its characters, from the first on, are in bold or italics."""
        ends = [one.end for one in self.line.emphasis if one.start <= self.offsets[0] < one.end]
        return bisect_right(self.offsets, max(ends) - 1) if ends else 0

    @property
    def is_set_off(self) -> bool:
        is_marked = (self.opens_line and self.line.kind == "heading") or self.heads_something
        in_other_type = self.text.isupper() or self.emphasised >= len(self.text.rstrip(".: "))
        return is_marked or self.text.endswith(":") or (self.opens_line and in_other_type)


def _set_sentences(summary: Text) -> Iterator[_Sentence]:
    content, (first, last) = summary.content, answer_span(summary.content)
    within = [(index, max(start, first), min(end, last)) for index, (start, end) in enumerate(summary.spans)]
    lines = list(_by_line(content, [one for one in within if one[1] < one[2]]))
    for own, following in zip(lines, [*lines[1:], []], strict=False):
        start, end = own[0][1], own[-1][2]
        if RULE.fullmatch(content, start, end):
            continue
        line, opens_line = read_line(content, start, end), True
        is_indented = content[max(0, start - 2) : start] in ("  ", "\n\t", " \t", "\t\t")
        heads = len(own) == 1 and bool(following) and _heads(content, (start, end), following[0][1:], line)
        for index, *span in own:
            text, offsets = unmarked(content, span[0], span[1], line.marks)
            skipped = found.end() if (found := _ORNAMENTS.match(text)) else 0
            if text[skipped:]:
                yield _Sentence(index, text[skipped:], offsets[skipped:], line, opens_line, is_indented, heads)
                opens_line = False


def _by_line(content: str, sentences: Sequence[tuple[int, int, int]]) -> Iterator[list[tuple[int, int, int]]]:
    """Sentences that were given as a list have no line breaks between them, so a bullet or a # opens a line too."""
    count, previous, numbers = 0, 0, []
    for _, start, end in sentences:
        count += "\n" in content[previous:start] or bool(BLOCK_MARK.match(content, start))
        numbers.append(count)
        previous = end
    for _, own in groupby(zip(numbers, sentences, strict=True), key=lambda pair: pair[0]):
        yield [sentence for _, sentence in own]


def _heads(content: str, span: Span, following: Sequence[int], line: Line) -> bool:
    below = content[span[1] : following[1]].split("\n")[1:]
    if below and RULE.fullmatch(below[0]) and "`" not in below[0]:
        return True
    text = content[slice(*span)]
    is_bare = line.kind == "paragraph" and text[0].isupper() and text[-1].isalnum()
    return is_bare and bool(below) and len(text.split()) <= _LONGEST_BARE_HEADING and bool(_ENDED.search(below[-1]))


def _statement(sentence: _Sentence, as_title: bool = False) -> Statement | None:
    start = 0
    while length := _run_in_heading(sentence, start):
        start += length
    text, offsets = sentence.text[start:], sentence.offsets[start:]
    if sentence.is_chatter or is_chatter(text) or is_general(text):
        return None
    if not as_title and sentence.is_set_off and not makes_claim(text):
        return None
    if not as_title and (sentence.is_set_off or sentence.line.bullet) and not _ENDED.search(text):
        text = f"{text.rstrip(',;')}."  # as it would stand in prose
    return Statement(sentence.index, _span(offsets, sentence.line), text, offsets)


def _run_in_heading(sentence: _Sentence, start: int) -> int:
    """Returns the length of a label such as "Design: ", or 0. One that the rest cannot do without is no heading."""
    text, emphasised = sentence.text[start:], max(0, sentence.emphasised - start)
    if is_general(text[:emphasised]) and re.match(r" [A-Z]", text[emphasised:]):
        return emphasised + 1
    if not (found := _LABEL.match(text)):
        return 0
    label, rest = found["label"], text[found.end() :]
    is_emphasised = len(label) <= emphasised <= found.end()
    if found["mark"] != ":" and not is_emphasised:
        return 0
    if is_general(label) or is_chatter(label):
        return found.end()
    is_set_off = is_emphasised or label.isupper() or (sentence.opens_line and sentence.line.kind == "item")
    qualifies = label.lower().split()[0] in STOP_WORDS - {"the", "what", "why", "how", "who"}  # "In men:"
    return found.end() if is_set_off and not qualifies and not makes_claim(label) and stands_alone(rest) else 0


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
