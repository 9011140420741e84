"""Tells words that only name a topic, as most headings do, from words that make a claim. It knows English alone."""

import re

from engine.text.headings import bare, is_main_heading
from engine.text.tokens import STOP_WORDS, words

# What headings are made of, whatever the paper is about.
_GENERAL = frozenset(
    """
    abstract aim analyse analysis application approach article author background bottom brief broader caveat clinical
    concise conclusion context contribution core data design detail direction discussion dr essence evidence
    experimental fact final finding following follow future glance goal highlight hypothesis idea impact implication
    importance important insight interpretation intervention introduction issue key language lay lesson limitation line
    main major material meaning measure measurement message method methodology motivation next note nutshell objective
    outcome outlook overall overview paper participant picture big plain point population practical practice primary
    problem procedure purpose question rationale recommendation relevance research researcher result sample scientist
    secondary setting short significance simple size step strength study summary suggested take takeaway home term
    thing thought title tl tldr topic trial weakness work one two three four five sentence
    """.split()
)
_REPORTING = frozenset("found find show showed shown include included summarised summarized used learned know".split())
_NEGATIONS = frozenset("no not neither nor".split())
_QUESTIONING = frozenset("what why how who where when which whether".split())
_AUXILIARIES = frozenset(
    "is are was were has have had does do did can cannot could may might will would should must t".split()
)
# Verbs that the rules of `has_clause` would miss: irregular ones, and those that end a clause or precede a preposition.
_VERBS = _AUXILIARIES | frozenset(
    """
    fell rose grew cut led made took gave kept held beat won lost chose became came went got shrank found saw ate slept
    falls rises grows works fails helps matters leads depends differs varies protects improves worsens persists declines
    worked failed helped died lived survived recovered improved worsened increased decreased declined dropped doubled
    kills contributes relates responds interacts adapts evolves predicts outperforms occurs exists succeeds survives
    halved tripled slowed stopped differed varied persisted remained responded linked tied associated correlates
    """.split()
)
_DETERMINERS = frozenset("a an the no its their our all most more less fewer both every".split())
_SINGULAR = re.compile(r"(?:ss|us|is|vs|ics|diabetes|species|series|measles|herpes|rabies|aids|news|bias)$")
_PLURALS = frozenset("mice people children women men bacteria".split())
_PRONOUNS = frozenset("it its they their them this these those he she".split())
_QUANTITY = re.compile(r"\d\s?(?:%|percent|-?fold|times\b|[x×](?!\w))|[<>=≤≥]\s?[\d.]|^\d[\d,.]*\s+[a-z]")
_COMPARISON = re.compile(
    r"\b(?:than|(?:superior|inferior) to|(?:higher|lower|greater|better|worse) (?:in|with|among|after))\b"
)
_NO_QUESTION = re.compile(r"WHO [a-z]|WHO [A-Z][a-z]|Whe(?:n|re) [^,]+, ")
# What narrows a finding to some of those who were studied, or to a time.
_GROUPS = frozenset(
    """
    group arm cohort subgroup placebo control sham baseline men women male female boy girl children infant adult
    older younger elderly high low day week month year
    """.split()
)
_NAME = re.compile(r"\d|\w[A-Z]|\s[A-Z]\b")
_LONGEST_TOPIC = 10  # words


def is_general(phrase: str) -> bool:
    """Whether it could head a part of any paper's summary, as "Key findings" and "What the study found" could."""
    if len(phrase.split()) > _LONGEST_TOPIC:
        return False
    said = words(re.sub(r"(?<=\w) \d{1,2}$", "", bare(phrase)))  # "Finding 2"
    if not said or (said[0] not in _QUESTIONING and _has_predicate(said)):
        return False
    return is_main_heading(phrase) or (_has_only(said, _GENERAL | _REPORTING) and not STOP_WORDS.issuperset(said))


def only_introduces(phrase: str) -> bool:
    """Whether it says nothing but that something follows, as "The main findings were that" does."""
    return _has_only(words(phrase), _GENERAL | _REPORTING | {"based", "provided", "text"})


def says_of_whom(label: str, rest: str) -> bool:
    """Whether a label limits the rest to a group, a time or a thing that it does not name, as "In men" does."""
    said = words(label)
    if {*said} <= {*words(rest)}:
        return False
    is_name = not label.isupper() and bool(_NAME.search(label))
    is_group = any(word in _GROUPS or word.removesuffix("s") in _GROUPS for word in said)
    return is_name or is_group or said[0] in STOP_WORDS - _QUESTIONING - {"the"}


def makes_claim(phrase: str) -> bool:
    """Whether words that are set off as a heading assert something: by a verb, a quantity, or as a long sentence."""
    could_ask = not _NO_QUESTION.match(phrase)
    phrase = bare(phrase) + "." * phrase.endswith(".")
    said = words(phrase)
    if not said or (could_ask and said[0] in _QUESTIONING) or phrase.endswith("?"):
        return False
    is_sentence = phrase.endswith((".", "!", "。")) and (len(said) > 4 or (len(said) > 1 and said[-1].endswith("ed")))
    measures = bool(_QUANTITY.search(phrase) or _COMPARISON.search(phrase))
    return said[0] in _NEGATIONS or is_sentence or measures or has_clause(phrase)


def stands_alone(phrase: str) -> bool:
    """Whether it has a subject of its own and a verb, and so needs no label before it."""
    first, *_ = phrase.lower().split() or [""]
    return first not in _PRONOUNS and first not in _VERBS and not first.endswith("ed") and has_clause(phrase)


def has_clause(phrase: str) -> bool:
    """Looks for a verb after a subject.

    A noun that qualifies another is singular, so where a word in -s is followed by a content word, one of the two is a
    verb: "Coffee prevents dementia", "Statins lower cholesterol".
    """
    said = [word for word in re.findall(r"[\w'’-]+", phrase.lower().replace("n't", " t")) if not word.endswith("ly")]
    for before, word, after in zip(["", *said], said, [*said[1:], ""], strict=False):
        follows_subject = before in ("we", "it", "they") or not (before in STOP_WORDS or before[-2:] in ("", "ed"))
        has_object = after in _DETERMINERS or (bool(after) and after not in STOP_WORDS)
        if before and (word in _AUXILIARIES or (follows_subject and word in _VERBS)):
            return True
        if word.isalpha() and has_object and word not in STOP_WORDS:
            in_s = word in _PLURALS or (word.endswith("s") and not _SINGULAR.search(word))
            is_past = word.endswith("ed") and not word.endswith("eed") and follows_subject
            if is_past or (in_s and not after.endswith(("ing", "ed")) and not _is_listed(phrase, word)):
                return True
    return False


def _has_predicate(said: list[str]) -> bool:
    """There is one in "The study included five people", and none in "The study found" or "Things you should know"."""
    has_object = not _REPORTING.isdisjoint(said[:-1]) and said[-1] not in STOP_WORDS | {"following"}
    return "you" not in said and (has_object or not _AUXILIARIES.isdisjoint(said))


def _is_listed(phrase: str, word: str) -> bool:
    return bool(re.search(rf"{word}\s?(?:[,:;&/(–—]|vs\b|versus)", phrase, re.IGNORECASE))


def _has_only(said: list[str], known: frozenset[str]) -> bool:
    return all(word in known or word.removesuffix("s") in known or word in STOP_WORDS - _NEGATIONS for word in said)
