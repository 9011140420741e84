"""Recognises what a chat model says to its user around a summary: a greeting, a lead-in and a closing offer."""

import re

_SUMMARY = (
    r"(?:summary|summaries|abstract|title|overview|version|breakdown|rundown|synopsis|recap|explanation|rewrite|draft"
    r"|translation|attempt|tl;?dr|points|takeaways|highlights|findings|results|gist|paragraph|sentences?)"
)
_ASSENT = (
    r"(?:sure(?:\ thing)?|certainly|of\ course|absolutely|ok(?:ay)?|alright|all\ right|got\ it|understood|no\ problem"
    r"|hello(?:\ there)?|hi(?:\ there)?|hey(?:\ there)?|(?:great|good)(?:\ question)?|gladly|here\ you\ (?:go|are))"
)
_OPENING = rf"(?:{_ASSENT}\b[\s,!.:—–-]*)*+"
_LEAD_IN = re.compile(
    rf"""{_OPENING}(?:$
    |(?:based\ on\ [^,]{{1,60}},\ |as\ requested,?\ )?
        (?:here(?:'s|\ is|\ are)|below(?:\ is|\ are|\ you)|the\ following\ (?:is|are)
            |this\ is\ (?=an?\ (?:\S+\ ){{0,3}}summary))
        \s*(?:\S+\ ){{0,7}}?{_SUMMARY}\b
    |here(?:'s|\ is)\ (?:what|how)\b[^.]{{0,80}}[:.]$|here(?:'s|\ is|\ are|\ it\ is)\b[^.:]{{0,80}}:$|here\ it\ is\W*$
    |(?:i(?:'ll|'ve|\ will|\ can|\ could|\ have)|let\ me|let's)\ (?:\w+\ )?
        (?:help|summari[sz]e|break|provide|shorten|expand|adjust|simplif|rewrit|tailor|condense|make|give|turn|kept
            |dive|unpack|walk\ you|get\ started)
    |(?:i(?:'d|\ would|'m|\ am|'ll|\ will)\ (?:be\ )?)?(?:happy|glad)\ to\ \w+
    |thanks?(?:\ you)?\ for\ (?:shar|provid|ask|read|the\ )|as\ an\ ai\b[^,]*,\ i\b
    |\(?(?:word\ count\W+(?:\w+\W+)?\d+(?:\ words)?|(?:approx\S*\ |about\ |~)?\d+\ words)\W*$
    |\(?(?:note:\ )?(?:this|the\ above)\ (?:summary|abstract|title)\s
        (?:is\ (?:based|intended|meant|written|within|(?:about\ |approx\S*\ )?\d)|was|has\ been|captures|omits|avoids)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_OFFER = re.compile(
    rf"""{_OPENING}(?:(?:(?:please|just|do)\ )?(?:let\ me\ know|feel\ free|(?:don't|do\ not)\ hesitate\ to\ ask)
    |(?:i\ )?hope\ (?:this|that|it)\b|i\ (?:can|could)\ also\b
    |would\ you\ (?:like|prefer)\b.*[?:]
    |(?:do\ you\ (?:want|need|have)|want|need)\ (?:me|any(?:thing)?|more|further|(?:\S+\ ){{1,4}}{_SUMMARY})\b.*[?:]
    |(?:shall|should|can)\ i\ (?:\w+\ )?(?:help|expand|shorten|make|add|simplify|go|provide)\b.*\?
    |is\ there\ anything\b|does\ (?:this|that)\ help\?
    |if\ you\b.{{0,120}}\b(?:let\ me\ know|i\ (?:can|could)|i(?:'d\ be|'m|\ am)\ (?:happy|glad)|feel\ free
        |just\ (?:ask|say))
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_REPORTS = re.compile(
    r"\b(?:found|finds?|show(?:s|ed|ing)?|suggest\w*|conclud\w+) that \w|\bin which \w|(?::| [–—]) \w.*[^:]$",
    re.IGNORECASE,
)


def is_chatter(sentence: str) -> bool:
    """Takes a sentence without its marks. A lead-in that goes on to say what the paper found is no chatter."""
    found = _LEAD_IN.match(sentence.replace("’", "'"))
    return bool(found and not _REPORTS.search(sentence, found.end())) or is_offer(sentence)


def is_offer(sentence: str) -> bool:
    return bool(_OFFER.match(sentence.replace("’", "'")))
