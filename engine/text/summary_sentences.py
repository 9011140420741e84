"""Sentence boundaries in a summary, which may be in Markdown. A line break ends a sentence, and a rule is none."""

import re

from engine.text.markdown import RULE, lines_in, read_line, unmarked
from engine.text.sentences import Span, split
from engine.text.thoughts import answer_span

# A stop with no space after it, as some decoders write. In a paper that is more often a name, such as Node.Js.
_UNSPACED = re.compile(r"(?<![\w./@-])(?:[A-Za-z][a-z]{2,}+\)?|\d{2,}+|[\d.]++%)[.!?](?=[A-Z][a-z]+,? )")


def split_summary(content: str) -> list[Span]:
    first, last = answer_span(content)
    lines = [*lines_in(content, 0, first), *lines_in(content, first, last), *lines_in(content, last)]
    return [span for line in lines if not RULE.fullmatch(content, *line) for span in _sentences(content, *line)]


def _sentences(content: str, start: int, end: int) -> list[Span]:
    """Divides a line as it reads without its marks. Each mark goes with the sentence that it touches."""
    line = read_line(content, start, end)
    text, offsets = unmarked(content, start, end, line.marks)
    cuts = sorted({*(last for _, last in split(text)[:-1]), *(found.end() for found in _UNSPACED.finditer(text))})
    emphasis_ends = {one.end for one in line.emphasis}
    closing = {first: last for first, last in line.marks if last in emphasis_ends}
    bounds = [start]
    for cut in cuts:
        bound = offsets[cut - 1] + 1
        while bound in closing:
            bound = closing[bound]
        bounds.append(bound)
    return [span for bound in zip(bounds, [*bounds[1:], end], strict=True) for span in lines_in(content, *bound)]
