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
_CHATTER = re.compile(
    rf"""(?:{_ASSENT}\b[\s,!.:—–-]*)*+(?:$
    |(?:based\ on\ [^,]{{1,60}},\ |as\ requested,?\ )?
        (?:here(?:'s|\ is|\ are)|below(?:\ is|\ are|\ you)|the\ following\ (?:is|are)
            |this\ is\ (?=an?\ (?:\S+\ ){{0,3}}summary))
        \s*(?:\S+\ ){{0,7}}?{_SUMMARY}\b
    |here(?:'s|\ is)\ (?:what|how)\b[^.]{{0,80}}[:.]$
    |(?:i(?:'d|\ would|'m|\ am|'ll|\ will)\ (?:be\ )?)?(?:happy|glad)\ to\ (?:help|assist|summari[sz]e|provide|expand)
    |(?:i(?:'ll|'ve|\ will|\ can|\ could|\ have)|let\ me|let's)\ (?:\w+\ )?
        (?:help|summari[sz]e|break|provide|shorten|expand|adjust|simplif|rewrit|tailor|condense|make|give|turn|kept)
    |thanks?(?:\ you)?\ for\ (?:shar|provid|ask|read|the\ )|as\ an\ ai\b
    |(?:(?:please|just|do)\ )?(?:let\ me\ know|feel\ free|(?:don't|do\ not)\ hesitate\ to\ ask)
    |(?:i\ )?hope\ (?:this|that|it)\b
    |(?:would\ you\ like|do\ you\ (?:want|need)|want|need)
        \ (?:me|any(?:thing)?|more|further|(?:\S+\ ){{1,4}}{_SUMMARY})\b.*\?
    |(?:shall|should|can)\ i\ (?:\w+\ )?(?:help|expand|shorten|make|add|simplify|go|provide)\b.*\?
    |is\ there\ anything\b|does\ (?:this|that)\ help\?
    |if\ you\b.{{0,120}}\b(?:let\ me\ know|i\ (?:can|could)|i'd|i'm|feel\ free|just\ (?:ask|say))
    |\(?(?:word\ count\W+(?:\w+\W+)?\d+(?:\ words)?|(?:approx\S*\ |about\ |~)?\d+\ words)\W*$
    |\(?(?:note:\ )?(?:this|the\ above)\ (?:summary|abstract|title)\s
        (?:is\ (?:based|intended|meant|written|within|(?:about\ |approx\S*\ )?\d)|was|has\ been|captures|omits|avoids)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_REPORTS = re.compile(r"\b(?:found|finds?|show(?:s|ed|ing)?|suggest\w*|conclud\w+) that \w|: \w", re.IGNORECASE)


def is_chatter(sentence: str) -> bool:
    """Takes a sentence without its marks. One that goes on to say what the paper found is no chatter."""
    found = _CHATTER.match(sentence.replace("’", "'"))
    return bool(found and not _REPORTS.search(sentence, found.end()))
