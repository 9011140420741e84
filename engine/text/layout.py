"""How each sentence of a summary is set on its line: under a bullet, in bold, over a list."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from engine.text.markdown import BLOCK_MARK, RULE, Line, read_line, unmarked
from engine.text.sentences import Span
from engine.text.text import Text
from engine.text.thoughts import answer_span

ENDED = re.compile(r"[.!?:。！？][\"'”’)\]]*$")

_ORNAMENTS = re.compile(r"(?:[\s\u2600-\u27bf\u2b50\ufe0f\u200d\U0001f300-\U0001faff]|\d{1,2}[.)](?!\S))+")
_LONGEST_BARE_HEADING = 8  # words


@dataclass(frozen=True)
class SetSentence:
    """A sentence without its marks, and without the emoji or the number before it."""

    index: int
    text: str
    offsets: Sequence[int]
    line: Line
    opens_line: bool
    is_indented: bool
    looks_like_heading: bool  # it has a line to itself, which is underlined, or short and unstopped over prose
    in_leaf: bool  # a list's item that has nothing under it
    ends_line: bool

    @property
    def ends_item(self) -> bool:
        """Whether it closes a leaf, and so has nothing to head."""
        return self.in_leaf and self.ends_line

    @cached_property
    def emphasised(self) -> int:
        """How many of its characters, from the first on, are in bold or italics."""
        ends = [one.end for one in self.line.emphasis if one.start <= self.offsets[0] < one.end]
        return bisect_right(self.offsets, max(ends) - 1) if ends else 0

    @property
    def is_set_off(self) -> bool:
        is_marked = (self.opens_line and self.line.kind == "heading") or self.looks_like_heading
        in_other_type = self.text.isupper() or self.emphasised >= len(self.text.rstrip(".: "))
        return is_marked or self.text.endswith(":") or (self.opens_line and in_other_type)

    def is_under(self, other: "SetSentence") -> bool:
        """Whether it is in a list or a table that an earlier sentence could head."""
        is_listed = self.line.kind in ("item", "row") and self.is_indented >= other.is_indented
        return is_listed and not _of_one_list(self, other)


class _Placed(NamedTuple):
    """A line, with the numbers and spans of its sentences."""

    line: Line
    span: Span
    is_indented: bool
    sentences: Sequence[tuple[int, Span]]


def set_sentences(summary: Text) -> Iterator[SetSentence]:
    """Leaves out thoughts, rules, and sentences that are all marks."""
    content, lines = summary.content, list(_lines(summary))
    for before, own, after in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        if RULE.fullmatch(content, *own.span):
            continue
        heads = len(own.sentences) == 1 and after is not None and _looks_like_heading(content, own, after)
        is_leaf, opens_line = bool(own.line.bullet) and _has_nothing_under(before, own, after), True
        for index, span in own.sentences:
            text, offsets = unmarked(content, *span, own.line.marks)
            skipped = found.end() if (found := _ORNAMENTS.match(text)) else 0
            if text[skipped:]:
                yield SetSentence(
                    index,
                    text[skipped:],
                    offsets[skipped:],
                    own.line,
                    opens_line=opens_line,
                    is_indented=own.is_indented,
                    looks_like_heading=heads,
                    in_leaf=is_leaf,
                    ends_line=span[1] == own.span[1],
                )
                opens_line = False


def _lines(summary: Text) -> Iterator[_Placed]:
    """Sentences that were given as a list have no line breaks between them, so a bullet or a # opens a line too."""
    content, (first, last) = summary.content, answer_span(summary.content)
    count, previous, numbered = 0, 0, []
    for index, span in enumerate(summary.spans):
        start, end = max(span[0], first), min(span[1], last)
        if start < end:
            count += "\n" in content[previous:start] or bool(BLOCK_MARK.match(content, start))
            numbered.append((count, index, (start, end)))
            previous = end
    for _, own in groupby(numbered, key=lambda one: one[0]):
        sentences = [(index, span) for _, index, span in own]
        start, end = sentences[0][1][0], sentences[-1][1][1]
        is_indented = content[max(0, start - 2) : start] in ("  ", "\n\t", " \t", "\t\t")
        yield _Placed(read_line(content, start, end), (start, end), is_indented, sentences)


def _looks_like_heading(content: str, own: _Placed, after: _Placed) -> bool:
    below = content[own.span[1] : after.sentences[0][1][1]].split("\n")[1:]
    if below and RULE.fullmatch(below[0]) and "`" not in below[0]:
        return True
    text = content[slice(*own.span)]
    is_bare = own.line.kind == "paragraph" and text[0].isupper() and text[-1].isalnum()
    return is_bare and bool(below) and len(text.split()) <= _LONGEST_BARE_HEADING and bool(ENDED.search(below[-1]))


def _has_nothing_under(before: _Placed | None, item: _Placed, after: _Placed | None) -> bool:
    if after is None or _of_one_list(item, after) or after.is_indented < item.is_indented:
        return True
    closes_list = before is not None and _of_one_list(before, item) and not (after.is_indented or after.line.bullet)
    return closes_list or after.line.kind == "heading"


def _of_one_list(one: _Placed | SetSentence, other: _Placed | SetSentence) -> bool:
    bullets = one.line.bullet, other.line.bullet
    return all(bullets) and bullets.count("•") != 1 and one.is_indented == other.is_indented
