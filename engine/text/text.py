"""An immutable text with the offsets of its sentences and sections."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from engine.text.sentences import Span, split
from engine.text.summary_sentences import split_summary

# Neither SQLite nor PostgreSQL can hold these. One character replaces one, so offsets stand.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Heading(NamedTuple):
    title: str
    depth: int = 1


class Section(NamedTuple):
    """A heading, and the index of the sentence that it stands before."""

    title: str
    depth: int
    first: int


@dataclass(frozen=True)
class Text:
    """Offsets are `[start, end)` in code points into `content`. Headings stand beside the content, not in it."""

    content: str = ""
    spans: tuple[Span, ...] = ()
    sections: tuple[Section, ...] = ()

    @classmethod
    def of(cls, content: str) -> Self:
        """Finds the sentences of a string, which is kept as it is."""
        content = storable(content)
        return cls(content, tuple(split(content)))

    @classmethod
    def of_lines(cls, content: str) -> Self:
        """The same, where a line break also ends a sentence, as it does in ROUGE-Lsum's input."""
        content = storable(content)
        lines = re.finditer(r"[^\n]+", content)
        return cls(content, tuple((line.start() + s, line.start() + e) for line in lines for s, e in split(line[0])))

    @classmethod
    def of_summary(cls, content: str) -> Self:
        """The same, where Markdown's marks neither end a sentence nor hide its end."""
        content = storable(content)
        return cls(content, tuple(split_summary(content)))

    @classmethod
    def from_sentences(cls, sentences: Iterable[str]) -> Self:
        """Joins sentences with spaces, and keeps their boundaries as given."""
        kept = [storable(sentence.strip()) for sentence in sentences if sentence.strip()]
        spans, start = [], 0
        for sentence in kept:
            spans.append((start, start + len(sentence)))
            start += len(sentence) + 1
        return cls(" ".join(kept), tuple(spans))

    @classmethod
    def from_blocks(cls, blocks: Iterable[str | Heading]) -> Self:
        """Joins paragraphs with blank lines. A heading with nothing under it is dropped."""
        paragraphs: list[str] = []
        spans: list[Span] = []
        sections: list[Section] = []
        waiting: list[Heading] = []
        offset = 0
        for block in blocks:
            if isinstance(block, Heading):
                waiting = [heading for heading in waiting if heading.depth < block.depth] + [block]
            elif paragraph := storable(" ".join(block.split())):
                sections += [Section(storable(title), depth, len(spans)) for title, depth in waiting]
                waiting = []
                spans += [(offset + start, offset + end) for start, end in split(paragraph)]
                paragraphs.append(paragraph)
                offset += len(paragraph) + 2
        return cls("\n\n".join(paragraphs), tuple(spans), tuple(sections))

    @classmethod
    def joined(cls, parts: Iterable[tuple[str, "Text"]]) -> Self:
        """Texts one after another, each under its heading if it has one, with their own sections beneath."""
        contents: list[str] = []
        spans: list[Span] = []
        sections: list[Section] = []
        offset = 0
        for heading, part in parts:
            if part:
                sections += [Section(storable(heading), 1, len(spans))] if heading else []
                nested = bool(heading) and bool(part.sections) and part.sections[0].first == 0
                sections += [Section(s.title, s.depth + nested, s.first + len(spans)) for s in part.sections]
                spans += [(offset + start, offset + end) for start, end in part.spans]
                contents.append(part.content)
                offset += len(part.content) + 2
        return cls("\n\n".join(contents), tuple(spans), tuple(sections))

    @cached_property
    def sentences(self) -> list[str]:
        return [self.content[start:end] for start, end in self.spans]

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.content.encode()).hexdigest()

    def __bool__(self) -> bool:
        return bool(self.spans)


def storable(string: str) -> str:
    """Replaces NUL and lone surrogates with U+FFFD."""
    return _UNSTORABLE.sub("\ufffd", string)
