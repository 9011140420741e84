"""Reads a summary's structure: which of its sentences are statements, and which are headings or chatter.

Whatever goes by sentence works on the statements, so that layout changes no result. The text itself never changes.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from engine.text.layout import set_sentences
from engine.text.markdown import RULE, Emphasis, lines_in
from engine.text.sentences import Span
from engine.text.statements import Statement, roles_of
from engine.text.text import Text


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
        leads = [one.lead for one in self.statements if one.lead]
        kept = {at for one in self.statements for at in one.offsets} | {at for one in leads for at in one.offsets}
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
    sentences = list(set_sentences(summary))
    roles = roles_of(sentences)
    blocks = [Block(chatter=True)] * len(summary.spans)
    for one, role in zip(sentences, roles, strict=True):
        is_heading = role == "heading" or (one.opens_line and one.line.kind == "heading")
        depth = 1 + one.is_indented if one.line.kind == "item" else 0
        blocks[one.index] = Block(is_heading, depth, one.line.bullet * one.opens_line, role == "chatter")
    lines = [one.line for one in sentences if one.opens_line]
    # A rule that is stored as a sentence stays in sight, since a study may ask about it.
    rules = [line for line in {*lines_in(summary.content)} - {*summary.spans} if RULE.fullmatch(summary.content, *line)]
    return Structure(
        [role for role in roles if isinstance(role, Statement)],
        blocks,
        sorted([*rules, *(mark for line in lines for mark in line.marks)]),
        [one for line in lines for one in line.emphasis],
    )
