"""Markdown, with or without YAML front matter."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

from engine.errors import UserError
from engine.readers import outline
from engine.readers.abstracts import with_subtitle
from engine.readers.decoding import decoded
from engine.readers.files import File, Report
from engine.readers.limits import MAX_DEPTH, too_deep
from engine.readers.markup import raised, without_mathml
from engine.readers.metadata import described
from engine.readers.plain import MAX_BYTES
from engine.readers.records import column_name
from engine.text import Heading, Paper
from engine.text.markdown import MATH, STAR_BEFORE_NUMBER

_FRONT_MATTER = re.compile(r"\s*---\n(?=[\w#])(.*?)\n(?:---|\.\.\.) *(?:\n|$)", re.DOTALL)
_STRUCK_OUT = re.compile(r"~~(?=[^\s~])[^~\n]{1,2000}(?<=\S)~~")
_TAG = re.compile(r"</?(?:a|b|br|div|em|i|img|p|span|strong|sub|sup|u)\b[^<>]*>|<!--(?:(?!<!--).)*?-->", re.DOTALL)
_DEEPEST = 19  # the library drops what lies deeper. A list takes two levels
_UNUSED = {
    "code": r"(?m)^(?:```|~~~)",
    "tables": r"(?m)^[ :|]*-[ :-]*\|[ :|-]*$",
    "figures": r"!\[",
    "displayed formulas": r"\$\$",
    "footnotes": r"(?m)^\[\^",
    "struck-out text": _STRUCK_OUT.pattern,
}


def read(file: File, report: Report) -> Iterator[Paper]:
    text = re.sub(r"\r\n?", "\n", decoded(file, MAX_BYTES))
    front = _FRONT_MATTER.match(text)
    fields = _front_fields(front[1]) if front else {}
    title, subtitle, abstract = (_taken(fields, name) for name in ("title", "subtitle", "abstract"))
    text = text[front.end() if front else 0 :]
    title = " ".join(map(outline.line, _blocks(with_subtitle(title, subtitle))))
    paper = outline.of_document(file.path.stem, list(_blocks(text)), title, list(_blocks(abstract)))
    yield described(paper, fields, [what for what, pattern in _UNUSED.items() if re.search(pattern, text)])


def _front_fields(front: str) -> dict[str, Any]:
    import yaml

    try:
        steps = (
            isinstance(one, yaml.CollectionStartEvent) - isinstance(one, yaml.CollectionEndEvent)
            for one in yaml.parse(front)
        )
        if any(depth > MAX_DEPTH for depth in accumulate(steps)):
            raise too_deep("its front matter")
        fields = yaml.load(front, yaml.BaseLoader)  # it builds nothing but strings, lists and mappings
    except yaml.YAMLError:  # an unquoted title with a colon in it is the usual cause
        fields = dict(re.findall(r"(?m)^(\w+): +(.+)", front))
    return {column_name(name): value for name, value in fields.items()} if isinstance(fields, dict) else {}


def _taken(fields: dict[str, Any], name: str) -> str:
    return str(fields.pop(name)) if isinstance(fields.get(name), str) else ""


def _blocks(text: str) -> Iterator[str | Heading]:
    """Headings and paragraphs, in lists and quotations too. Code, tables, pictures and footnotes are left out."""
    from markdown_it import MarkdownIt

    text = re.sub(r"(?m)^(#+)\xa0", r"\1 ", without_mathml(text))  # as copied from a web page
    text = re.sub(r"(?s)\$\$.{1,2000}?\$\$", " ", text)
    text = MATH.sub(lambda found: re.sub(r"[\\*_]", r"\\\g<0>", found[0]), text)  # its stars are no emphasis
    text = re.sub(r"(?m)^\[\^[^\]\n]{1,40}\]:.*(?:\n.+)*|\[\^[^\]\n]{1,40}\]", "", text)
    text = STAR_BEFORE_NUMBER.sub(lambda found: found[1] or r"\*", _STRUCK_OUT.sub("", text))
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    if any(token.type in ("list_item_open", "blockquote_open") and token.level >= _DEEPEST for token in tokens):
        raise UserError(f"its lists or quotations are nested more than {_DEEPEST // 2} deep, the limit. Flatten them.")
    for opening, token in pairwise(tokens):
        if opening.type == "heading_open":
            yield Heading(re.sub(r"\s*\{[#.-][^{}]*\}$", "", _inline(token)), int(opening.tag[1]))
        elif opening.type == "paragraph_open" and (line := _inline(token)):
            marks = [child.type for child in token.children or () if child.content or child.type != "text"]
            yield outline.bold_line(line) if marks == ["strong_open", "text", "strong_close"] else line


def _inline(token: Any) -> str:
    pieces = (
        " " if child.type.endswith("break") else child.content for child in token.children if child.type != "image"
    )
    text = re.sub(r"<sup>([^<>]*)</sup>", lambda found: raised(found[1]), "".join(pieces))
    return " ".join(_TAG.sub("", text).split())
