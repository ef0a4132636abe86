"""HTML inside other text. Games print keywords in angle brackets, so not every <Word> is a tag."""

import re

STRIKES = ("s", "del", "strike")
TAGS = frozenset(
    """a abbr article aside b big blockquote br button caption center code col colgroup dd del details div dl dt em font
    h1 h2 h3 h4 h5 h6 hr i img input ins label li mark ol p pre s script section small span strike strong style sub
    summary sup table tbody td template tfoot th thead tr u ul""".split()
)

_CLOSING_TAG = re.compile(r"</([a-z][a-z0-9-]*)>", re.IGNORECASE)
_NEEDS_NO_END = re.compile(r"<(?:br ?/?|li|p)>", re.IGNORECASE)
_BRACKET = re.compile(r"<(?:(!--)|/?([a-z][a-z0-9-]*)(?=\s?/?>|\s+(?:[\w-]+ ?=|hidden\b|open\b)))?", re.IGNORECASE)


def is_html(text: str) -> bool:
    """Only a closing tag, a whole comment, or a tag that needs no end shows that it is."""
    if "<" not in text:
        return False
    return bool(_CLOSING_TAG.search(text) or _NEEDS_NO_END.search(text)) or ("<!--" in text and "-->" in text)


def with_keywords_escaped(text: str) -> str:
    closed = {name.lower() for name in _CLOSING_TAG.findall(text)}
    tags = TAGS.difference(STRIKES) | closed

    def escaped(bracket: re.Match[str]) -> str:
        if bracket[1] or (bracket[2] or "").lower() in tags:
            return bracket[0]
        return "&lt;" + bracket[0][1:]

    return _BRACKET.sub(escaped, text)
