"""The Flesch-Kincaid grade (Kincaid et al. 1975): the years of school that an English text asks of its reader."""

import re

from engine.text import Text
from engine.text.structure import structure_of

_WORD = re.compile(r"[^\W_]+(?:['’.,-][^\W_]+)*")
# An i before another vowel is mostly heard apart from it, as in "media", but not in "patient" or "region".
_SYLLABLE = re.compile(r"(?<![cgst])i(?=[aou])|[aeiouy]+")
# A final e, -es or -ed is mostly silent: "rate", "rates" and "named", but not "table", "doses" or "rated".
_SILENT = re.compile(r"(?<![^aeiouyl]l)(?:(?<![aeiouy])e|(?<![aeiouyscgxzh])es|(?<![aeiouytd])ed)$")


def flesch_kincaid(summary: Text, source: Text) -> float | None:
    """Returns the statements' grade, or None if they are not mainly in Latin letters, whose syllables are counted."""
    prose = structure_of(summary).prose
    found = _WORD.findall(prose.content.lower())
    lettered = [word for word in found if any(map(str.isalpha, word))]
    if 2 * sum(bool(re.search("[a-z]", word)) for word in lettered) <= len(lettered):
        return None
    return 0.39 * len(found) / len(prose.spans) + 11.8 * sum(map(syllables, found)) / len(found) - 15.59


def syllables(word: str) -> int:
    """Estimates the syllables of a lower-cased word from its spelling. A number counts as one."""
    return sum(max(1, len(_SYLLABLE.findall(_SILENT.sub("", part)))) for part in word.split("-"))
