"""Finds the Markdown in a line of a summary, by its offsets, so that the text itself need not change."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple

from engine.text.sentences import Span

MATH = re.compile(r"(\$(?=[^\s\d$])[^$\n]{1,200}(?<=\S)\$)")
# The star of HLA-B*57:01 is no emphasis. The group is what stays as it is: code, and a letter in italics, as in *R*2.
STAR_BEFORE_NUMBER = re.compile(r"(`[^`\n]*`|(?<!\w)\*\w\*)|(?<=[^\W_])\*(?=\d)")

BLOCK_MARK = re.compile(r"(?:#{1,6}|[-*+•◦▪‣●–—]|\d{1,2}[.)])\s+(?=\S)|>\s+(?=[^\d\s.])")
# A thematic break, a heading's underline, the line under a table's header, or a code fence.
RULE = re.compile(r"\s*+(?:(?:[-*_=|:—─]\s*+){3,}+|(?:```|~~~)[\w-]*\s*)")

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_INLINE_MARK = re.compile(r"[*_\\|`]|\]\(")
_BULLET = re.compile(r"^[•◦▪‣●–—](?=\s)")
# Prose that Markdown would take for a block: "> 50% died", "1984. It…", and "# patients", where # masks a number.
_NO_BLOCK = re.compile(r"^(?:>(?!\s+[^\d\s.])|\d(?=\d\d)|#(?=\s+[a-z%]))")
_GLUED_CLOSING = re.compile(r"(?<=\w)[:：.](?=\*\*\w)")  # "**Design:**Mice", which CommonMark leaves open
_LINK = re.compile(r"(\[)[^\[\]]{1,300}(\]\(https?://[^\s()]{1,500}\))")
_CODE = re.compile(r"(?<![`\w])(`)[^`']{1,100}(`)(?![`\w])")
_ROW = re.compile(r"(\|\s*+).*[^\s|](\s*\|)")
_MASK = "x"


class Emphasis(NamedTuple):
    """Its span takes in its marks."""

    start: int
    end: int
    tag: Literal["strong", "em"]


class Line(NamedTuple):
    """`marks` are the characters that only lay the line out."""

    kind: Literal["paragraph", "heading", "item", "row"] = "paragraph"
    bullet: str = ""  # of an item: its number, or •
    marks: Sequence[Span] = ()
    emphasis: Sequence[Emphasis] = ()


def lines_in(content: str, start: int = 0, end: int = sys.maxsize) -> list[Span]:
    """Returns the lines that are not blank, without the white space at their ends."""
    return [line.span() for line in _LINE.finditer(content, start, end)]


def unmarked(content: str, start: int, end: int, marks: Sequence[Span]) -> tuple[str, Sequence[int]]:
    """Returns a span's text without its marks and with single spaces, and the offset of each character."""
    text = content[start:end]
    if not marks and " ".join(text.split()) == text:
        return text, range(start, end)
    hidden = {at for first, last in marks if first < end and start < last for at in range(first, last)}
    offsets: list[int] = []
    for at in range(start, end):
        if at not in hidden and not (content[at].isspace() and (not offsets or content[offsets[-1]].isspace())):
            offsets.append(at)
    text = re.sub(r"\s", " ", "".join(content[at] for at in offsets)).rstrip()
    return text, offsets[: len(text)]


def read_line(content: str, start: int, end: int) -> Line:
    """Reads one of the spans that `lines_in` gives. A line break ends a summary's sentence, so each stands alone."""
    line = content[start:end]
    if not (BLOCK_MARK.match(line) or _INLINE_MARK.search(line)):
        return Line()
    masked = _masked(line)
    tokens = _parser().parse(masked)
    inline = next((token for token in tokens if token.type == "inline" and token.content), None)
    if inline is None:
        return Line()
    first = masked.rindex(inline.content)
    marks, emphasis = [(0, first), (first + len(inline.content), len(line))], []
    opened = []
    for child, (at, after) in _placed(inline.children, first):
        if child.type == "text_special" and child.content in "*_#":  # other backslashes are more often TeX's
            marks.append((at, at + 1))
        elif child.nesting == 1:
            marks.append((at, after))
            opened.append(at)
        elif child.nesting == -1:
            marks.append((at, after))
            emphasis.append(Emphasis(start + opened.pop(), start + after, child.tag))
    row = _ROW.fullmatch(line)
    enclosed = filter(None, [row, *_LINK.finditer(line), *_CODE.finditer(line)])
    marks += [found.span(group) for found in enclosed for group in (1, 2)]
    item = next((token for token in tokens if token.type == "list_item_open"), None)
    is_heading = any(token.type == "heading_open" for token in tokens)
    return Line(
        "heading" if is_heading else "item" if item else "row" if row else "paragraph",
        "" if item is None or is_heading else f"{item.info}." if item.info else "•",
        sorted((start + at, start + after) for at, after in marks if at < after),
        emphasis,
    )


def _masked(line: str) -> str:
    """Hides from the parser what only looks like Markdown. One character stands for one."""
    line = _NO_BLOCK.sub(_MASK, _BULLET.sub("-", re.sub(r"\s", " ", line)))
    line = MATH.sub(lambda found: _MASK * len(found[0]), _GLUED_CLOSING.sub(_MASK, line))
    return STAR_BEFORE_NUMBER.sub(lambda found: found[1] or _MASK, line)


def _placed(children: Sequence[Any], offset: int) -> Iterator[tuple[Any, Span]]:
    """The parser gives no offsets, but with so few rules on, each token is exactly its markup or its content."""
    for child in children:
        yield child, (offset, offset := offset + len(child.content if child.type == "text" else child.markup))


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["blockquote", "emphasis", "escape", "heading", "list"]).disable("text_join")
