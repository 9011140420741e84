"""Reads a summary that still holds its model's own marks, such as `<n>`, `</s>` and `<pad>`, or its thoughts."""

import re
from typing import Any

from engine.readers.records import listed, text_of
from engine.text import Text
from engine.text.limits import check_summary_length
from engine.text.thoughts import sentences_without_thoughts, without_thoughts

_PADDING = re.compile(
    r"<(?:pad|bos|eos|end_of_turn|extra_id_\d+)>|<[|｜][\w▁]+[|｜]>|\[PAD\]|^\s*\[CLS\]|\[SEP\](?=(?:\s|\[PAD\])*$)"
)
_BREAK = re.compile(r"(?<![ \t])[ \t]*+(?:(?:<[nq]>|</?s>|\[X_SEP\])[ \t]*)+")


def summary_text(value: Any, is_raw: bool = True) -> Text:
    """Returns a string or a list of sentences as a text. In a raw one, a mark between sentences ends a line."""
    if not is_raw and isinstance(value, str):
        check_summary_length(value)
        return Text.of_summary(value)
    value = listed(value)
    if isinstance(value, list) and all(isinstance(sentence, str) for sentence in value):
        value = list(map(_unmarked, sentences_without_thoughts(value)))
        check_summary_length(" ".join(value))
    elif isinstance(value, str):
        check_summary_length(value := _unmarked(without_thoughts(value)))
    return text_of(value, "summary", split=Text.of_summary)


def _unmarked(text: str) -> str:
    """Leaves a text with no marks exactly as it is, since labels made elsewhere count its characters."""
    unmarked = _BREAK.sub("\n", _PADDING.sub("", text))
    return text if unmarked == text else unmarked.strip()
