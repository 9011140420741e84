"""Tells a reasoning model's answer from the thoughts that it wrote before it."""

import re
from collections.abc import Sequence

from engine.text.sentences import Span

_TAG = "think|thinking|thought|reasoning|seed:think"

# The prompt's template may have supplied the opening mark, so whatever precedes a closing one is thought.
_CLOSING = re.compile(
    rf"""</(?:{_TAG})>|\[/THINK\]|◁/think▷
    |<channel\|>|<unused95>  # Gemma, and MedGemma
    |<\|channel\|>\s*final\s*(?:<\|constrain\|>\s*\w+\s*)?<\|message\|>  # gpt-oss
    |assistantfinal  # the same, decoded without its special tokens""",
    re.VERBOSE,
)
_OPENING = re.compile(
    rf"""<(?:{_TAG})>|\[THINK\]|◁think▷|<\|channel>|<unused94>
    |(?:<\|start\|>assistant)?<\|channel\|>|\Aanalysis(?=[A-Z][a-z])""",
    re.VERBOSE,
)
# llama.cpp leaves out the header of gpt-oss's final channel.
_UNHEADED = re.compile(r"<\|channel\|>analysis<\|message\|>(?:(?!<\|channel\|>).)*?<\|end\|>", re.DOTALL)
_END_OF_TURN = re.compile(r"<\|(?:return|end)\|>|<turn\|>")
_BLOCK = re.compile(rf"<({_TAG})>(?:(?!<\1>).)*?</\1>", re.DOTALL)
# A summary of a paper on reasoning models may speak of the marks: "between <think> and </think> tags".
_MENTION = re.compile(
    r"""(?:(?<=[\w,]\ )|(?<=[`"'“(]))(?:<\w+>[^<\n]{0,30}</\w+>|</?\w+>)(?=[`"'”),.]|\ [a-z])""", re.VERBOSE
)


def answer_span(written: str) -> Span:
    """Returns where the answer is. It is empty if the thoughts were never closed, and all of a text that has none."""
    masked = _MENTION.sub(lambda found: "x" * len(found[0]), written)
    if _CLOSING.search(masked) or not _OPENING.match(masked.lstrip()):
        written = masked
    start = max((found.end() for found in (*_CLOSING.finditer(written), *_UNHEADED.finditer(written))), default=0)
    if start and not written[start:].strip() and (afterthought := _BLOCK.search(written)):
        return answer_span(written[: afterthought.start()])
    ends = [_OPENING.search(written, start), _END_OF_TURN.search(written, start) if start else None]
    return start, min((found.start() for found in ends if found), default=len(written))


def has_thoughts(written: str) -> bool:
    return answer_span(written) != (0, len(written))


def without_thoughts(written: str) -> str:
    """Returns the answer. A text that has no thoughts stays exactly as it is."""
    return written[slice(*answer_span(written))].strip() if has_thoughts(written) else written


def sentences_without_thoughts(sentences: Sequence[str]) -> Sequence[str]:
    return without_thoughts(whole).split("\n") if has_thoughts(whole := "\n".join(sentences)) else sentences


def unclosed_thoughts(prompt: str) -> str:
    """Returns the end of a prompt whose template opens the thoughts, from their mark on; else nothing."""
    return prompt[answer_span(prompt)[1] :] if _OPENING.search(prompt, answer_span(prompt)[0]) else ""
